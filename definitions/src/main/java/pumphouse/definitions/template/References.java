package pumphouse.definitions.template;

import java.util.Map;
import java.util.Optional;
import pumphouse.definitions.document.Faults;
import pumphouse.definitions.document.Node;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

/** What {@code Ref}, {@code Fn::GetAtt} and {@code Fn::ImportValue} give, without an AWS account to ask. */
final class References {
    private static final String PARTITION = "aws";
    private static final String REGION = "us-east-1";
    private static final String ACCOUNT = "000000000000";

    private static final Map<String, String> PSEUDO_PARAMETERS = Map.of(
            "AWS::Partition", PARTITION,
            "AWS::Region", REGION,
            "AWS::AccountId", ACCOUNT,
            "AWS::StackName", "stack",
            "AWS::URLSuffix", "amazonaws.com");

    /** A type of resource whose ARN an application may hold: the property that names it, and the parts of that ARN. */
    private record Naming(String property, String service, String prefix) {}

    private static final Map<String, Naming> NAMINGS = Map.of(
            "AWS::Kinesis::Stream", new Naming("Name", "kinesis", "stream/"),
            "AWS::KinesisFirehose::DeliveryStream", new Naming("DeliveryStreamName", "firehose", "deliverystream/"),
            "AWS::Lambda::Function", new Naming("FunctionName", "lambda", "function:"),
            "AWS::Serverless::Function", new Naming("FunctionName", "lambda", "function:"));

    private final Template template;
    private final Arguments arguments;

    References(Template template, Arguments arguments) {
        this.template = template;
        this.arguments = arguments;
    }

    Node ref(Located name) {
        if (name.value().equals("AWS::NoValue")) {
            return new Node.Absent(name.span());
        }
        return template.find("Parameters", name.value())
                .map(declaration -> parameter(name, declaration))
                .or(() -> arguments.find(name))
                .or(() -> template.find("Resources", name.value())
                        .map(resource -> new Node.Scalar(name.span(), physicalName(resource))))
                .orElseGet(() -> pseudoParameter(name));
    }

    /** The attribute that is written {@code Resource.Attribute}. */
    Node attribute(Located path) {
        return arguments.find(path).or(() -> arn(path)).orElseThrow(() -> onlyAwsKnows(path));
    }

    /** Another stack's export, or a dynamic reference to a stored value. */
    Node external(Located name) {
        return arguments.find(name).orElseThrow(() -> onlyAwsKnows(name));
    }

    private static SqlException onlyAwsKnows(Located name) {
        return Arguments.missing(name, "Only AWS knows the value of " + name.value());
    }

    private Node parameter(Located name, Value declaration) {
        String type = declaration.find("Type").map(Value::text).orElse("String");
        // The default of such a parameter is the key of a stored value, not the value.
        boolean stored = type.startsWith("AWS::SSM::Parameter::Value");
        Node value = arguments
                .find(name)
                .or(() ->
                        stored ? Optional.empty() : declaration.find("Default").map(Value::node))
                .orElseThrow(() -> Arguments.missing(
                        name, "Parameter " + name.value() + (stored ? " is stored in AWS" : " has no default")));
        if (value instanceof Node.Scalar list && (type.contains("CommaDelimitedList") || type.contains("List<"))) {
            return Functions.split(list.span(), list.text().strip().replaceAll("(?<!\\s)\\s*+,\\s*+", ","), ",");
        }
        return value;
    }

    private Node pseudoParameter(Located name) {
        String assumed = PSEUDO_PARAMETERS.get(name.value());
        if (assumed == null) {
            throw Faults.invalid(
                    name.span(),
                    "The template has no parameter or resource " + name.value(),
                    template.contents("Parameters") + " To supply it, use --parameter " + name.value() + "=VALUE.");
        }
        template.assume(name, assumed);
        return new Node.Scalar(name.span(), assumed);
    }

    private Optional<Node> arn(Located path) {
        if (!path.value().endsWith(".Arn")) {
            return Optional.empty();
        }
        String logicalId = path.value().substring(0, path.value().length() - ".Arn".length());
        return template.find("Resources", logicalId)
                .flatMap(resource -> naming(resource)
                        .map(naming -> String.join(
                                ":",
                                "arn",
                                PARTITION,
                                naming.service(),
                                REGION,
                                ACCOUNT,
                                naming.prefix() + physicalName(resource)))
                        .map(arn -> new Node.Scalar(path.span(), arn)));
    }

    /** The name that the template gives a resource. Where AWS would have made one up, it is the logical id. */
    static String physicalName(Value resource) {
        String type = Template.typeOf(resource).orElse("");
        String property =
                naming(resource).map(Naming::property).orElse(type.substring(type.lastIndexOf(':') + 1) + "Name");
        return resource.find("Properties")
                .flatMap(properties -> properties.find(property, "Name"))
                .map(Value::text)
                .orElse(resource.name());
    }

    private static Optional<Naming> naming(Value resource) {
        return Template.typeOf(resource).map(NAMINGS::get);
    }
}
