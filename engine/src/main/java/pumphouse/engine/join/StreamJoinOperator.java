package pumphouse.engine.join;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.expression.PairCondition;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.KeyedOperator;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.KeyTable;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.state.TimeQueue;
import pumphouse.formats.input.Input;
import pumphouse.rows.Batch;
import pumphouse.rows.RowException;
import pumphouse.rows.Schema;
import pumphouse.rows.WordColumn;

/**
 * Joins two streams, which reach it as one in a {@link JoinLayout}.
 *
 * <p>Each row is visible over a span of time, and rows arrive in the order in which their spans start. An arriving row
 * joins the visible rows of the other side, in their order of arrival, and then becomes visible itself. So each pair
 * whose spans overlap is joined once, at the start of the overlap.
 *
 * <p>A row leaves when time has passed the end of its span, or when newer rows push it out of a ROWS window. If it is on
 * an outer side and never matched, it is then emitted with NULLs. A pair on which the condition fails is a row error,
 * and no match.
 */
public final class StreamJoinOperator implements KeyedOperator {
    /** Added to an ordinal to put a row that leaves after the pairs of the same time. */
    private static final long AFTER_PAIRS = 1L << 62;

    private final JoinLayout layout;
    private final @Nullable PairCondition residual;
    private final boolean countsRows;
    private final VisibleRows left;
    private final VisibleRows right;
    private final IntArrayList leftSlots = new IntArrayList();
    private final IntArrayList rightSlots = new IntArrayList();
    private final LongArrayList overlapEnds = new LongArrayList();

    /** How far time has come, short of the end of the input. Spans with no end of their own stop by it, and last. */
    private long latest = Bounds.NONE;

    public StreamJoinOperator(JoinLayout layout, @Nullable PairCondition residual) {
        this.layout = layout;
        this.residual = residual;
        countsRows = layout.side(false).rows() >= 0 || layout.side(true).rows() >= 0;
        Schema keys = layout.schema().select(layout.keyColumns());
        left = new VisibleRows(keys, layout.schemaOf(false));
        right = new VisibleRows(keys, layout.schemaOf(true));
    }

    /** The rows of one step, taken apart. */
    private record Arrivals(
            Input input,
            KeyTable.Probe probe,
            boolean[] nullKeys,
            long[] sides,
            long[] ends,
            Batch left,
            Batch right) {}

    @Override
    public void process(Input input, KeyedOutput output) {
        Slice slice = input.slice();
        Batch rows = slice.rows();
        KeyTable.Probe probe = left.lists().keys().probe(rows.select(layout.keyColumns()));
        prepareResidual(slice.size());
        takeAll(
                new Arrivals(
                        input,
                        probe,
                        JoinKeys.withNull(probe.keys()),
                        layout.sides(rows),
                        layout.ends(rows),
                        layout.columnsOf(rows, false),
                        layout.columnsOf(rows, true)),
                output);
        long now = slice.bounds().last();
        latest = Math.max(latest, now == Bounds.END ? input.latestTime() : now);
        expireBefore(now, slice.bounds(), output);
        emit(output);
    }

    private void takeAll(Arrivals arrivals, KeyedOutput output) {
        Slice slice = arrivals.input.slice();
        for (int row = 0, end = 0; row < slice.size(); row++) {
            while (end < slice.size() && arrivals.sides[end] == arrivals.sides[row]) {
                end++;
            }
            expireBefore(slice.times()[row], slice.bounds(), output);
            take(
                    arrivals,
                    row,
                    end < slice.size() ? slice.times()[end] : slice.bounds().last(),
                    output);
        }
    }

    /** No row of the other side comes before the time {@code otherComes}. */
    private void take(Arrivals arrivals, int row, long otherComes, KeyedOutput output) {
        Input input = arrivals.input;
        boolean fromRight = arrivals.sides[row] != 0;
        long end = arrivals.ends[row];
        VisibleRows own = fromRight ? right : left;
        VisibleRows other = fromRight ? left : right;
        pushOut(fromRight, input, row, output);
        // A row that is gone before the other side's next can come need not be found, nor wait to leave.
        boolean passes =
                !countsRows && end < otherComes && !layout.side(fromRight).outer();
        int match = arrivals.nullKeys[row] ? KeyLists.NO_ROW : other.lists().first(arrivals.probe, row);
        if (passes && match == KeyLists.NO_ROW) {
            return;
        }
        int slot = passes
                ? own.addHidden(end)
                : own.add(own.lists().keys().findOrAdd(arrivals.probe, row), end, input.ordinals()[row]);
        own.rows().put(slot, fromRight ? arrivals.right : arrivals.left, row);
        for (; match != KeyLists.NO_ROW; match = other.lists().next(match)) {
            join(fromRight ? match : slot, fromRight ? slot : match, input, row, output);
        }
    }

