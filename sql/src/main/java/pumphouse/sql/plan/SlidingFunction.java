package pumphouse.sql.plan;

/** One function with an OVER clause. */
public sealed interface SlidingFunction {
    Frame frame();

    /** An aggregate of the frame. */
    record OfAggregate(Aggregate aggregate, Frame frame) implements SlidingFunction {}

    /**
     * LAG or NTH_VALUE: one value of the frame, or a fallback where the frame is too short.
     *
     * @param offset a BIGINT column, read on the current row; a NULL gives NULL
     * @param largestOffset the offset where it is a constant, which bounds the state; otherwise -1
     * @param fallback a column of the argument's type, read on the current row, or -1 for NULL
     */
    record Navigation(
            Direction direction,
            int argument,
            int offset,
            long largestOffset,
            int fallback,
            boolean ignoreNulls,
            Frame frame)
            implements SlidingFunction {}

    /** How a {@link Navigation} counts. */
    enum Direction {
        /** 0 is the current row and 1 the one before. */
        LAG,
        /** 1 is the oldest row. */
        FROM_FIRST,
        /** 1 is the newest row. */
        FROM_LAST
    }
}
