package pumphouse.engine.aggregate;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.rows.Column;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.Aggregate;

/** SUM and AVG of integers and decimals. The sum has 128 bits, so only a result can overflow, never a step to it. */
final class ExactSum extends Accumulator implements Accumulator.Invertible {
    private static final int COUNT = 0;
    private static final int LOW = 1;

    /** How many times 2^64 to add to {@link #LOW}, which is signed. */
    private static final int WRAPS = 2;

    private static final int WIDTH = 3;

    private final Aggregate aggregate;
    private final boolean mean;
    private final boolean integer;

    ExactSum(Aggregate aggregate) {
        super(WIDTH);
        this.aggregate = aggregate;
        mean = aggregate.kind() == Aggregate.Kind.AVG;
        integer = aggregate.type().kind().isInteger();
    }

    @Override
    public void add(int slot, Column values, int row, long time) {
        WordColumn column = (WordColumn) values;
        if (!column.nulls()[row]) {
            beforeWrite(slot);
            words[slot * WIDTH + COUNT]++;
            addWord(slot * WIDTH, column.values()[row]);
        }
    }

    /** A copy of the inherited loop, for the reason that {@link Count#addAll} gives. */
    @Override
    public void addAll(int[] slots, Column values, long[] times, int from, int to) {
        for (int row = from; row < to; row++) {
            add(slots[row], values, row, 0);
        }
    }

    @Override
    public void remove(int slot, Column values, int row) {
        WordColumn column = (WordColumn) values;
        if (!column.nulls()[row]) {
            beforeWrite(slot);
            int at = slot * WIDTH;
            long value = column.values()[row];
            long before = words[at + LOW];
            long after = before - value;
            words[at + COUNT]--;
            words[at + LOW] = after;
            if (((before ^ value) & (before ^ after)) < 0) {
                words[at + WRAPS] -= Long.signum(value);
            }
        }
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
                resultOrFail(slots[row], previous, row, output);
            }
            add(slots[row], values, row, 0);
            resultOrFail(slots[row], results, row, output);
        }
    }

    @Override
    public void merge(int slot, Accumulator later, int laterSlot) {
        beforeWrite(slot);
        words[slot * WIDTH + COUNT] += later.get(laterSlot, COUNT);
        words[slot * WIDTH + WRAPS] += later.get(laterSlot, WRAPS);
        addWord(slot * WIDTH, later.get(laterSlot, LOW));
    }

    @Override
    public void result(int slot, Column results, int row) {
        long count = words[slot * WIDTH + COUNT];
        long low = words[slot * WIDTH + LOW];
        long wraps = words[slot * WIDTH + WRAPS];
        if (count == 0) {
            results.setNull(row);
        } else if (wraps != 0) {
            BigInteger sum = BigInteger.valueOf(wraps).shiftLeft(Long.SIZE).add(BigInteger.valueOf(low));
            Numbers.setExact(results, row, aggregate, new BigDecimal(sum), count);
        } else if (!mean) {
            ((WordColumn) results).setWord(row, low);
        } else {
            boolean roundsAway = !integer && Math.abs(low % count) * 2 >= count;
            ((WordColumn) results).setWord(row, low / count + (roundsAway ? Long.signum(low) : 0));
        }
    }

    private void addWord(int at, long value) {
        long before = words[at + LOW];
        long after = before + value;
        words[at + LOW] = after;
        if (((before ^ after) & (value ^ after)) < 0) {
            words[at + WRAPS] += Long.signum(value);
        }
    }
}
