package pumphouse.engine.spread;

import java.io.Serializable;
import pumphouse.engine.state.StateInput;
import pumphouse.engine.state.StateOutput;

/**
 * A place in a log of many partitions. Places are ordered by log time, lane, offset and entry.
 *
 * @param run the log time and the <em>lane</em>, which numbers the partitions of all inputs, in one word
 * @param entry counts the rows of one record, or the moments of one heartbeat
 */
public record Cause(long run, long offset, long entry) implements Comparable<Cause>, Serializable {
    /** How many columns of a rank its cause takes. They come first. */
    public static final int WIDTH = 3;

    public static final int LANE_BITS = 20;
    public static final Cause BEFORE_ALL = new Cause(Long.MIN_VALUE, 0, 0);
    public static final Cause AFTER_ALL = new Cause(Long.MAX_VALUE, 0, 0);

    public static long runOf(long logTime, int lane) {
        return Math.multiplyExact(logTime, 1L << LANE_BITS) + lane;
    }

    static long logTimeOf(long run) {
        return run >> LANE_BITS;
    }

    static int laneOf(long run) {
        return (int) (run & ((1 << LANE_BITS) - 1));
    }

    /** The place after every entry of a record. */
    public static Cause after(long run, long offset) {
        return new Cause(run, offset, Long.MAX_VALUE);
    }

    static Cause at(long[][] ranks, int row) {
        return new Cause(ranks[0][row], ranks[1][row], ranks[2][row]);
    }

    public static Cause read(StateInput input) {
        return new Cause(input.readLong(), input.readLong(), input.readLong());
    }

    public void write(StateOutput output) {
        output.writeLong(run);
        output.writeLong(offset);
        output.writeLong(entry);
    }

    public long logTime() {
        return logTimeOf(run);
    }

    public boolean isAfter(Cause other) {
        return compareTo(other) > 0;
    }

    Cause nextEntry() {
        return new Cause(run, offset, entry + 1);
    }

    @Override
    public int compareTo(Cause other) {
        if (run != other.run) {
            return Long.compare(run, other.run);
        }
        return offset != other.offset ? Long.compare(offset, other.offset) : Long.compare(entry, other.entry);
    }
}
