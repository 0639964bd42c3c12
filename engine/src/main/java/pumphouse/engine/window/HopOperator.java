package pumphouse.engine.window;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.KeyedOperator;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.WordColumn;

/**
 * Aggregates each key over windows of one length that start at regular times, and so may overlap.
 *
 * <p>A row is added once, to a <em>pane</em>: a stretch of time that no window starts or ends within. A window's result
 * is the merge of its panes, in first-seen order. Windows without rows are skipped, however many.
 */
public final class HopOperator implements KeyedOperator {
    private final Grouping grouping;
    private final long range;
    private final long every;
    private final long paneLength;
    private final Groups template;
    private final Deque<Pane> panes = new ArrayDeque<>();

    /** Every window that ends at or before this time has been emitted. */
    private long closedThrough = Bounds.NONE;

    private record Pane(long start, Groups groups) {}

    public HopOperator(Grouping grouping, long range, long every) {
        this.grouping = grouping;
        this.range = range;
        this.every = every;
        paneLength = BigInteger.valueOf(range).gcd(BigInteger.valueOf(every)).longValueExact();
        template = new Groups(grouping, 0);
    }

    @Override
    public void process(Input input, KeyedOutput output) {
        Slice slice = input.slice();
        Groups.Rows rows = template.prepare(input);
        for (int row = 0; row < slice.size(); ) {
            long time = slice.times()[row];
            closeThrough(time, slice.bounds(), output);
            long start = time - Math.floorMod(time, paneLength);
            int end = slice.firstRowReaching(Bounds.plus(start, paneLength), row + 1);
            // Where windows are further apart than they are long, a row between two belongs to neither.
            if (Math.floorMod(time, every) < range) {
                paneAt(start).add(rows, row, end);
            }
            row = end;
        }
        closeThrough(slice.bounds().last(), slice.bounds(), output);
    }

    private Groups paneAt(long start) {
        if (panes.isEmpty() || panes.getLast().start() != start) {
            panes.addLast(new Pane(start, new Groups(grouping, 0)));
        }
        return panes.getLast().groups();
    }

    private void closeThrough(long now, Bounds bounds, KeyedOutput output) {
        while (!panes.isEmpty()) {
            long after = Math.max(closedThrough, panes.getFirst().start());
            long end = Bounds.plus(after, every - Math.floorMod(after - range, every));
            if (end > now) {
                break;
            }
            emit(end - range, end, bounds.firstReaching(end), output);
            closedThrough = end;
            while (!panes.isEmpty() && (end == Bounds.END || panes.getFirst().start() < end - range + every)) {
                panes.removeFirst();
            }
        }
        closedThrough = Math.max(closedThrough, now);
    }

    /** Every pane held lies in this window: older ones were dropped, and a newer one would have closed it. */
    private void emit(long start, long end, int cause, KeyedOutput output) {
        Groups window = new Groups(grouping, panes.getFirst().groups().keys().size());
        panes.forEach(pane -> window.merge(pane.groups()));
        Batch results = window.closeAll(end, cause, output);
        output.add(results.with(List.of(repeated(start, results.size()), repeated(end, results.size()))));
    }

    private static Column repeated(long time, int count) {
        WordColumn column = new WordColumn(count);
        Arrays.fill(column.values(), time);
        return column;
    }

    @Override
    public long lastTimer() {
        if (panes.isEmpty()) {
            return Bounds.NONE;
        }
        long start = panes.getLast().start();
        return Bounds.plus(start - Math.floorMod(start, every), range);
    }

    @Override
    public long bytes() {
        return panes.stream().mapToLong(pane -> pane.groups().bytes()).sum();
    }

    @Override
    public Frozen freeze() {
        List<Frozen> frozenPanes = panes.stream()
                .map(pane -> pane.groups().freeze((slot, output) -> output.writeLong(pane.start())))
                .toList();
        return Frozen.ofShared(closedThrough).and(sink -> frozenPanes.forEach(pane -> pane.write(sink)));
    }

    @Override
    public void restore(SavedState state) {
        closedThrough = state.shared().readLong();
        // Partitions on different machines number their rows apart, so ordinals do not put the panes in order.
        SortedMap<Long, Groups> byStart = new TreeMap<>();
        state.forEachEntry(
                (ordinal, input) -> byStart.computeIfAbsent(input.readLong(), start -> new Groups(grouping, 0))
                        .restore(ordinal, input));
        byStart.forEach((start, groups) -> panes.addLast(new Pane(start, groups)));
    }
}
