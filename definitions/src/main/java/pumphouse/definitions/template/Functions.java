package pumphouse.definitions.template;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import pumphouse.definitions.document.Faults;
import pumphouse.definitions.document.Node;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;

/** CloudFormation's intrinsic functions. Each evaluates only the arguments that its result depends on. */
final class Functions {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^{}]*+)}");
    private static final Pattern DYNAMIC_REFERENCE = Pattern.compile("\\{\\{(resolve:[^{}]*+)}}");

    /** These are left for {@link Conditions}. */
    private static final Set<String> TESTS = Set.of("Fn::Equals", "Fn::And", "Fn::Or", "Fn::Not");

    private final Template template;
    private final References references;
    private final Conditions conditions;
    private final ServerlessVariables variables;
    private final Budget budget;

    Functions(
            Template template,
            References references,
            Conditions conditions,
            ServerlessVariables variables,
            Budget budget) {
        this.template = template;
        this.references = references;
        this.conditions = conditions;
        this.variables = variables;
        this.budget = budget;
    }

    /** Applies functions until the node is text, a list or a plain mapping. Their members stay as written. */
    Node evaluate(Node written) {
        return budget.step(written.span(), () -> {
            Node node = variables.fill(written);
            if (node instanceof Node.Mapping mapping && mapping.entries().size() == 1) {
                Map.Entry<String, Node> call =
                        mapping.entries().entrySet().iterator().next();
                String name = call.getKey();
                if (name.equals("Ref") || (name.startsWith("Fn::") && !TESTS.contains(name))) {
                    node = apply(new Value(name, call.getValue(), this::evaluate));
                }
            }
            budget.spend(node.span(), memberCount(node));
            return node instanceof Node.Scalar text
                    ? Interpolation.fill(text, DYNAMIC_REFERENCE, budget, references::external)
                    : node;
        });
    }

    private static int memberCount(Node node) {
        if (node instanceof Node.Sequence sequence) {
            return sequence.items().size();
        }
        return node instanceof Node.Mapping mapping ? mapping.entries().size() : 0;
    }

    private Node apply(Value call) {
        return switch (call.name()) {
            case "Ref" -> references.ref(new Located(call.text(), call.span()));
            case "Fn::GetAtt" ->
                references.attribute(
                        new Located(call.node() instanceof Node.Sequence ? join(".", call) : call.text(), call.span()));
            case "Fn::ImportValue" -> references.external(new Located(call.text(), call.span()));
            case "Fn::Sub" -> substitute(call);
            case "Fn::FindInMap" -> findInMap(call);
            case "Fn::Join" -> {
                List<Value> arguments = arguments(call, 2, "[delimiter, [text, ...]]");
                yield new Node.Scalar(call.span(), join(arguments.get(0).text(), arguments.get(1)));
            }
            case "Fn::If" -> {
                List<Value> arguments = arguments(call, 3, "[condition, value if true, value if false]");
                yield arguments.get(conditions.named(arguments.get(0)) ? 1 : 2).node();
            }
            case "Fn::Select" -> {
                List<Value> arguments = arguments(call, 2, "[index, [value, ...]]");
                List<Value> choices = arguments.get(1).arguments();
                yield choices.get(arguments.get(0).integer(0, choices.size() - 1))
                        .node();
            }
            case "Fn::Split" -> {
                List<Value> arguments = arguments(call, 2, "[delimiter, text]");
                yield split(
                        call.span(), arguments.get(1).text(), arguments.get(0).text());
            }
            default ->
                throw Faults.of(
                        ErrorCode.UNSUPPORTED,
                        call.span(),
                        "Pumphouse cannot evaluate " + call.name(),
                        "Write its result here. Ref, GetAtt, ImportValue, Sub, Join, FindInMap, If, Select and Split work.");
        };
    }

    static List<Value> arguments(Value call, int count, String form) {
        if (!(call.node() instanceof Node.Sequence list) || list.items().size() != count) {
            throw Faults.invalid(call.span(), call.name() + " has the wrong arguments", "It takes " + form + ".");
        }
        return call.arguments();
    }

    static Node split(Span span, String text, String delimiter) {
        return new Node.Sequence(
                span,
                Arrays.stream(text.split(Pattern.quote(delimiter), -1))
                        .<Node>map(piece -> new Node.Scalar(span, piece))
                        .toList());
    }

    private String join(String delimiter, Value list) {
        List<String> pieces = list.items().stream().map(Value::text).toList();
        budget.spend(
                list.span(),
                pieces.stream()
                        .mapToLong(piece -> piece.length() + delimiter.length())
                        .sum());
        return String.join(delimiter, pieces);
    }

    private Node substitute(Value call) {
        if (!(call.node() instanceof Node.Sequence list)) {
            return Interpolation.fill(call.scalar(), VARIABLE, budget, this::variable);
        }
        List<Value> arguments =
                arguments(call, list.items().size() == 1 ? 1 : 2, "text, or [text, {name: value, ...}]");
        Optional<Value> locals = arguments.stream().skip(1).findFirst();
        return Interpolation.fill(
                arguments.get(0).scalar(),
                VARIABLE,
                budget,
                name -> locals.flatMap(map -> map.find(name.value().strip()))
                        .map(Value::node)
                        .orElseGet(() -> variable(name)));
    }

    private Node variable(Located written) {
        if (written.value().startsWith("!")) {
            return new Node.Scalar(written.span(), "${" + written.value().substring(1) + "}");
        }
        Located name = new Located(written.value().strip(), written.span());
        return budget.step(
                name.span(), () -> name.value().contains(".") ? references.attribute(name) : references.ref(name));
    }

    private Node findInMap(Value call) {
        boolean hasDefault =
                call.node() instanceof Node.Sequence list && list.items().size() == 4;
        List<Value> arguments = arguments(call, hasDefault ? 4 : 3, "[map, first key, second key]");
        Value map = template.get("Mappings", arguments.get(0));
        String first = arguments.get(1).text();
        String second = arguments.get(2).text();
        Value found = hasDefault
                ? map.find(first)
                        .flatMap(row -> row.find(second))
                        .orElseGet(() -> arguments.get(3).get("DefaultValue"))
                : map.get(first).get(second);
        return found.node();
    }
}
