package pumphouse.engine.window;

import com.carrotsearch.hppc.IntArrayList;
import java.util.List;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.KeyedOperator;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.KeyTable;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.state.TimeQueue;
import pumphouse.engine.state.Words;
import pumphouse.rows.Batch;
import pumphouse.rows.WordColumn;

/**
 * Aggregates each key over a window of its own, which opens with the key's first row: stagger and session windows.
 *
 * <p>A stagger window ends one {@code length} after its first row, and a session one {@code length} after its last. A
 * row at exactly the end opens a new window. The result is emitted once, when time reaches the end, even if no further
 * row arrives.
 *
 * <p>Each open window has one timer. A session's row does not move it: when it comes due early, it is set again.
 */
public final class KeyWindowOperator implements KeyedOperator {
    private static final int START = 0;
    private static final int END = 1;

    private final long length;
    private final boolean extendsWithRows;
    private final Groups groups;
    private final Words spans = new Words(2);
    private final TimeQueue timers = new TimeQueue();
    private final IntArrayList closed = new IntArrayList();
    private long latestEnd = Bounds.NONE;

    private KeyWindowOperator(Grouping grouping, long length, boolean extendsWithRows) {
        this.length = length;
        this.extendsWithRows = extendsWithRows;
        groups = new Groups(grouping, 0);
    }

    public static KeyWindowOperator stagger(Grouping grouping, long range) {
        return new KeyWindowOperator(grouping, range, false);
    }

    public static KeyWindowOperator session(Grouping grouping, long gap) {
        return new KeyWindowOperator(grouping, gap, true);
    }

    /** Finds each row's window first and aggregates afterwards, so closed windows keep their slots until the end. */
    @Override
    public void process(Input input, KeyedOutput output) {
        Slice slice = input.slice();
        Groups.Rows rows = groups.prepare(input);
        KeyTable keys = groups.keys();
        for (int row = 0; row < slice.size(); row++) {
            long time = slice.times()[row];
            closeThrough(time, slice.bounds(), output);
            int openBefore = keys.size();
            int slot = keys.findOrAdd(rows.probe(), row);
            rows.slots()[row] = slot;
            if (keys.size() > openBefore) {
                groups.setOrdinal(slot, input.ordinals()[row]);
                open(slot, time, Bounds.plus(time, length));
            } else if (extendsWithRows) {
                groups.setOrdinal(slot, input.ordinals()[row]);
                latestEnd = Bounds.plus(time, length);
                spans.set(slot, END, latestEnd);
            }
        }
        closeThrough(slice.bounds().last(), slice.bounds(), output);
        groups.accumulate(rows, 0, slice.size());
        emitClosed(output);
    }

    private void open(int slot, long start, long end) {
        spans.ensureCapacity(slot + 1);
        spans.set(slot, START, start);
        spans.set(slot, END, end);
        timers.add(end, groups.ordinal(slot), slot);
        latestEnd = Math.max(latestEnd, end);
    }

    private void closeThrough(long now, Bounds bounds, KeyedOutput output) {
        while (timers.hasDue(now)) {
            long timerOrdinal = timers.firstOrder();
            int slot = timers.removeFirst();
            long end = spans.get(slot, END);
            if (timerOrdinal == groups.ordinal(slot)) {
                groups.keys().unlink(slot);
                closed.add(slot);
                output.stamp(end, bounds.firstReaching(end), timerOrdinal);
            } else {
                timers.add(end, groups.ordinal(slot), slot);
            }
        }
    }

    private void emitClosed(KeyedOutput output) {
        Batch results = groups.results(closed.buffer, closed.size(), output);
        WordColumn starts = new WordColumn(closed.size());
        WordColumn ends = new WordColumn(closed.size());
        for (int row = 0; row < closed.size(); row++) {
            int slot = closed.get(row);
            starts.setWord(row, spans.get(slot, START));
            ends.setWord(row, spans.get(slot, END));
            groups.release(slot);
        }
        output.add(results.with(List.of(starts, ends)));
        closed.clear();
    }

    @Override
    public long lastTimer() {
        return timers.isEmpty() ? Bounds.NONE : latestEnd;
    }

    @Override
    public long bytes() {
        return groups.bytes() + spans.bytes() + timers.bytes();
    }

    @Override
    public Frozen freeze() {
        return groups.freeze(spans.freeze());
    }

    @Override
    public void restore(SavedState state) {
        state.forEachEntry((ordinal, input) -> {
            long start = input.readLong();
            long end = input.readLong();
            open(groups.restore(ordinal, input), start, end);
        });
    }
}
