package pumphouse.engine;

/**
 * What a {@link Part} has done since it first started.
 *
 * @param errors the rows that it sent to {@code error_stream}, late ones included
 */
public record Counts(long rowsIn, long rowsOut, long errors, long late) {}
