package pumphouse.engine.operator;

import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;

/**
 * One partition of an operator whose keys do not affect one another. It sees the rows of some key groups, in time
 * order unless it says that it needs none, and otherwise has the contract of an {@link Operator}. {@link KeyedStage} runs it.
 */
public interface KeyedOperator {
    /** Ordinals fit in this many bits. A stamp may set the bits above, to come after the other rows of its time. */
    int ORDINAL_BITS = 61;

    /**
     * The rows of one partition.
     *
     * @param ordinals each row's number among the rows of all partitions, from the application's start
     * @param latestTime the time of the step's last row in any partition, or {@link Bounds#NONE}
     */
    record Input(Slice slice, long[] ordinals, long latestTime) {}

    /** Emits rows in the order of their cause, their time and their ordinal, by which partitions are merged. */
    void process(Input input, KeyedOutput output);

    default long lastTimer() {
        return Bounds.NONE;
    }

    /** About how much memory its state takes. */
    default long bytes() {
        return 0;
    }

    /** An ordinal that may yet be stamped on a row must be the order of one of the entries. */
    Frozen freeze();

    void restore(SavedState state);
}
