package pumphouse.engine;

import pumphouse.rows.Batch;

/**
 * Rows that once failed in a pump, to be given to that pump alone again. In a stream that is in time order they take its
 * present time, and otherwise {@code rowtime}.
 *
 * @param rows with the columns of {@code stream}, which the pump reads
 */
public record Replay(String pump, String stream, Batch rows, long rowtime) {}
