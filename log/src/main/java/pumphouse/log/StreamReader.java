package pumphouse.log;

import java.util.List;

/**
 * Reads all the shards of one stream. Each shard's records come in their order. It holds nothing that must be closed.
 * Confined to one thread, but for {@link #mayHaveMore} and {@link #bookmark}.
 */
public interface StreamReader {
    /** Every record up to here has been returned. */
    Bookmark bookmark();

    /** False if {@link #next} would find nothing, and a commit listener will be called when that changes. It costs no read. */
    boolean mayHaveMore();

    /**
     * The next records, none past {@code upTo}: about {@code mostBytes} of them, and at most {@code mostRecords}. It gives none
     * only if there is none. After a failure the reader must not be used again.
     */
    List<LogRecord> next(Bookmark upTo, int mostRecords, long mostBytes);

    /** Whether the last {@link #next} passed over a part of the stream that retention had removed. */
    boolean passedGap();
}
