package pumphouse.api.firehose;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import pumphouse.api.aws.Action;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.AwsRequest;
import pumphouse.api.aws.Fields;
import pumphouse.api.aws.Members;
import pumphouse.api.aws.Reply;
import pumphouse.api.aws.Role;
import pumphouse.api.aws.Shape;
import pumphouse.api.aws.Structure;
import pumphouse.api.streams.Slice;
import pumphouse.api.streams.Streams;
import pumphouse.log.StreamInfo;

/** Creates, deletes, describes and lists delivery streams. */
record StreamActions(Streams streams, Deliveries deliveries) {
    private static final String TYPE = "DeliveryStreamType";
    private static final String KINESIS_SOURCE = "KinesisStreamSource";
    private static final List<String> SOURCES = List.of("DirectPutSource", KINESIS_SOURCE);
    private static final int USUAL_PAGE = 10;

    void addTo(Map<String, Action> actions) {
        Shape type = Shape.oneOf(DeliveryStream.DIRECT_PUT, "KinesisStreamAsSource", "MSKAsSource", "DatabaseAsSource");
        Shape limit = Shape.integer(1, 10_000);
        Structure kinesis = Shape.structure()
                .required("KinesisStreamARN", Shape.text(1, 512, "arn:.*"))
                .required("RoleARN", Shape.text(1, 512, "arn:.*"));
        Structure create = Destinations.addTo(FirehoseService.NAMED, Destinations.CONFIGURATION)
                .optional(TYPE, type)
                .optional(
                        "DirectPutSourceConfiguration",
                        Shape.structure().required("ThroughputHintInMBs", Shape.integer(1, 100)))
                .optional(KINESIS_SOURCE + "Configuration", kinesis)
                .optional(SettingActions.ENCRYPTION, SettingActions.ENCRYPTION_SHAPE)
                .optional("Tags", SettingActions.TAGS);
        Structure delete = FirehoseService.NAMED.optional("AllowForceDelete", Shape.flag());
        Structure describe = FirehoseService.NAMED
                .optional("Limit", limit)
                .optional("ExclusiveStartDestinationId", SettingActions.DESTINATION_ID);
        Structure list = Shape.structure()
                .optional("Limit", limit)
                .optional(TYPE, type)
                .optional("ExclusiveStartDeliveryStreamName", FirehoseService.NAME_SHAPE);
        actions.put("CreateDeliveryStream", Action.async(Role.ADMIN, create, this::create));
        actions.put("DeleteDeliveryStream", Action.async(Role.ADMIN, delete, this::delete));
        actions.put("DescribeDeliveryStream", Action.immediate(Role.READ, describe, this::describe));
        actions.put("ListDeliveryStreams", Action.immediate(Role.READ, list, request -> list(request.fields())));
    }

    /** A stream of that name that is already there, as after a deploy, becomes the delivery stream. */
    private CompletableFuture<Reply> create(AwsRequest request) {
        Fields fields = request.fields();
        String name = fields.text(FirehoseService.NAME);
        Optional<StreamInfo> existing = streams.lookUp(name);
        DeliveryStream definition = define(fields, existing.isPresent());
        UnaryOperator<StreamInfo> setUp = stream -> {
            if (DeliveryStream.isOne(stream)) {
                throw streams.alreadyExists(name);
            }
            return SettingActions.tag(definition.storeIn(stream), fields);
        };
        CompletableFuture<?> done = existing.isPresent()
                ? streams.change(existing.get(), setUp)
                : streams.log().createStream(name, 1, setUp);
        return done.thenCompose(
                created -> deliveries.followFor(request, Members.of("DeliveryStreamARN", arnOf(request, name))));
    }

