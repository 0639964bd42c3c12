package pumphouse.log;

/**
 * A record that is in the log.
 *
 * @param position its place among the records of all streams; it rises with {@code logTime}
 * @param logTime when the log took it in
 * @param rowtime as in {@link NewRecord}
 */
public record LogRecord(
        long stream, int shard, long position, long logTime, String partitionKey, byte[] data, long rowtime) {}
