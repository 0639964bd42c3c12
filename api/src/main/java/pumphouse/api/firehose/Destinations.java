package pumphouse.api.firehose;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.Fields;
import pumphouse.api.aws.Shape;
import pumphouse.api.aws.Structure;

/** Turns a destination's configuration, or an update of it, into its description. */
final class Destinations {
    static final String ID = "destinationId-000000000001";
    static final String CONFIGURATION = "DestinationConfiguration";
    static final String UPDATE = "DestinationUpdate";

    private static final String DESCRIPTION = "DestinationDescription";
    private static final String S3 = "S3";
    private static final String EXTENDED_S3 = "ExtendedS3";
    private static final List<String> KINDS = List.of(
            S3,
            EXTENDED_S3,
            "Redshift",
            "Elasticsearch",
            "Amazonopensearchservice",
            "Splunk",
            "HttpEndpoint",
            "AmazonOpenSearchServerless",
            "Snowflake",
            "Iceberg");

    private static final Map<String, String> DESCRIBED_AS = Map.of(
            "S3Configuration", S3 + DESCRIPTION,
            "S3Update", S3 + DESCRIPTION,
            "S3BackupConfiguration", "S3BackupDescription",
            "S3BackupUpdate", "S3BackupDescription",
            "VpcConfiguration", "VpcConfigurationDescription");

    /** Never stored, so that neither a description nor a backup can give them away. */
    private static final Set<String> SECRETS =
            Set.of("Password", "PrivateKey", "KeyPassphrase", "AccessKey", "HECToken");

    private static final List<String> PLAIN_S3_MEMBERS = List.of(
            "RoleARN",
            "BucketARN",
            "Prefix",
            "ErrorOutputPrefix",
            "BufferingHints",
            "CompressionFormat",
            "EncryptionConfiguration",
            "CloudWatchLoggingOptions");

    private Destinations() {}

    /** Adds a member for each kind of destination, whose name ends in {@code suffix}. */
    static Structure addTo(Structure request, String suffix) {
        Structure extended = request;
        for (String kind : KINDS) {
            extended = extended.optional(kind + suffix, Shape.document());
        }
        return extended;
    }

    /** The description after {@code request}. Within one kind, what it leaves out stays as it was. */
    static ObjectNode apply(ObjectNode described, Fields request, String suffix) {
        List<String> given =
                KINDS.stream().filter(kind -> request.has(kind + suffix)).toList();
        if (given.size() > 1 || (given.isEmpty() && suffix.equals(UPDATE))) {
            throw AwsException.invalidArgument("Exactly one destination configuration is supported for a Firehose");
        }
        ObjectNode result = DeliveryStream.emptyObject();
        if (given.isEmpty()) {
            return result;
        }
        String kind = given.get(0).equals(S3) ? EXTENDED_S3 : given.get(0);
        ObjectNode destination = result.putObject(kind + DESCRIPTION);
        if (described.get(kind + DESCRIPTION) instanceof ObjectNode earlier) {
            merge(destination, earlier);
        }
        merge(destination, request.document(given.get(0) + suffix));
        if (kind.equals(EXTENDED_S3)) {
            completeS3(destination);
            // AWS describes a bucket in both forms, whichever it was given in.
            result.set(S3 + DESCRIPTION, destination.deepCopy().retain(PLAIN_S3_MEMBERS));
        }
        destination.findValues(S3 + DESCRIPTION).forEach(Destinations::completeS3);
        destination.findValues("S3BackupDescription").forEach(Destinations::completeS3);
        return result;
    }

    private static void merge(ObjectNode target, ObjectNode changes) {
        for (Map.Entry<String, JsonNode> member : changes.properties()) {
            String name = DESCRIBED_AS.getOrDefault(member.getKey(), member.getKey());
            if (member.getValue() instanceof ObjectNode nested) {
                // The two ways to encrypt exclude each other, so the new one replaces the old.
                boolean extend = target.path(name).isObject() && !name.equals("EncryptionConfiguration");
                merge(extend ? target.withObjectProperty(name) : target.putObject(name), nested);
            } else if (!SECRETS.contains(name) && !member.getValue().isNull()) {
                target.set(name, member.getValue());
            }
        }
    }

    /** Checks what every description of a bucket has, and fills in AWS's defaults. */
    private static void completeS3(JsonNode node) {
        if (!(node instanceof ObjectNode bucket)
                || !bucket.path("BucketARN").isTextual()
                || !bucket.path("RoleARN").isTextual()) {
            throw AwsException.validation("An S3 destination must have a BucketARN and a RoleARN.");
        }
        ObjectNode hints =
                bucket.get("BufferingHints") instanceof ObjectNode given ? given : bucket.putObject("BufferingHints");
        completeHint(hints, "SizeInMBs", 1, 128, 5);
        completeHint(hints, "IntervalInSeconds", 0, 900, 300);
        bucket.putIfAbsent("CompressionFormat", bucket.textNode("UNCOMPRESSED"));
        bucket.putIfAbsent("EncryptionConfiguration", bucket.objectNode().put("NoEncryptionConfig", "NoEncryption"));
    }

    private static void completeHint(ObjectNode hints, String name, int least, int greatest, int ifAbsent) {
        hints.putIfAbsent(name, hints.numberNode(ifAbsent));
        JsonNode value = hints.path(name);
        if (!value.isInt() || value.intValue() < least || value.intValue() > greatest) {
            throw AwsException.validation(
                    "BufferingHints." + name + " must be from " + least + " to " + greatest + ".");
        }
    }
}
