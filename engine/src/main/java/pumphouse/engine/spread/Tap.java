package pumphouse.engine.spread;

import java.util.List;
import java.util.Optional;
import pumphouse.engine.ErrorOrigin;
import pumphouse.rows.Batch;
import pumphouse.rows.WordColumn;

/** Takes the rows of one stream out of an application. Each task has taps of its own. */
public interface Tap {
    /** A source, a stream or {@code error_stream}. */
    String stream();

    /** It takes only the rows that were caused at this log time or later. */
    default long notBefore() {
        return Long.MIN_VALUE;
    }

    /**
     * Prepares rows for output, in the task that made them.
     *
     * @param origins of {@code error_stream}, one for each row; otherwise none
     * @param refusals is told of each row that cannot be delivered. No row of {@code error_stream} may be refused
     * @return one row for each. Its first column is a key group: the rows of one are delivered by one task, in order
     */
    Batch pack(Batch rows, List<Optional<ErrorOrigin>> origins, Refusals refusals);

    /** Leaves a row out of the output, and reports it in {@code error_stream}. */
    @FunctionalInterface
    interface Refusals {
        void add(int row, String reason);
    }

    /** The first column for rows that must all be delivered by the first task. */
    static Batch forFirstTask(Batch rows) {
        return new Batch(rows.size(), List.of(new WordColumn(rows.size()))).with(rows.columns());
    }
}
