package pumphouse.engine.time;

import java.util.List;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.Operator;
import pumphouse.engine.operator.Rejections;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.state.TimeQueue;
import pumphouse.rows.Schema;

/**
 * Puts a stream in time order, with ties in the order of arrival. A row waits until the bound reaches its time. A row
 * that is behind the bound when it arrives is late, and is rejected.
 *
 * <p>A step in which nothing has to wait passes through without a copy.
 */
public final class ReorderOperator implements Operator {
    private final HeldRows held;
    private final List<Integer> keys;
    private final Rejections rejections;
    private long bound = Bounds.NONE;

    /** {@code keys} are those of the operator that this one feeds, so that their state is divided alike. */
    public ReorderOperator(Schema schema, List<Integer> keys, Rejections rejections) {
        this.held = new HeldRows(schema);
        this.keys = keys;
        this.rejections = rejections;
    }

    public List<Integer> keys() {
        return keys;
    }

    /** A new operator that rejects rows as this one does, for the same rows with further columns. */
    public ReorderOperator widened(Schema wider, List<Integer> widerKeys) {
        return new ReorderOperator(wider, widerKeys, rejections);
    }

    @Override
    public Slice process(List<Slice> inputs) {
        Slice input = inputs.get(0);
        Slice output = held.queue().isEmpty() && isOrderedAndDue(input) ? input : reorder(input);
        bound = input.bounds().last();
        return output;
    }

    private boolean isOrderedAndDue(Slice input) {
        long[] times = input.times();
        int[] causes = input.causes();
        long[] after = input.bounds().after();
        long previous = bound;
        for (int row = 0; row < input.size(); row++) {
            long time = times[row];
            int cause = causes[row];
            if (time < previous || time > after[cause] || (cause > 0 && time < after[cause - 1])) {
                return false;
            }
            previous = time;
        }
        return true;
    }

    private Slice reorder(Slice input) {
        long[] after = input.bounds().after();
        for (int row = 0; row < input.size(); row++) {
            long time = input.times()[row];
            int cause = input.causes()[row];
            long boundOnArrival = cause == 0 ? bound : after[cause - 1];
            if (time < boundOnArrival) {
                rejections.reject(input, row, TimeErrors.late(time, boundOnArrival));
            } else {
                held.hold(input, row, time);
            }
        }
        TimeQueue queue = held.queue();
        long last = input.bounds().last();
        for (int position = 0; queue.hasDue(last); ) {
            while (after[position] < queue.firstTime()) {
                position++;
            }
            held.releaseFirst(position);
        }
        return held.takeReleased(input.bounds());
    }

    @Override
    public long lastTimer() {
        return held.queue().latestTime();
    }

    @Override
    public Frozen freeze() {
        return Frozen.ofShared(bound).and(held.freeze(keys));
    }

    @Override
    public void restore(SavedState state) {
        bound = state.shared().readLong();
        held.restore(state);
    }
}
