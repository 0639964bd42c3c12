package pumphouse.engine.window;

import java.util.ArrayList;
import java.util.List;
import pumphouse.engine.operator.Operator;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;
import pumphouse.rows.Batch;

/** ORDER BY within a tumbling window: holds its rows, and emits them sorted at its end, with that end as ROWTIME.
 * With a LIMIT, it drops the rows that can no longer be within it. */
public final class GroupSortOperator implements Operator {
    private final WindowCutter cutter;
    private final RowSorter sorter;
    private final RowBuffer held;
    private int keptLast;

    public GroupSortOperator(WindowCutter cutter, RowSorter sorter) {
        this.cutter = cutter;
        this.sorter = sorter;
        held = new RowBuffer(sorter.schema());
    }

    @Override
    public Slice process(List<Slice> inputs) {
        Slice input = inputs.get(0);
        List<Slice> windows = new ArrayList<>();
        cutter.cut(input, new WindowCutter.Listener() {
            @Override
            public void add(int from, int to) {
                held.add(input.rows(), from, to);
                if (held.size() >= sorter.crowd(keptLast)) {
                    Batch kept = takeSorted();
                    held.add(kept, 0, kept.size());
                    keptLast = kept.size();
                }
            }

            @Override
            public void close(long rowtime, int cause) {
                keptLast = 0;
                windows.add(Slice.at(takeSorted(), rowtime, cause, input.bounds()));
            }
        });
        return Slice.concat(sorter.schema(), windows, input.bounds());
    }

    private Batch takeSorted() {
        Batch rows = held.take();
        int[] order = sorter.sort(rows, 0, rows.size());
        return rows.gather(order, order.length);
    }

    @Override
    public long lastTimer() {
        return cutter.lastTimer();
    }

    @Override
    public long bytes() {
        return held.bytes();
    }

    @Override
    public Frozen freeze() {
        return cutter.freeze().and(held.freeze());
    }

    @Override
    public void restore(SavedState state) {
        cutter.restore(state);
        held.restore(state);
    }
}
