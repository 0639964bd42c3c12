package pumphouse.api.analytics;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import pumphouse.api.aws.AwsException;

/** Writes what a valid CreateApplication or UpdateApplication request says into a definition. */
final class Edits {
    private static final String UPDATE = "Update";

    private Edits() {}

    static void create(Definition definition, Version version, JsonNode request) {
        JsonNode configuration = request.path("ApplicationConfiguration");
        Flink.refuseUnless(request, "RuntimeEnvironment", Definition.RUNTIME);
        Flink.refuseUnless(request, "ApplicationMode", "STREAMING");
        Flink.refuseAny(configuration, Flink.CONFIGURATIONS);
        boolean first = version == Version.FIRST;
        definition.take(Definition.DESCRIPTION, request.path(Definition.DESCRIPTION));
        definition.take(Definition.ROLE, request.path(Definition.ROLE));
        definition.take(
                Definition.CODE,
                first ? request.path(Definition.CODE) : code(configuration.path("ApplicationCodeConfiguration"), ""));
        for (Part part : Part.values()) {
            JsonNode parent =
                    first || part == Part.LOGGING ? request : configuration.path("SqlApplicationConfiguration");
            definition.add(part, parent.path(part.listMember()));
        }
        definition.tag(request.path("Tags"));
    }

    static void update(Definition definition, Version version, JsonNode request) {
        JsonNode configuration = request.path("ApplicationConfigurationUpdate");
        Flink.refuseUnless(request, "RuntimeEnvironmentUpdate", Definition.RUNTIME);
        Flink.refuseAny(request.path("RunConfigurationUpdate"), Flink.RUN_CONFIGURATIONS);
        Flink.refuseAny(configuration, Flink.CONFIGURATION_UPDATES);
        boolean first = version == Version.FIRST;
        JsonNode top = first ? request.path("ApplicationUpdate") : request;
        definition.take(Definition.ROLE, top.path(Definition.ROLE + UPDATE));
        definition.take(
                Definition.CODE,
                first
                        ? top.path(Definition.CODE + UPDATE)
                        : code(configuration.path("ApplicationCodeConfigurationUpdate"), UPDATE));
        for (Part part : Part.values()) {
            JsonNode parent =
                    first || part == Part.LOGGING ? top : configuration.path("SqlApplicationConfigurationUpdate");
            for (JsonNode update : parent.path(part.updatesMember())) {
                updatePart(
                        part, definition.find(part, update.path(part.idMember()).asText()), update);
            }
        }
    }

    private static JsonNode code(JsonNode configuration, String suffix) {
        JsonNode content = configuration.path("CodeContent" + suffix);
        if (configuration.path("CodeContentType" + suffix).asText().equals("ZIPFILE")
                || content.has("ZipFileContent" + suffix)
                || content.has("S3ContentLocation" + suffix)) {
            throw AwsException.invalidArgument(
                    "Give the SQL as TextContent, with the CodeContentType PLAINTEXT. It is not unpacked, or fetched from S3.");
        }
        return content.path("TextContent" + suffix);
    }

    /** An update that names another kind of source or destination replaces the old one. */
    private static void updatePart(Part part, ObjectNode current, JsonNode update) {
        List<String> ends = Resources.endsOf(part);
        if (ends.stream().anyMatch(end -> update.has(end + UPDATE))) {
            ends.stream().filter(end -> !update.has(end + UPDATE)).forEach(current::remove);
        }
        merge(current, update);
    }

    /** A structure of updates changes the members that it names. Any other value takes the place of the old one. */
    private static void merge(ObjectNode current, JsonNode update) {
        update.forEachEntry((name, value) -> {
            String member = name.replaceFirst("Update(s?)$", "$1");
            if (value.isObject()
                    && value.propertyStream().allMatch(inner -> inner.getKey().contains(UPDATE))) {
                merge(current.withObjectProperty(member), value);
            } else {
                current.set(member, value);
            }
        });
    }
}
