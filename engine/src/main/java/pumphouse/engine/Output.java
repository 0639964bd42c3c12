package pumphouse.engine;

import pumphouse.rows.Batch;

/** Receives the rows of an application, on the thread that drives it. */
@FunctionalInterface
public interface Output {
    /** Takes the next rows of a source, a stream or {@code error_stream}, and their ROWTIMEs. Never an empty batch. */
    void accept(String stream, Batch rows, long[] rowtimes);
}
