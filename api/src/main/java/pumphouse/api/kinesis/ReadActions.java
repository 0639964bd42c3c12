package pumphouse.api.kinesis;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import pumphouse.api.aws.Action;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.Fields;
import pumphouse.api.aws.Members;
import pumphouse.api.aws.Reply;
import pumphouse.api.aws.Role;
import pumphouse.api.aws.Shape;
import pumphouse.api.aws.Structure;
import pumphouse.api.streams.Streams;
import pumphouse.log.StreamInfo;

/** Reads a shard by polling. */
record ReadActions(Streams streams) {
    private static final String GET = "GetRecords";
    private static final long MOST_BYTES = 10L << 20;
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "EEE MMM dd HH:mm:ss 'UTC' uuuu", Locale.US)
            .withZone(ZoneOffset.UTC);

    void addTo(Map<String, Action> actions) {
        Structure iterator = Shapes.STREAM
                .required("ShardId", Shapes.NAME)
                .required("ShardIteratorType", Cursor.TYPE)
                .optional("StartingSequenceNumber", Shapes.SEQUENCE_NUMBER)
                .optional("Timestamp", Shape.timestamp());
        Structure records = Shape.structure()
                .required("ShardIterator", Shape.text(1, 512))
                .optional("Limit", Shapes.LIMIT)
                .optional("StreamARN", Shapes.STREAM_ARN);
        actions.put("GetShardIterator", Action.blocking(Role.READ, iterator, request -> iterator(request.fields())));
        actions.put(GET, Action.blocking(Role.READ, records, request -> records(request.fields())));
    }

    private Reply iterator(Fields request) {
        String name = Arns.streamName(request);
        int shard = Shards.numberOf(request.text("ShardId"), name);
        StreamInfo stream = streams.lookUp(name).orElseThrow(() -> Shards.doesNotExist(shard, name));
        Cursor.Start start = Cursor.Start.of(request, "ShardIteratorType", "StartingSequenceNumber");
        return Members.of("ShardIterator", iteratorOf(Cursor.of(stream, shard).seek(start, streams.log())));
    }

    private Reply records(Fields request) {
        Cursor cursor = cursorOf(request.text("ShardIterator"));
        if (request.has("StreamARN")
                && !Arns.streamName(request).equals(cursor.stream().name())) {
            throw AwsException.invalidArgument("The ShardIterator is not of the stream " + request.text("StreamARN"));
        }
        return Delivery.read(streams.log(), cursor, request.integer("Limit", Delivery.MOST_RECORDS), MOST_BYTES)
                .toReply("NextShardIterator", this::iteratorOf);
    }

    private String iteratorOf(Cursor cursor) {
        StreamInfo stream = cursor.stream();
        return Token.issue(GET, streams.log().now(), stream.name(), stream.id(), cursor.shard(), cursor.after());
    }

    private Cursor cursorOf(String iterator) {
        Token token =
                Token.read(GET, 4, iterator).orElseThrow(() -> AwsException.invalidArgument("Invalid ShardIterator."));
        long now = streams.log().now();
        if (token.isExpired(now)) {
            throw new AwsException(
                    "ExpiredIteratorException",
                    "Iterator expired. The iterator was created at time "
                            + TIME.format(Instant.ofEpochMilli(token.issuedAt()))
                            + " while right now it is " + TIME.format(Instant.ofEpochMilli(now))
                            + " which is further in the future than the tolerated delay of " + Token.LIFE_MILLIS
                            + " milliseconds.");
        }
        int shard = Shards.numberOf(token.text(2), token.text(0));
        StreamInfo stream = token.stream(streams).orElseThrow(() -> Shards.doesNotExist(shard, token.text(0)));
        return new Cursor(stream, shard, token.number(3));
    }
}
