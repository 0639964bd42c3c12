package pumphouse.engine;

import java.util.List;
import java.util.Optional;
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
     * @param origins one for each; empty for a row that cannot be put back, being late or made by the pump itself
     */
    default void acceptErrors(Batch rows, long[] rowtimes, List<Optional<ErrorOrigin>> origins) {
        accept(Plan.ERROR_STREAM, rows, rowtimes);
    }
}
