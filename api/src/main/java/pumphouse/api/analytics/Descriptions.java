package pumphouse.api.analytics;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pumphouse.api.aws.AwsRequest;
import pumphouse.api.aws.Members;

/** Describes one application as one version of the API does, in answer to one request. */
record Descriptions(Version version, AwsRequest request, Catalog.Entry entry) {
    /** The members whose names gain "Description". Schemas keep theirs. */
    private static final Pattern RENAMED = Pattern.compile(
            "(Kinesis|Lambda)\\w*(Input|Output)|InputProcessingConfiguration|InputLambdaProcessor|S3\\w+");

    /** The member that holds a role in the first version, by the member that it stands beside. */
    private static final Map<String, String> ROLES =
            Map.of("ResourceARN", "RoleARN", "LogStreamARN", "RoleARN", "BucketARN", "ReferenceRoleARN");

    private static final String WITHHELD_CODE = "-- The code is shown only to an admin key.";

    Members summary() {
        Members summary = Members.of("ApplicationName", definition().name())
                .with("ApplicationARN", arn())
                .with("ApplicationStatus", entry.status().name());
        return version == Version.FIRST
                ? summary
                : summary.with("ApplicationVersionId", definition().version())
                        .with("RuntimeEnvironment", Definition.RUNTIME);
    }

    Members detail() {
        Members detail = summary()
                .with(Definition.DESCRIPTION, text(Definition.DESCRIPTION))
                .with("ApplicationVersionId", definition().version())
                .with("CreateTimestamp", definition().created())
                .with("LastUpdateTimestamp", definition().updated());
        if (version == Version.FIRST) {
            return withAll(detail, Part.values()).with(Definition.CODE, code());
        }
        Members content = Members.of("CodeContentType", "PLAINTEXT")
                .with("CodeContentDescription", Members.of("TextContent", code()));
        Members configuration = Members.of(
                        "SqlApplicationConfigurationDescription",
                        withAll(new Members(), Part.INPUT, Part.OUTPUT, Part.REFERENCE))
                .with("ApplicationCodeConfigurationDescription", code() == null ? null : content);
        return withAll(detail, Part.LOGGING)
                .with(Definition.ROLE, text(Definition.ROLE))
                .with("ConditionalToken", definition().token())
                .with("ApplicationConfigurationDescription", configuration);
    }

    /** The answer to a change. In the first version it is empty; in the second it tells the version, and then {@code more}. */
    Members changed(UnaryOperator<Members> more) {
        return version == Version.FIRST
                ? new Members()
                : more.apply(Members.of("ApplicationARN", arn())
                        .with("ApplicationVersionId", definition().version()));
    }

    Members withAll(Members members, Part... parts) {
        for (Part part : parts) {
            members.with(
                    part.descriptionsMember(),
                    definition().all(part).stream().map(each -> of(part, each)).toList());
        }
        return members;
    }

    ObjectNode of(Part part, ObjectNode stored) {
        ObjectNode described = renamed(stored);
        if (part == Part.INPUT) {
            int count = stored.path("InputParallelism").path("Count").asInt(1);
            described.putObject("InputParallelism").put("Count", count);
            described.withObjectProperty(Position.CONFIGURATION);
            ArrayNode streams = described.putArray("InAppStreamNames");
            for (int number = 1; number <= count; number++) {
                streams.add(String.format(
                        Locale.ROOT, "%s_%03d", stored.path("NamePrefix").asText(), number));
            }
        }
        return described;
    }

    private ObjectNode renamed(JsonNode stored) {
        ObjectNode described = JsonNodeFactory.instance.objectNode();
        stored.forEachEntry((member, value) -> {
            boolean renamed = RENAMED.matcher(member).matches();
            described.set(renamed ? member + "Description" : member, renamed ? renamed(value) : value);
            String role = ROLES.get(member);
            if (version == Version.FIRST && role != null && !stored.has(role)) {
                definition().text(Definition.ROLE).ifPresent(shared -> described.put(role, shared));
            }
        });
        return described;
    }

    /** An option or a comment may hold a password. */
    private @Nullable String code() {
        String code = text(Definition.CODE);
        return code == null || request.isAdmin() ? code : WITHHELD_CODE;
    }

    private String arn() {
        return request.arn("kinesisanalytics", "application/" + definition().name());
    }

    private @Nullable String text(String member) {
        return definition().text(member).orElse(null);
    }

    private Definition definition() {
        return entry.definition();
    }
}
