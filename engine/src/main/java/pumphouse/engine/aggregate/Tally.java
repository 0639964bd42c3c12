package pumphouse.engine.aggregate;

import static java.util.Objects.requireNonNull;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.state.SlotWriter;
import pumphouse.engine.state.StateInput;
import pumphouse.rows.Column;
import pumphouse.rows.WordColumn;

/**
 * The aggregates that count how often each value occurs. Their results do not depend on the order of the values, and
 * any value can be taken out again.
 */
abstract class Tally extends Accumulator implements Accumulator.Invertible {
    final ValueCounts counts;

    Tally(boolean holdsObjects) {
        super(0);
        counts = new ValueCounts(holdsObjects);
    }

    /** What a stored word is counted as. */
    abstract long keyOf(long word);

    /** Tells that the count of a word in a slot has changed by {@code difference}, to {@code count}. */
    abstract void counted(int slot, long key, long difference, long count);

    @Override
    public final void add(int slot, Column values, int row, long time) {
        change(slot, values, row, 1);
    }

    @Override
    public final void remove(int slot, Column values, int row) {
        change(slot, values, row, -1);
    }

    @Override
    public final void merge(int slot, Accumulator later, int laterSlot) {
        ValueCounts other = ((Tally) later).counts;
        for (int entry = other.first(laterSlot); entry != ValueCounts.NO_ENTRY; entry = other.next(entry)) {
            change(slot, other.word(entry), other.object(entry), other.count(entry));
        }
    }

    private void change(int slot, Column values, int row, int difference) {
        if (values.isNull(row)) {
            return;
        }
        if (values instanceof WordColumn column) {
            change(slot, keyOf(column.values()[row]), null, difference);
        } else {
            Object value = requireNonNull(values.get(row));
            Object key = value instanceof byte[] bytes ? new String(bytes, StandardCharsets.ISO_8859_1) : value;
            change(slot, key.hashCode(), key, difference);
        }
    }

    private void change(int slot, long key, @Nullable Object object, long difference) {

        counted(slot, key, difference, counts.add(slot, key, object, difference));
    }

    @Override
    public void ensureCapacity(int slots) {
        super.ensureCapacity(slots);
        counts.ensureCapacity(slots);
    }

    @Override
    public void clear(int slot) {
        super.clear(slot);
        counts.clear(slot);
    }

    @Override
    public final void move(int from, int to) {
        merge(to, this, from);
        clear(from);
    }

    @Override
    public long bytes() {
        return super.bytes() + counts.bytes();
    }

    @Override
    public final SlotWriter freeze() {
        return counts.freeze();
    }

    @Override
    public final void restore(int slot, StateInput input) {
        for (int left = input.readInt(); left > 0; left--) {
            Object key = requireNonNull(input.readValue());
            if (key instanceof Long word) {
                change(slot, word.longValue(), null, input.readLong());
            } else {
                change(slot, key.hashCode(), key, input.readLong());
            }
        }
    }
}
