package pumphouse.api.firehose;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import pumphouse.api.aws.Action;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.Fields;
import pumphouse.api.aws.Members;
import pumphouse.api.aws.Role;
import pumphouse.api.aws.Shape;
import pumphouse.api.aws.Structure;
import pumphouse.api.streams.Streams;
import pumphouse.api.streams.Tags;
import pumphouse.log.StreamInfo;

/** Changes a delivery stream's destination, encryption setting and tags. */
record SettingActions(Streams streams, Deliveries deliveries) {
    static final String ENCRYPTION = "DeliveryStreamEncryptionConfigurationInput";
    static final Shape ENCRYPTION_SHAPE = Shape.structure()
            .optional("KeyARN", Shape.text(1, 512, "arn:.*"))
            .required("KeyType", Shape.oneOf("AWS_OWNED_CMK", "CUSTOMER_MANAGED_CMK"));
    static final Shape DESTINATION_ID = Shape.text(1, 100, "[a-zA-Z0-9-]+");
    static final Shape TAG_KEY = Shape.text(1, 128, "^(?!aws:)[\\p{L}\\p{Z}\\p{N}_.:\\/=+\\-@%]*$");
    static final Shape TAGS = Shape.list(
            Shape.structure()
                    .required("Key", TAG_KEY)
                    .optional("Value", Shape.text(0, 256, "^[\\p{L}\\p{Z}\\p{N}_.:\\/=+\\-@%]*$")),
            1,
            Tags.MOST);

    private static final Tags STORED_TAGS = new Tags(DeliveryStream.FOLDER);

    void addTo(Map<String, Action> actions) {
        Structure named = FirehoseService.NAMED;
        Structure update = Destinations.addTo(named, Destinations.UPDATE)
                .required("CurrentDeliveryStreamVersionId", Shape.text(1, 50, "[0-9]+"))
                .required("DestinationId", DESTINATION_ID);
        actions.put("UpdateDestination", change(update, this::updateDestination));
        actions.put(
                "StartDeliveryStreamEncryption", change(named.optional(ENCRYPTION, ENCRYPTION_SHAPE), this::encrypt));
        actions.put(
                "StopDeliveryStreamEncryption",
                change(named, (stream, request) -> setKey(stream, DeliveryStream.emptyObject())));

        Structure untag = named.required("TagKeys", Shape.list(TAG_KEY, 1, Tags.MOST));
        Structure page = named.optional("ExclusiveStartTagKey", TAG_KEY).optional("Limit", Shape.integer(1, Tags.MOST));
        actions.put("TagDeliveryStream", change(named.required("Tags", TAGS), SettingActions::tag));
        actions.put(
                "UntagDeliveryStream",
                change(untag, (stream, request) -> STORED_TAGS.remove(stream, request.texts("TagKeys"))));
        actions.put(
                "ListTagsForDeliveryStream",
                Action.immediate(
                        Role.READ,
                        page,
                        request -> STORED_TAGS.page(DeliveryStream.find(streams, request.fields()), request.fields())));
    }

    /** Adds the request's {@code Tags}, if it has any. */
    static StreamInfo tag(StreamInfo stream, Fields request) {
        Map<String, String> tags = new HashMap<>();
        request.structures("Tags")
                .forEach(tag ->
                        tags.put(tag.text("Key"), tag.optionalText("Value").orElse("")));
        return STORED_TAGS.add(stream, tags, AwsException::limitExceeded);
    }

    private Action change(Structure input, BiFunction<StreamInfo, Fields, StreamInfo> change) {
        return Action.async(
                Role.ADMIN,
                input,
                request -> streams.change(
                                DeliveryStream.find(streams, request.fields()),
                                stream -> change.apply(stream, request.fields()))
                        .thenCompose(changed -> deliveries.followFor(request, new Members())));
    }

    private StreamInfo updateDestination(StreamInfo stream, Fields request) {
        DeliveryStream definition = DeliveryStream.of(stream);
        String quoted = request.text("CurrentDeliveryStreamVersionId");
        if (!quoted.equals(Long.toString(definition.version()))) {
            throw new AwsException(
                    "ConcurrentModificationException",
                    "Cannot update firehose: " + stream.name() + " since the current version id: "
                            + definition.version() + " and specified version id: " + quoted + " do not match");
        }
        if (!request.text("DestinationId").equals(Destinations.ID)) {
            throw AwsException.invalidArgument("Destination Id " + request.text("DestinationId") + " not found");
        }
        ObjectNode destination = Destinations.apply(definition.destination(), request, Destinations.UPDATE);
        return definition.withDestination(destination, streams.log().now()).storeIn(stream);
    }

    private StreamInfo encrypt(StreamInfo stream, Fields request) {
        return setKey(
                stream,
                request.optionalStructure(ENCRYPTION)
                        .map(Fields::toJson)
                        .orElseGet(() -> DeliveryStream.emptyObject().put("KeyType", "AWS_OWNED_CMK")));
    }

    private StreamInfo setKey(StreamInfo stream, ObjectNode key) {
        return DeliveryStream.of(stream)
                .withEncryption(key, streams.log().now())
                .storeIn(stream);
    }
}
