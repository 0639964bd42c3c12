package pumphouse.api.kinesis;

import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import pumphouse.api.aws.Reply;
import pumphouse.log.LogRecord;
import pumphouse.log.Page;
import pumphouse.log.SequenceNumbers;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;

/**
 * One read of a shard, for {@code GetRecords} or a subscription.
 *
 * @param next where to go on, or null at the end of a closed shard
 */
record Delivery(Cursor from, Page page, @Nullable Cursor next, long millisBehind) {
    static final int MOST_RECORDS = 10_000;

    /** It reads the disk. A shard that closes after {@code from} was made is seen to end only by a later read. */
    static Delivery read(StreamLog log, Cursor from, int mostRecords, long mostBytes) {
        StreamInfo stream = from.stream();
        Page page = log.read(stream, from.shard(), from.after(), mostRecords, mostBytes);
        boolean ended = page.caughtUp() && !stream.shards().get(from.shard()).isOpen();
        List<LogRecord> records = page.records();
        // Readers take 0 to mean that nothing is left.
        long behind = page.caughtUp()
                ? 0
                : Math.max(1, log.now() - records.get(records.size() - 1).logTime());
        return new Delivery(from, page, ended ? null : new Cursor(stream, from.shard(), page.through()), behind);
    }

    /** Its member {@code nextName} has what {@code nextText} makes of the next place. At the end it has the children. */
    Reply.Written toReply(String nextName, Function<Cursor, String> nextText) {
        return output -> {
            output.writeStartObject();
            output.writeArrayFieldStart("Records");
            for (LogRecord record : page.records()) {
                output.writeStartObject();
                output.writeStringField("SequenceNumber", SequenceNumbers.of(record));
                output.writeObjectField("ApproximateArrivalTimestamp", Instant.ofEpochMilli(record.logTime()));
                output.writeBinaryField("Data", record.data());
                output.writeStringField("PartitionKey", record.partitionKey());
                output.writeEndObject();
            }
            output.writeEndArray();
            output.writeNumberField("MillisBehindLatest", millisBehind);
            if (next == null) {
                output.writeObjectField("ChildShards", Shards.describeChildren(from.stream(), from.shard()));
            } else {
                output.writeStringField(nextName, nextText.apply(next));
            }
            output.writeEndObject();
        };
    }
}
