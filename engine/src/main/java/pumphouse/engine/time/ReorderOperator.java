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
 * <p>A step in which nothing has to wait passes through without a copy. Long runs of rows that come in order wait in
 * {@link OrderedRuns}, and the others one by one in {@link HeldRows}. Of two rows with one time, one in a run came first.
 */
public final class ReorderOperator implements Operator {
    /** A run keeps its whole batch in memory, so it is not worth it for fewer rows. */
    private static final int SHORTEST_RUN = 128;

    private final Schema schema;
    private final HeldRows held;
    private final OrderedRuns runs;
    private final List<Integer> keys;
    private final Rejections rejections;
    private long bound = Bounds.NONE;

    /** {@code keys} are those of the operator that this one feeds, so that their state is divided alike. */
    public ReorderOperator(Schema schema, List<Integer> keys, Rejections rejections) {
        this.schema = schema;
        this.runs = new OrderedRuns(schema);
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
        Slice output = lastTimer() == Bounds.NONE && isOrderedAndDue(input) ? input : reorder(input);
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
        int row = holdUntilRun(input);
        Slice fromRuns = runs.pass(input, row, held.reserveNumbers(input.size() - row));
        releaseDue(input.bounds());
        return merge(fromRuns, held.takeReleased(input.bounds()));
    }

    /** Holds or rejects rows one by one. Returns the first of those that are left to wait as a run. */
    private int holdUntilRun(Slice input) {
        int orderedFrom = startOfOrderedEnd(input);
        int row = 0;
        for (; row < input.size(); row++) {
            long time = input.times()[row];
            if (row >= orderedFrom
                    && input.size() - row >= SHORTEST_RUN
                    && time > held.queue().latestTime()
                    && time >= runs.latestTime()) {
                break;
            }
            long boundOnArrival = boundOnArrival(input, row);
            if (time < boundOnArrival) {
                rejections.reject(input, row, TimeErrors.late(time, boundOnArrival));
            } else {
                held.hold(input, row, time);
            }
        }
        return row;
    }

    private void releaseDue(Bounds bounds) {
        TimeQueue queue = held.queue();
        for (int position = 0; queue.hasDue(bounds.last()); ) {
            while (bounds.after()[position] < queue.firstTime()) {
                position++;
            }
            held.releaseFirst(position);
        }
    }

    /** The first row from which all are in order, and none is late. */
    private int startOfOrderedEnd(Slice input) {
        long[] times = input.times();
        int row = input.size();
        for (long next = Bounds.END;
                row > 0 && times[row - 1] <= next && times[row - 1] >= boundOnArrival(input, row - 1); ) {
            next = times[--row];
        }
        return row;
    }

    private long boundOnArrival(Slice input, int row) {
        int cause = input.causes()[row];
        return cause == 0 ? bound : input.bounds().after()[cause - 1];
    }

    /** By time, with the rows of {@code first} before others of the same. */
    private Slice merge(Slice first, Slice second) {
        if (first.size() == 0 || second.size() == 0) {
            return first.size() == 0 ? second : first;
        }
        int[] order = new int[first.size() + second.size()];
        for (int place = 0, one = 0, other = 0; place < order.length; place++) {
            boolean takesFirst =
                    other == second.size() || (one < first.size() && first.times()[one] <= second.times()[other]);
            order[place] = takesFirst ? one++ : first.size() + other++;
        }
        return Slice.concat(schema, List.of(first, second), first.bounds()).gather(order, order.length);
    }

    @Override
    public long lastTimer() {
        return Math.max(held.queue().latestTime(), runs.latestTime());
    }

    @Override
    public long bytes() {
        return held.bytes() + runs.bytes();
    }

    @Override
    public Frozen freeze() {
        return Frozen.ofShared(bound).and(held.freeze(keys)).and(runs.freeze(keys));
    }

    @Override
    public void restore(SavedState state) {
        bound = state.shared().readLong();
        held.restore(state);
    }
}
