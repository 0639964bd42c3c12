package pumphouse.engine.aggregate;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.rows.Column;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.Aggregate;

/** COUNT, SUM, AVG and the variances of DISTINCT values. Sums are exact, so a value can leave them without a trace. */
final class DistinctAccumulator extends Tally {
    private final Aggregate aggregate;
    private final SqlType argument;
    private final boolean floating;
    private final Map<Integer, Sums> sums = new HashMap<>();

    @SuppressWarnings("unused") // See ValueCounts.prefetch.
    private long prefetched;

    /** Values that recur are in the cache, and fetching them ahead is wasted. */
    private boolean manyAreNew;

    /** Of stored words, so that a DECIMAL's have no point. */
    private record Sums(BigDecimal values, BigDecimal squares) {
        Sums plus(Sums other) {
            return new Sums(values.add(other.values), squares.add(other.squares));
        }
    }

    DistinctAccumulator(Aggregate aggregate, SqlType argument) {
        super(argument.kind().isObject());
        this.aggregate = aggregate;
        floating = argument.kind().isFloating();
        this.argument = argument;
    }

    @Override
    long keyOf(long word) {
        return floating ? Double.doubleToRawLongBits(Double.longBitsToDouble(word) + 0.0) : word;
    }

    @Override
    void counted(int slot, long word, long difference, long count) {
        if (aggregate.kind() != Aggregate.Kind.COUNT && (count == 0 || count == difference)) {
            BigDecimal value = floating ? new BigDecimal(Double.longBitsToDouble(word)) : BigDecimal.valueOf(word);
            BigDecimal signed = count == 0 ? value.negate() : value;
            sums.merge(slot, new Sums(signed, signed.multiply(value)), Sums::plus);
        }
    }

    /**
     * Counts of words have loops of their own, for the reason that {@link Count#addAll} gives. What is added this way is
     * never taken out, so a value that recurs is not counted again.
     */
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
        if (aggregate.kind() != Aggregate.Kind.COUNT
                || previous != null
                || floating
                || !(values instanceof WordColumn column)) {
            super.addEach(slots, values, times, from, to, previous, results, output);
            return;
        }
        int[] unknown = new int[to - from + 1];
        int count = 0;
        for (int row = from; row < to; row++) {
            unknown[count] = row;
            count += column.isNull(row) ? 0 : 1;
        }
        prefetched = manyAreNew ? counts.prefetch(slots, column.values(), unknown, count) : 0;
        int absent = counts.keepAbsent(slots, column.values(), unknown, count);
        manyAreNew = absent > (to - from) / 16;
        unknown[absent] = to;
        long[] sizes = ((WordColumn) results).values();
        for (int row = from, next = 0; row < to; row++) {
            if (row == unknown[next]) {
                counts.add(slots[row], column.values()[row], null, 1);
                next++;
            }
            sizes[row] = counts.size(slots[row]);
        }
        Arrays.fill(((WordColumn) results).nulls(), from, to, false);
    }

    @Override
    public void clear(int slot) {
        super.clear(slot);
        sums.remove(slot);
    }

    @Override
    public void result(int slot, Column results, int row) {
        int count = counts.size(slot);
        Aggregate.Kind kind = aggregate.kind();
        if (kind == Aggregate.Kind.COUNT) {
            ((WordColumn) results).setWord(row, count);
            return;
        }
        long freedom = Numbers.degreesOfFreedom(kind, count);
        Sums sum = sums.get(slot);
        if (sum == null || freedom < 1) {
            results.setNull(row);
        } else if (kind != Aggregate.Kind.SUM && kind != Aggregate.Kind.AVG) {
            BigDecimal spread = sum.squares.multiply(BigDecimal.valueOf(count)).subtract(sum.values.pow(2));
            Numbers.setSpread(
                    results, row, kind, quotient(spread.movePointLeft(2 * argument.scale()), count * freedom));
        } else if (floating) {
            Numbers.setFloating(
                    results, row, aggregate.type(), quotient(sum.values, kind == Aggregate.Kind.AVG ? count : 1));
        } else {
            Numbers.setExact(results, row, aggregate, sum.values, count);
        }
    }

    private static double quotient(BigDecimal dividend, long divisor) {
        return dividend.divide(BigDecimal.valueOf(divisor), MathContext.DECIMAL128)
                .doubleValue();
    }
}
