package pumphouse.api.analytics;

import static pumphouse.api.aws.Shape.structure;
import static pumphouse.api.aws.Shape.text;

import pumphouse.api.aws.Shape;
import pumphouse.api.aws.Structure;

/** The shapes of an application's parts, and of updates to them, as one version's service model states them. */
final class PartShapes {
    static final Shape ARN = text(1, 2048, "arn:.*");
    static final Shape ID = text(1, 50, "[a-zA-Z0-9_.-]+");
    static final Shape FILE_KEY = text(1, 1024);
    static final int UNLIMITED = Integer.MAX_VALUE;

    private static final String PLAIN_NAME = "[^-\\s<>&]*";
    private static final Shape FORMAT_TYPE = Shape.oneOf("JSON", "CSV");
    private static final Shape ENCODING = text(0, UNLIMITED, "UTF-8");
    private static final Shape COUNT = Shape.integer(1, 64);
    private static final Shape TABLE_NAME = text(1, 32);
    private static final Structure DESTINATION = structure().required("RecordFormatType", FORMAT_TYPE);

    private final boolean first;

    PartShapes(Version version) {
        first = version == Version.FIRST;
    }

    Structure of(Part part) {
        return switch (part) {
            case INPUT ->
                structure()
                        .required("NamePrefix", streamName())
                        .optional("InputProcessingConfiguration", processing())
                        .optional("KinesisStreamsInput", resource())
                        .optional("KinesisFirehoseInput", resource())
                        .optional("InputParallelism", structure().optional("Count", COUNT))
                        .required("InputSchema", schema());
            case OUTPUT ->
                structure()
                        .required("Name", streamName())
                        .optional("KinesisStreamsOutput", resource())
                        .optional("KinesisFirehoseOutput", resource())
                        .optional("LambdaOutput", resource())
                        .required("DestinationSchema", DESTINATION);
            case REFERENCE ->
                structure()
                        .required("TableName", TABLE_NAME)
                        .optional("S3ReferenceDataSource", first ? object("ReferenceRoleARN") : optionalObject(""))
                        .required("ReferenceSchema", schema());
            case LOGGING -> withRole(structure().required("LogStreamARN", ARN), "RoleARN");
        };
    }

    Structure updateOf(Part part) {
        Structure named = structure().required(part.idMember(), ID);
        return switch (part) {
            case INPUT ->
                named.optional("NamePrefixUpdate", streamName())
                        .optional(
                                "InputProcessingConfigurationUpdate",
                                structure().required("InputLambdaProcessorUpdate", resourceUpdate()))
                        .optional("KinesisStreamsInputUpdate", resourceUpdate())
                        .optional("KinesisFirehoseInputUpdate", resourceUpdate())
                        .optional(
                                "InputSchemaUpdate",
                                structure()
                                        .optional("RecordFormatUpdate", format())
                                        .optional("RecordEncodingUpdate", ENCODING)
                                        .optional("RecordColumnUpdates", columns()))
                        .optional("InputParallelismUpdate", requiredInSecond("CountUpdate", COUNT));
            case OUTPUT ->
                named.optional("NameUpdate", streamName())
                        .optional("KinesisStreamsOutputUpdate", resourceUpdate())
                        .optional("KinesisFirehoseOutputUpdate", resourceUpdate())
                        .optional("LambdaOutputUpdate", resourceUpdate())
                        .optional("DestinationSchemaUpdate", DESTINATION);
            case REFERENCE ->
                named.optional("TableNameUpdate", TABLE_NAME)
                        .optional(
                                "S3ReferenceDataSourceUpdate",
                                withOptionalRole(optionalObject("Update"), "ReferenceRoleARNUpdate"))
                        .optional("ReferenceSchemaUpdate", schema());
            case LOGGING -> withOptionalRole(named.optional("LogStreamARNUpdate", ARN), "RoleARNUpdate");
        };
    }

    Structure processing() {
        return structure().required("InputLambdaProcessor", resource());
    }

    /** An S3 object, and in the first version the role that may read it. */
    Structure object(String roleMember) {
        return withRole(structure().required("BucketARN", ARN).required("FileKey", FILE_KEY), roleMember);
    }

    private static Structure optionalObject(String suffix) {
        return structure().optional("BucketARN" + suffix, ARN).optional("FileKey" + suffix, FILE_KEY);
    }

    private Structure resource() {
        return withRole(structure().required("ResourceARN", ARN), "RoleARN");
    }

    private Structure resourceUpdate() {
        return withOptionalRole(requiredInSecond("ResourceARNUpdate", ARN), "RoleARNUpdate");
    }

    private Structure requiredInSecond(String member, Shape shape) {
        return first ? structure().optional(member, shape) : structure().required(member, shape);
    }

    /** No role is ever assumed, so any ARN will do for one. */
    private Structure withRole(Structure shape, String member) {
        return first ? shape.required(member, ARN) : shape;
    }

    private Structure withOptionalRole(Structure shape, String member) {
        return first ? shape.optional(member, ARN) : shape;
    }

    private Shape streamName() {
        return first ? text(1, 32) : text(1, 32, PLAIN_NAME);
    }

    private Structure schema() {
        return structure()
                .required("RecordFormat", format())
                .optional("RecordEncoding", ENCODING)
                .required("RecordColumns", columns());
    }

    private Structure format() {
        Shape rowPath = first ? text(1, UNLIMITED) : text(1, 65_535, "^(?=^\\$)(?=^\\S+$).*$");
        Shape delimiter = text(1, first ? UNLIMITED : 1024);
        Structure parameters = structure()
                .optional("JSONMappingParameters", structure().required("RecordRowPath", rowPath))
                .optional(
                        "CSVMappingParameters",
                        structure()
                                .required("RecordRowDelimiter", delimiter)
                                .required("RecordColumnDelimiter", delimiter));
        return DESTINATION.optional("MappingParameters", parameters);
    }

    private Shape columns() {
        Structure column = structure()
                .required("Name", first ? text() : text(1, 256, PLAIN_NAME))
                .optional("Mapping", text(0, first ? UNLIMITED : 65_535))
                .required("SqlType", text(1, first ? UNLIMITED : 100));
        return Shape.list(column, 1, 1000);
    }
}
