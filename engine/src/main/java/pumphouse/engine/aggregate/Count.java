package pumphouse.engine.aggregate;

import org.jspecify.annotations.Nullable;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.rows.Column;
import pumphouse.rows.WordColumn;

/** COUNT. */
final class Count extends Accumulator implements Accumulator.Invertible {
    Count() {
        super(1);
    }

    @Override
    public void add(int slot, Column values, int row, long time) {
        beforeWrite(slot);
        words[slot] += values.isNull(row) ? 0 : 1;
    }

    /** The same loop as the inherited one, but a copy of its own lets the JIT compiler inline {@link #add}. */
    @Override
    public void addAll(int[] slots, Column values, long[] times, int from, int to) {
        for (int row = from; row < to; row++) {
            add(slots[row], values, row, 0);
        }
    }

    @Override
    public void remove(int slot, Column values, int row) {
        beforeWrite(slot);
        words[slot] -= values.isNull(row) ? 0 : 1;
    }

    /** A copy of the inherited loop, for the reason that {@link Count#addAll} gives. */
    @Override
    public void addEach(
            int[] slots,
            Column values,
            long[] times,
            int from,
            int to,
            @Nullable Column previous,
            Column results,
            KeyedOutput output) {
        for (int row = from; row < to; row++) {
            if (previous != null) {
                result(slots[row], previous, row);
            }
            add(slots[row], values, row, 0);
            result(slots[row], results, row);
        }
    }

    @Override
    public void merge(int slot, Accumulator later, int laterSlot) {
        beforeWrite(slot);
        words[slot] += later.get(laterSlot, 0);
    }

    @Override
    public void result(int slot, Column results, int row) {
        ((WordColumn) results).setWord(row, words[slot]);
    }
}
