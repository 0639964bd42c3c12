package pumphouse.engine;

import java.util.List;
import pumphouse.rows.Batch;
import pumphouse.sql.plan.Plan;

/** Receives the rows of an application, on the thread that drives it. */
@FunctionalInterface
public interface Output {
    /** Takes the next rows of a source, a stream or {@code error_stream}, and their ROWTIMEs. Never an empty batch. */
    void accept(String stream, Batch rows, long[] rowtimes);

    /**
     * Takes the next rows of {@code error_stream}.
     *
     * @param origins for each, the source whose record DATA_ROW is or, if a pump failed, the stream whose row it is. It
     *     is empty for a row that could not be put back: one that was late, or that the pump itself had made
     */
    default void acceptErrors(Batch rows, long[] rowtimes, List<String> origins) {
        accept(Plan.ERROR_STREAM, rows, rowtimes);
    }
}
