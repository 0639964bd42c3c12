package pumphouse.engine.window;

import pumphouse.engine.operator.KeyedOperator;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;
import pumphouse.rows.Batch;

/**
 * GROUP BY: aggregates each key over consecutive windows.
 *
 * <p>A window's groups are emitted together, in first-seen order, when time or a monotonic key moves past it. Each
 * window starts a new table, sized by the last, so nothing is kept of keys that have gone.
 */
public final class TumbleOperator implements KeyedOperator {
    private final Grouping grouping;
    private final WindowCutter cutter;
    private final boolean emitsForNoRows;
    private final Closing closing;
    private Groups groups;

    /** The size of the last window, until a row opens the next. So the two tables are never in memory together. */
    private int expectedKeys;

    /** Stamps the groups of a window that has ended, and returns their rows. */
    @FunctionalInterface
    interface Closing {
        Batch close(Groups groups, long time, int cause, KeyedOutput output);
    }

    /** {@code emitsForNoRows} is for a finite relation with no keys, whose COUNT is 0 rather than absent. */
    public TumbleOperator(Grouping grouping, WindowCutter cutter, boolean emitsForNoRows) {
        this(grouping, cutter, emitsForNoRows, Groups::closeAll);
    }

    TumbleOperator(Grouping grouping, WindowCutter cutter, boolean emitsForNoRows, Closing closing) {
        this.closing = closing;
        this.grouping = grouping;
        this.cutter = cutter;
        this.emitsForNoRows = emitsForNoRows;
        groups = new Groups(grouping, 0);
    }

    @Override
    public void process(Input input, KeyedOutput output) {
        if (emitsForNoRows && input.slice().size() == 0) {
            groups.openEmptyGroup();
            output.add(groups.closeAll(0, 0, output));
            return;
        }
        Groups.Rows rows = groups.prepare(input);
        cutter.cut(input.slice(), new WindowCutter.Listener() {
            @Override
            public void add(int from, int to) {
                if (expectedKeys > 0) {
                    groups = new Groups(grouping, expectedKeys);
                    expectedKeys = 0;
                }
                groups.add(rows, from, to);
            }

            @Override
            public void close(long rowtime, int cause) {
                output.add(closing.close(groups, rowtime, cause, output));
                expectedKeys = groups.keys().size();
                groups = new Groups(grouping, 0);
            }
        });
    }

    @Override
    public long lastTimer() {
        return cutter.lastTimer();
    }

    @Override
    public long bytes() {
        return groups.bytes();
    }

    @Override
    public Frozen freeze() {
        return cutter.freeze().and(groups.freeze((slot, output) -> {}));
    }

    @Override
    public void restore(SavedState state) {
        cutter.restore(state);
        state.forEachEntry(groups::restore);
    }
}
