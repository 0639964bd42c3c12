package pumphouse.api.firehose;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.UncheckedIOException;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.Fields;
import pumphouse.api.streams.Attributes;
import pumphouse.api.streams.Streams;
import pumphouse.log.LogException;
import pumphouse.log.StreamInfo;

/**
 * What Firehose keeps with a stream.
 *
 * @param adopted whether the stream was there before, and so stays when the delivery stream is deleted
 * @param source the member {@code Source} of its description, without times
 * @param destination the members of a destination's description but its id; empty if there is none
 * @param encryption its key, or empty if it is not said to be encrypted
 */
record DeliveryStream(
        String type,
        boolean adopted,
        long version,
        long createdAt,
        long updatedAt,
        ObjectNode source,
        ObjectNode destination,
        ObjectNode encryption) {
    static final Attributes FOLDER = Attributes.ROOT.folder("firehose");
    static final String DIRECT_PUT = "DirectPut";

    private static final String KEY = "definition";

    /** An attribute holds 65,535 bytes, and a character may take three. */
    private static final int LONGEST_DEFINITION = 20_000;

    private static final ObjectMapper JSON = new ObjectMapper();

    static boolean isOne(StreamInfo stream) {
        return FOLDER.get(stream, KEY).isPresent();
    }

    /** The stream that a request names, if it is a delivery stream. */
    static StreamInfo find(Streams streams, Fields request) {
        String name = request.text(FirehoseService.NAME);
        return streams.lookUp(name).filter(DeliveryStream::isOne).orElseThrow(() -> streams.notFound(name));
    }

    static DeliveryStream of(StreamInfo stream) {
        String stored = FOLDER.get(stream, KEY).orElseThrow(() -> LogException.noSuchStream(stream.name()));
        try {
            return JSON.readValue(stored, DeliveryStream.class);
        } catch (JsonProcessingException damaged) {
            throw new UncheckedIOException(damaged);
        }
    }

    static ObjectNode emptyObject() {
        return JSON.createObjectNode();
    }

    StreamInfo storeIn(StreamInfo stream) {
        String text = JSON.valueToTree(this).toString();
        if (text.length() > LONGEST_DEFINITION) {
            throw AwsException.invalidArgument(
                    "A delivery stream's definition can have at most " + LONGEST_DEFINITION + " characters.");
        }
        return FOLDER.set(stream, KEY, text);
    }

    DeliveryStream withDestination(ObjectNode changed, long now) {
        return new DeliveryStream(type, adopted, version + 1, createdAt, now, source, changed, encryption);
    }

    DeliveryStream withEncryption(ObjectNode changed, long now) {
        return new DeliveryStream(type, adopted, version, createdAt, now, source, destination, changed);
    }
}