    /** Makes room for the step's rows first, so that the columns which the condition is bound to stay in use. */
    private void prepareResidual(int arriving) {
        if (residual != null) {
            left.reserve(arriving);
            right.reserve(arriving);
            residual.bind(left.rows().view().columns(), right.rows().view().columns());
        }
    }

    private void join(int leftSlot, int rightSlot, Input input, int row, KeyedOutput output) {
        try {
            if (residual != null && !residual.test(leftSlot, rightSlot)) {
                return;
            }
            left.markMatched(leftSlot);
            right.markMatched(rightSlot);
        } catch (RowException error) {
            output.fail(leftSlots.size(), error);
        }
        output.stamp(input.slice().times()[row], input.slice().causes()[row], input.ordinals()[row]);
        addResult(leftSlot, rightSlot, Math.min(left.end(leftSlot), right.end(rightSlot)));
    }

    /** Removes the oldest row of a full ROWS window, for the row that is arriving. */
    private void pushOut(boolean fromRight, Input input, int row, KeyedOutput output) {
        long window = layout.side(fromRight).rows();
        if (window >= 0 && (fromRight ? right : left).size() > window) {
            long time = input.slice().times()[row];
            if (retire(fromRight, time)) {
                output.stamp(time, input.slice().causes()[row], input.ordinals()[row]);
            }
        }
    }

    private void expireBefore(long now, Bounds bounds, KeyedOutput output) {
        long lastGone = now == Bounds.END ? now : Bounds.plus(now, -1);
        while (true) {
            boolean leftDue = left.expiries().hasDue(lastGone);
            boolean rightDue = right.expiries().hasDue(lastGone);
            if (!leftDue && !rightDue) {
                return;
            }
            boolean fromRight = !leftDue || (rightDue && right.expiries().precedes(left.expiries()));
            TimeQueue expiries = (fromRight ? right : left).expiries();
            long end = expiries.firstTime();
            long ordinal = expiries.firstOrder();
            if (end == Bounds.END) {
                long time = Bounds.plus(latest, layout.longestSpan());
                if (retire(fromRight, time)) {
                    output.stamp(time, bounds.firstReaching(end), AFTER_PAIRS + (AFTER_PAIRS >> 1) + ordinal);
                }
            } else if (retire(fromRight, end)) {
                output.stamp(end, bounds.firstReaching(end + 1), AFTER_PAIRS + ordinal);
            }
        }
    }

    /** Removes the first row of a side to expire. Returns whether that gave a result, which the caller must stamp. */
    private boolean retire(boolean fromRight, long time) {
        VisibleRows side = fromRight ? right : left;
        int slot = side.retireFirst();
        if (!layout.side(fromRight).outer() || side.matched(slot)) {
            return false;
        }
        addResult(fromRight ? KeyLists.NO_ROW : slot, fromRight ? slot : KeyLists.NO_ROW, time);
        return true;
    }

    private void addResult(int leftSlot, int rightSlot, long overlapEnd) {
        leftSlots.add(leftSlot);
        rightSlots.add(rightSlot);
        overlapEnds.add(overlapEnd);
    }

    private void emit(KeyedOutput output) {
        int count = leftSlots.size();
        output.add(left.rows()
                .view()
                .gather(leftSlots.buffer, count)
                .with(right.rows().view().gather(rightSlots.buffer, count).columns())
                .with(List.of(new WordColumn(overlapEnds.toArray()))));
        leftSlots.clear();
        rightSlots.clear();
        overlapEnds.clear();
        left.releaseRetired();
        right.releaseRetired();
    }

    @Override
    public long lastTimer() {
        return Math.max(lastTimer(left, false), lastTimer(right, true));
    }

    private long lastTimer(VisibleRows side, boolean isRight) {
        long end = side.expiries().latestTime();
        return layout.side(isRight).outer() && end != Bounds.END ? Bounds.plus(end, 1) : Bounds.NONE;
    }

    @Override
    public long bytes() {
        return left.bytes() + right.bytes();
    }

    @Override
    public Frozen freeze() {
        return Frozen.ofShared(latest).and(left.freeze(false)).and(right.freeze(true));
    }

    @Override
    public void restore(SavedState state) {
        latest = state.shared().readLong();
        state.forEachEntry((ordinal, input) -> (input.readBoolean() ? right : left).restore(ordinal, input));
    }
}
