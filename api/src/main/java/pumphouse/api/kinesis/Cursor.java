package pumphouse.api.kinesis;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.Fields;
import pumphouse.api.aws.Shape;
import pumphouse.log.SequenceNumbers;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;

/**
 * A reader's place in a shard.
 *
 * @param after the position after which the next record comes
 */
record Cursor(StreamInfo stream, int shard, long after) {
    static final Shape TYPE =
            Shape.oneOf("AFTER_SEQUENCE_NUMBER", "LATEST", "AT_TIMESTAMP", "AT_SEQUENCE_NUMBER", "TRIM_HORIZON");

    /**
     * Added to the shard in a sequence number, it makes one that lies between two positions. Clients resume either at or
     * after a continuation number, and only such a number gives no gap and no repeat both ways.
     */
    private static final int BETWEEN = 1_000_000_000;

    /** Where a client asks to begin. */
    record Start(
            String type,
            @Nullable String sequenceNumber,
            @Nullable Instant timestamp) {
        static Start of(Fields request, String typeMember, String numberMember) {
            return new Start(
                    request.text(typeMember),
                    request.optionalText(numberMember).orElse(null),
                    request.has("Timestamp") ? request.timestamp("Timestamp") : null);
        }
    }

    Cursor {
        if (shard >= stream.shards().size()) {
            throw Shards.doesNotExist(shard, stream.name());
        }
    }

    /** The start of a shard. */
    static Cursor of(StreamInfo stream, int shard) {
        return new Cursor(stream, shard, 0);
    }

    /** It may read the disk. */
    Cursor seek(Start start, StreamLog log) {
        String number = start.sequenceNumber;
        if (start.type.endsWith("SEQUENCE_NUMBER") != (number != null)) {
            throw AwsException.invalidArgument(
                    "Must either specify (1) AT_SEQUENCE_NUMBER or AFTER_SEQUENCE_NUMBER and "
                            + "StartingSequenceNumber or (2) TRIM_HORIZON or LATEST and no StartingSequenceNumber. Request specified "
                            + start.type + (number == null ? " and no" : " and also a") + " StartingSequenceNumber.");
        }
        long position = switch (start.type) {
            case "TRIM_HORIZON" -> 0;
            case "LATEST" -> log.end(stream).in(shard);
            case "AT_TIMESTAMP" -> positionBefore(start.timestamp, log);
            default -> positionOf(requireNonNull(number), start.type.equals("AT_SEQUENCE_NUMBER"), log);
        };
        return new Cursor(stream, shard, position);
    }

    String continuationNumber() {
        return SequenceNumbers.of(stream.id(), shard + BETWEEN, after);
    }

    private long positionBefore(@Nullable Instant timestamp, StreamLog log) {
        if (timestamp == null) {
            throw AwsException.invalidArgument("Must specify timestampInMillis parameter for iterator of type "
                    + "AT_TIMESTAMP. Current request has no timestamp parameter.");
        }
        long now = log.now();
        if (timestamp.toEpochMilli() > now) {
            throw AwsException.invalidArgument("The timestampInMillis parameter cannot be greater than the "
                    + "currentTimestampInMillis. timestampInMillis: " + timestamp.toEpochMilli()
                    + ", currentTimestampInMillis: " + now);
        }
        return log.bookmarkBefore(stream, timestamp.toEpochMilli()).in(shard);
    }

    private long positionOf(String number, boolean inclusive, StreamLog log) {
        String invalid = "StartingSequenceNumber " + number + " used in GetShardIterator on shard "
                + Shards.named(shard, stream.name()) + " is invalid";
        SequenceNumbers.Place place = SequenceNumbers.parse(number)
                .filter(parsed -> parsed.position() <= log.end(stream).in(shard))
                .orElseThrow(() -> AwsException.invalidArgument(invalid + "."));
        if (place.stream() != stream.id()) {
            throw AwsException.invalidArgument(invalid + " because it did not come from this stream.");
        }
        if (place.shard() % BETWEEN != shard) {
            throw AwsException.invalidArgument("Invalid StartingSequenceNumber. It encodes "
                    + SequenceNumbers.shardId(place.shard() % BETWEEN)
                    + ", while it was used in a call to a shard with "
                    + SequenceNumbers.shardId(shard));
        }
        return inclusive && place.shard() < BETWEEN ? place.position() - 1 : place.position();
    }
}
