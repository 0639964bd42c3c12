package pumphouse.api.analytics;

import static pumphouse.api.analytics.PartShapes.ARN;
import static pumphouse.api.analytics.PartShapes.ID;
import static pumphouse.api.analytics.PartShapes.UNLIMITED;
import static pumphouse.api.aws.Shape.document;
import static pumphouse.api.aws.Shape.structure;
import static pumphouse.api.aws.Shape.text;

import pumphouse.api.aws.Shape;
import pumphouse.api.aws.Structure;

/** The shapes of one version's requests. */
final class Requests {
    private static final Shape NAME = text(1, 128, "[a-zA-Z0-9_.-]+");

    static final Structure NAMED = structure().required("ApplicationName", NAME);
    static final Structure DELETE = NAMED.required("CreateTimestamp", Shape.timestamp());
    static final Structure LIST_TAGS = structure().required("ResourceARN", ARN);

    private static final Shape TAG_KEY = text(1, 128);
    private static final Shape TAGS =
            Shape.list(structure().required("Key", TAG_KEY).optional("Value", text(0, 256)), 1, 200);

    static final Structure TAG = LIST_TAGS.required("Tags", TAGS);
    static final Structure UNTAG = LIST_TAGS.required("TagKeys", Shape.list(TAG_KEY, 1, 200));

    private static final Shape CODE = text(0, 102_400);
    private static final Shape CODE_TYPE = Shape.oneOf("PLAINTEXT", "ZIPFILE");
    private static final Shape VERSION_ID = Shape.longInteger(1, 999_999_999);
    private static final Shape RUNTIME = text(1, 64, "SQL-1_0|(ZEPPELIN-)?FLINK-\\d+_\\d+");
    private static final Structure POSITION =
            structure().optional("InputStartingPosition", Shape.oneOf("NOW", "TRIM_HORIZON", "LAST_STOPPED_POINT"));

    private final boolean first;
    private final PartShapes parts;

    Requests(Version version) {
        first = version == Version.FIRST;
        parts = new PartShapes(version);
    }

    Structure create() {
        Structure common = withLists(NAMED, Part.LOGGING)
                .optional("ApplicationDescription", text(0, 1024))
                .optional("Tags", TAGS);
        if (first) {
            return withLists(common, Part.INPUT, Part.OUTPUT).optional("ApplicationCode", CODE);
        }
        Structure configuration = Flink.declare(Flink.CONFIGURATIONS)
                .optional(
                        "SqlApplicationConfiguration", withLists(structure(), Part.INPUT, Part.OUTPUT, Part.REFERENCE))
                .optional(
                        "ApplicationCodeConfiguration",
                        structure().optional("CodeContent", codeContent("")).required("CodeContentType", CODE_TYPE));
        return common.required("RuntimeEnvironment", RUNTIME)
                .required("ServiceExecutionRole", ARN)
                .optional("ApplicationConfiguration", configuration)
                .optional("ApplicationMode", Shape.oneOf("STREAMING", "INTERACTIVE"));
    }

    Structure update() {
        if (first) {
            return change(false)
                    .required(
                            "ApplicationUpdate",
                            withUpdates(structure(), Part.values()).optional("ApplicationCodeUpdate", CODE));
        }
        Structure configuration = Flink.declare(Flink.CONFIGURATION_UPDATES)
                .optional(
                        "SqlApplicationConfigurationUpdate",
                        withUpdates(structure(), Part.INPUT, Part.OUTPUT, Part.REFERENCE))
                .optional(
                        "ApplicationCodeConfigurationUpdate",
                        structure()
                                .optional("CodeContentTypeUpdate", CODE_TYPE)
                                .optional("CodeContentUpdate", codeContent("Update")));
        return withUpdates(change(true), Part.LOGGING)
                .optional("ApplicationConfigurationUpdate", configuration)
                .optional("ServiceExecutionRoleUpdate", ARN)
                .optional("RunConfigurationUpdate", Flink.declare(Flink.RUN_CONFIGURATIONS))
                .optional("RuntimeEnvironmentUpdate", RUNTIME);
    }

    Structure list() {
        return structure()
                .optional("Limit", Shape.integer(1, 50))
                .optional(first ? "ExclusiveStartApplicationName" : "NextToken", NAME);
    }

    Structure start() {
        Shape positions = listOf(structure()
                .required(first ? "Id" : "InputId", ID)
                .required("InputStartingPositionConfiguration", POSITION));
        return first
                ? NAMED.required("InputConfigurations", positions)
                : NAMED.optional(
                        "RunConfiguration",
                        Flink.declare(Flink.RUN_CONFIGURATIONS).optional("SqlRunConfigurations", positions));
    }

    Structure add(Part part) {
        return change(part == Part.LOGGING).required(part.noun(), parts.of(part));
    }

    Structure remove(Part part) {
        return change(part == Part.LOGGING).required(part.idMember(), ID);
    }

    Structure addProcessing() {
        return remove(Part.INPUT).required("InputProcessingConfiguration", parts.processing());
    }

    Structure discover() {
        Structure common = structure()
                .optional("ResourceARN", ARN)
                .optional("InputStartingPositionConfiguration", POSITION)
                .optional("S3Configuration", parts.object("RoleARN"))
                .optional("InputProcessingConfiguration", parts.processing());
        return first ? common.optional("RoleARN", ARN) : common.required("ServiceExecutionRole", ARN);
    }

    /** @param takesToken whether the second version takes a token in place of the version's number */
    private Structure change(boolean takesToken) {
        return takesToken && !first
                ? NAMED.optional("CurrentApplicationVersionId", VERSION_ID)
                        .optional("ConditionalToken", text(1, 512, "[a-zA-Z0-9-_+/=]+"))
                : NAMED.required("CurrentApplicationVersionId", VERSION_ID);
    }

    private static Structure codeContent(String suffix) {
        return structure()
                .optional("TextContent" + suffix, CODE)
                .optional("ZipFileContent" + suffix, Shape.bytes(UNLIMITED))
                .optional("S3ContentLocation" + suffix, document());
    }

    private Structure withLists(Structure shape, Part... kinds) {
        for (Part part : kinds) {
            shape = shape.optional(part.listMember(), listOf(parts.of(part)));
        }
        return shape;
    }

    private Structure withUpdates(Structure shape, Part... kinds) {
        for (Part part : kinds) {
            shape = shape.optional(part.updatesMember(), listOf(parts.updateOf(part)));
        }
        return shape;
    }

    private static Shape listOf(Shape element) {
        return Shape.list(element, 0, UNLIMITED);
    }
}
