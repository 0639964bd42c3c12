package pumphouse.engine.operator;

import java.util.Arrays;

/**
 * How a stream's time advances during one step: after each position, a promise that no later row will be earlier.
 *
 * @param after the bound after each position; it never falls
 */
public record Bounds(int positions, long[] after) {
    /** The bound of a stream that has promised nothing yet. */
    public static final long NONE = Long.MIN_VALUE;

    /** The bound of a stream that has ended. */
    public static final long END = Long.MAX_VALUE;

    public static Bounds constant(int positions, long bound) {
        long[] after = new long[positions];
        Arrays.fill(after, bound);
        return new Bounds(positions, after);
    }

    /** Adds a length to a time. {@link #NONE} and {@link #END} stay what they are, and nothing wraps. */
    public static long plus(long time, long length) {
        if (time == NONE || time == END) {
            return time;
        }
        long sum = time + length;
        boolean wrapped = ((time ^ sum) & (length ^ sum)) < 0;
        return !wrapped ? sum : length > 0 ? END : NONE;
    }

    public long last() {
        return after[positions - 1];
    }

    /** The first position whose bound is at least {@code time}, or {@code positions} if there is none. */
    public int firstReaching(long time) {
        int low = 0;
        int high = positions;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (after[middle] >= time) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /** The bounds of a stream that merges this one with {@code other}. */
    public Bounds least(Bounds other) {
        if (Arrays.equals(after, 0, positions, other.after, 0, positions)) {
            return this;
        }
        long[] least = new long[positions];
        for (int position = 0; position < positions; position++) {
            least[position] = Math.min(after[position], other.after[position]);
        }
        return new Bounds(positions, least);
    }
}
