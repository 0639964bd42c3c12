package pumphouse.engine.aggregate;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.state.SlotWriter;
import pumphouse.engine.state.StateInput;
import pumphouse.rows.Column;

/**
 * The aggregates that count how often each value occurs. Their results do not depend on the order of the values, and
 * any value can be taken out again.
 */
abstract class Tally extends Accumulator implements Accumulator.Invertible {
    private final List<@Nullable Map<Object, Long>> counts = new ArrayList<>();

    /** The one word is the number of values, repeats included. */
    Tally() {
        super(1);
    }

    /** What a value that is not NULL is counted as: an object that {@link StateOutput#writeValue} can write. */
    abstract Object keyOf(Column values, int row);

    abstract Map<Object, Long> newCounts();

    /** Tells that a key has appeared in a slot ({@code sign} is 1) or has gone from it (-1). */
    void keyChanged(int slot, Object key, int sign) {}

    final Map<Object, Long> counts(int slot) {
        Map<Object, Long> existing = counts.get(slot);
        return existing == null ? Map.of() : existing;
    }

    final long total(int slot) {
        return words[slot];
    }

    @Override
    public final void add(int slot, Column values, int row, long time) {
        if (!values.isNull(row)) {
            change(slot, keyOf(values, row), 1);
        }
    }

    @Override
    public final void remove(int slot, Column values, int row) {
        if (!values.isNull(row)) {
            change(slot, keyOf(values, row), -1);
        }
    }

    @Override
    public final void merge(int slot, Accumulator later, int laterSlot) {
        ((Tally) later).counts(laterSlot).forEach((key, count) -> change(slot, key, count));
    }

    private void change(int slot, Object key, long difference) {
        Map<Object, Long> slotCounts = counts.get(slot);
        if (slotCounts == null) {
            slotCounts = newCounts();
            counts.set(slot, slotCounts);
        }
        words[slot] += difference;
        long count = slotCounts.merge(key, difference, Long::sum);
        if (count == 0) {
            slotCounts.remove(key);
            keyChanged(slot, key, -1);
        } else if (count == difference) {
            keyChanged(slot, key, 1);
        }
    }

    @Override
    public void ensureCapacity(int slots) {
        super.ensureCapacity(slots);
        while (counts.size() < slots) {
            counts.add(null);
        }
    }

    @Override
    public void clear(int slot) {
        super.clear(slot);
        counts.set(slot, null);
    }

    @Override
    public final void move(int from, int to) {
        merge(to, this, from);
        clear(from);
    }

    @Override
    public final SlotWriter freeze() {
        List<Map<Object, Long>> frozen = IntStream.range(0, counts.size())
                .<Map<Object, Long>>mapToObj(slot -> new LinkedHashMap<>(counts(slot)))
                .toList();
        return (slot, output) -> {
            output.writeLong(frozen.get(slot).size());
            frozen.get(slot).forEach((key, count) -> {
                output.writeValue(key);
                output.writeLong(count);
            });
        };
    }

    @Override
    public final void restore(int slot, StateInput input) {
        for (int left = input.readInt(); left > 0; left--) {
            change(slot, requireNonNull(input.readValue()), input.readLong());
        }
    }
}
