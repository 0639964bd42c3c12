package pumphouse.engine.window;

import com.carrotsearch.hppc.IntArrayList;
import java.util.List;
import pumphouse.engine.operator.KeyedOperator;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;
import pumphouse.rows.Schema;

/** SELECT DISTINCT: emits, at once, each row whose key is new in its window. The keys are forgotten with the window. */
public final class DistinctOperator implements KeyedOperator {
    private final Grouping grouping;
    private final WindowCutter cutter;
    private Groups seen;

    public DistinctOperator(Schema schema, List<Integer> keys, WindowCutter cutter) {
        this.grouping = new Grouping(schema, keys, List.of());
        this.cutter = cutter;
        seen = new Groups(grouping, 0);
    }

    @Override
    public void process(Input input, KeyedOutput output) {
        Slice slice = input.slice();
        Groups.Rows rows = seen.prepare(input);
        IntArrayList firsts = new IntArrayList();
        cutter.cut(slice, new WindowCutter.Listener() {
            @Override
            public void add(int from, int to) {
                seen.add(rows, from, to);
                for (int row = from; row < to; row++) {
                    if (seen.ordinal(rows.slots()[row]) == input.ordinals()[row]) {
                        firsts.add(row);
                        output.stamp(slice.times()[row], slice.causes()[row], input.ordinals()[row]);
                    }
                }
            }

            @Override
            public void close(long rowtime, int cause) {
                seen = new Groups(grouping, seen.keys().size());
            }
        });
        output.add(slice.rows().gather(firsts.buffer, firsts.size()));
    }

    @Override
    public long bytes() {
        return seen.bytes();
    }

    @Override
    public Frozen freeze() {
        return cutter.freeze().and(seen.freeze((slot, output) -> {}));
    }

    @Override
    public void restore(SavedState state) {
        cutter.restore(state);
        state.forEachEntry(seen::restore);
    }
}
