package pumphouse.engine.sliding;

import java.util.ArrayList;
import java.util.List;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.KeyedOperator;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.KeyTable;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.state.SlotState;
import pumphouse.engine.state.TimeQueue;
import pumphouse.engine.state.Words;
import pumphouse.rows.Column;
import pumphouse.rows.Schema;
import pumphouse.sql.plan.Frame;
import pumphouse.sql.plan.SlidingFunction;

/**
 * Computes the sliding functions that share a PARTITION BY, and appends their values to each row.
 *
 * <p>Each row's key is looked up once. Each frame then says how many of the key's rows it holds at that row, and each
 * function runs over the whole batch in a loop of its own. Rows of equal time are taken in order, so a frame never
 * holds a later one.
 *
 * <p>Where every frame is a RANGE, a key is forgotten once its last row has left them all.
 */
public final class OverOperator implements KeyedOperator {
    private final List<Integer> keyColumns;
    private final KeyTable keys;
    private final List<SlidingFunction> functions;
    private final FrameSizes frames;
    private final List<Slider> sliders = new ArrayList<>();
    private final SlotState state;

    /** How long a key's rows matter, or {@link Bounds#END} for ever. */
    private final long memory;

    private final Words lastSeen = new Words(1);
    private final TimeQueue expiries = new TimeQueue();

    public OverOperator(Schema input, List<Integer> keyColumns, List<SlidingFunction> functions) {
        this.keyColumns = keyColumns;
        this.functions = functions;
        keys = new KeyTable(input.select(keyColumns), 0);
        frames = new FrameSizes(functions.stream().map(SlidingFunction::frame).toList());
        functions.forEach(function -> sliders.add(Slider.of(function, input)));
        List<SlotState> parts = new ArrayList<>(List.of(lastSeen, frames.state()));
        sliders.forEach(slider -> parts.add(slider.state()));
        state = SlotState.all(parts);
        memory = functions.stream()
                .map(SlidingFunction::frame)
                .mapToLong(frame -> frame.unit() == Frame.Unit.RANGE ? frame.preceding() : Bounds.END)
                .max()
                .orElse(0);
    }

    @Override
    public void process(Input input, KeyedOutput output) {
        Slice slice = input.slice();
        int[] slots = findSlots(slice);
        frames.advance(slots, slice.times());
        List<Column> results = new ArrayList<>();
        for (int index = 0; index < sliders.size(); index++) {
            int[] frameSizes = frames.of(functions.get(index).frame());
            results.add(sliders.get(index).slide(slice, slots, frameSizes, output));
        }
        output.stampLike(input);
        output.add(slice.rows().with(results));
        forgetExpiredKeys(slice.bounds().last());
    }

    private int[] findSlots(Slice slice) {
        KeyTable.Probe probe = keys.probe(slice.rows().select(keyColumns));
        int[] slots = new int[slice.size()];
        for (int row = 0; row < slots.length; row++) {
            int known = keys.size();
            int slot = keys.findOrAdd(probe, row);
            if (keys.size() > known) {
                state.ensureCapacity(slot + 1);
                scheduleExpiry(slot, slice.times()[row]);
            }
            lastSeen.set(slot, 0, slice.times()[row]);
            slots[row] = slot;
        }
        return slots;
    }

    private void scheduleExpiry(int slot, long seen) {
        if (memory != Bounds.END) {
            expiries.add(Bounds.plus(seen, memory + 1), 0, slot);
        }
    }

    /** A key that has had rows since its expiry was set just gets a new one, so rows never touch the queue. */
    private void forgetExpiredKeys(long now) {
        while (expiries.hasDue(now)) {
            int slot = expiries.removeFirst();
            long seen = lastSeen.get(slot, 0);
            if (Bounds.plus(seen, memory + 1) <= now) {
                state.clear(slot);
                keys.remove(slot);
            } else {
                scheduleExpiry(slot, seen);
            }
        }
    }

    @Override
    public long bytes() {
        return keys.bytes() + state.bytes() + expiries.bytes();
    }

    @Override
    public Frozen freeze() {
        return keys.freeze().entries(state.freeze());
    }

    @Override
    public void restore(SavedState saved) {
        saved.forEachEntry((order, input) -> {
            int slot = keys.restoreKey(input);
            state.ensureCapacity(slot + 1);
            state.restore(slot, input);
            scheduleExpiry(slot, lastSeen.get(slot, 0));
        });
    }
}
