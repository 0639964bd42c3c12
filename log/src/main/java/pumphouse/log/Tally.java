package pumphouse.log;

/**
 * How far a stream has come.
 *
 * @param records those up to {@code end}, counted from no particular place: only the difference of two tallies has a meaning
 */
public record Tally(Bookmark end, long records) {}