    private DeliveryStream define(Fields request, boolean adopted) {
        String type = request.optionalText(TYPE).orElse(DeliveryStream.DIRECT_PUT);
        boolean fromKinesis = type.equals("KinesisStreamAsSource");
        if (!fromKinesis && !type.equals(DeliveryStream.DIRECT_PUT)) {
            throw AwsException.invalidArgument("This server has no delivery streams of the type " + type + ".");
        }
        if (fromKinesis != request.has(KINESIS_SOURCE + "Configuration")) {
            throw AwsException.invalidArgument(
                    "KinesisStreamSourceConfiguration must be given for the type KinesisStreamAsSource, and for no other.");
        }
        ObjectNode source = DeliveryStream.emptyObject();
        for (String kind : SOURCES) {
            request.optionalStructure(kind + "Configuration")
                    .ifPresent(given -> source.set(kind + "Description", given.toJson()));
        }
        ObjectNode destination = Destinations.apply(DeliveryStream.emptyObject(), request, Destinations.CONFIGURATION);
        ObjectNode encryption = request.optionalStructure(SettingActions.ENCRYPTION)
                .map(Fields::toJson)
                .orElseGet(DeliveryStream::emptyObject);
        long now = streams.log().now();
        return new DeliveryStream(type, adopted, 1, now, now, source, destination, encryption);
    }

    private CompletableFuture<Reply> delete(AwsRequest request) {
        StreamInfo stream = DeliveryStream.find(streams, request.fields());
        return request.onWorker(() -> {
            if (!deliveries.drain(stream) && !request.fields().flag("AllowForceDelete")) {
                throw AwsException.inUse("Records would be lost that " + stream.name()
                        + " has not yet delivered. Set AllowForceDelete to accept that.");
            }
            if (DeliveryStream.of(stream).adopted()) {
                streams.change(stream, DeliveryStream.FOLDER::clear).join();
            } else {
                streams.delete(stream, Deliveries.idOf(stream));
            }
            deliveries.follow();
            return new Members();
        });
    }

    private Reply describe(AwsRequest request) {
        StreamInfo stream = DeliveryStream.find(streams, request.fields());
        DeliveryStream definition = DeliveryStream.of(stream);
        Instant createdAt = Instant.ofEpochMilli(definition.createdAt());
        if (definition.source().get(KINESIS_SOURCE + "Description") instanceof ObjectNode kinesis) {
            kinesis.putPOJO("DeliveryStartTimestamp", createdAt);
        }
        String after =
                request.fields().optionalText("ExclusiveStartDestinationId").orElse("");
        List<ObjectNode> destinations = definition.destination().isEmpty() || Destinations.ID.compareTo(after) <= 0
                ? List.of()
                : List.of(definition.destination().put("DestinationId", Destinations.ID));
        ObjectNode encryption = definition.encryption();
        return Members.of(
                "DeliveryStreamDescription",
                Members.of(FirehoseService.NAME, stream.name())
                        .with("DeliveryStreamARN", arnOf(request, stream.name()))
                        .with("DeliveryStreamStatus", "ACTIVE")
                        .with(
                                "FailureDescription",
                                deliveries
                                        .problem(stream)
                                        .map(why -> Members.of("Type", "UNKNOWN_ERROR")
                                                .with("Details", why))
                                        .orElse(null))
                        .with(
                                "DeliveryStreamEncryptionConfiguration",
                                encryption.put("Status", encryption.isEmpty() ? "DISABLED" : "ENABLED"))
                        .with(TYPE, definition.type())
                        .with("VersionId", Long.toString(definition.version()))
                        .with("CreateTimestamp", createdAt)
                        .with("LastUpdateTimestamp", Instant.ofEpochMilli(definition.updatedAt()))
                        .with("Source", definition.source().isEmpty() ? null : definition.source())
                        .with("Destinations", destinations)
                        .with("HasMoreDestinations", false));
    }

    private Reply list(Fields request) {
        String after = request.optionalText("ExclusiveStartDeliveryStreamName").orElse("");
        Slice<StreamInfo> slice = Slice.of(
                streams.all().stream()
                        .filter(stream ->
                                DeliveryStream.isOne(stream) && stream.name().compareTo(after) > 0)
                        .filter(stream -> !request.has(TYPE)
                                || DeliveryStream.of(stream).type().equals(request.text(TYPE))),
                request.integer("Limit", USUAL_PAGE));
        return Members.of("DeliveryStreamNames", slice.map(StreamInfo::name))
                .with("HasMoreDeliveryStreams", slice.hasMore());
    }

    private static String arnOf(AwsRequest request, String name) {
        return request.arn("firehose", "deliverystream/" + name);
    }
}
