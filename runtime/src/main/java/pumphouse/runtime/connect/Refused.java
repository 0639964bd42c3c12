package pumphouse.runtime.connect;

import java.util.Arrays;
import java.util.Optional;
import pumphouse.log.LogRecord;
import pumphouse.log.NewRecord;

/**
 * A row that a sink's destination will never take, on its way to {@code error_stream} through the application's control
 * stream. As a record, its key is a mark, the sink's name and the reason, with NUL between them.
 *
 * @param data the row as JSON, or the raw record
 */
public record Refused(String sink, String reason, long rowtime, byte[] data) {
    private static final String MARK = "refused\0";
    private static final int LONGEST_REASON = 2_000;

    /** Empty for any other record of a control stream. */
    public static Optional<Refused> of(LogRecord record) {
        return Optional.of(record.partitionKey())
                .filter(key -> key.startsWith(MARK))
                .map(key -> key.split("\0", 3))
                .map(parts -> new Refused(parts[1], parts[2], record.rowtime(), record.data()));
    }

    NewRecord toRecord(int mostBytes) {
        byte[] kept = Arrays.copyOf(data, Math.min(data.length, mostBytes));
        return new NewRecord(MARK + sink + "\0" + Driver.cut(reason, LONGEST_REASON), null, kept, rowtime);
    }
}
