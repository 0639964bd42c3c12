package pumphouse.engine.aggregate;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import pumphouse.rows.Column;
import pumphouse.rows.SqlType;

/**
 * APPROX_PERCENTILE: the least value that has at least the given fraction of the values at or below it.
 *
 * <p>Values are counted by their first four significant digits, which bounds the state. So the answer is within 0.05%,
 * and exact for values that have no more digits than that.
 */
final class Percentile extends Tally {
    private static final MathContext FOUR_DIGITS = new MathContext(4);

    private final BigDecimal fraction;
    private final SqlType argument;

    /** For each slot, its counts again, in the order of their values. They are not saved. */
    private final Map<Integer, Sorted> sorted = new HashMap<>();

    private static final class Sorted {
        final SortedMap<Double, Long> counts = new TreeMap<>();
        long total;
    }

    Percentile(double fraction, SqlType argument) {
        super(false);
        this.fraction = BigDecimal.valueOf(fraction);
        this.argument = argument;
    }

    @Override
    long keyOf(long word) {
        double value = Numbers.toDouble(argument, word);
        return Double.doubleToRawLongBits(new BigDecimal(value, FOUR_DIGITS).doubleValue());
    }

    @Override
    void counted(int slot, long key, long difference, long count) {
        Sorted values = sorted.computeIfAbsent(slot, first -> new Sorted());
        values.total += difference;
        values.counts.compute(Double.longBitsToDouble(key), (value, before) -> count == 0 ? null : count);
    }

    @Override
    public void clear(int slot) {
        super.clear(slot);
        sorted.remove(slot);
    }

    /** A node of a tree, with its key and count, takes about twice what its entry in the table does. */
    @Override
    public long bytes() {
        return super.bytes() + 2 * counts.bytes();
    }

    @Override
    public void result(int slot, Column results, int row) {
        results.setNull(row);
        Sorted values = sorted.get(slot);
        if (values == null) {
            return;
        }
        long rank = fraction.multiply(BigDecimal.valueOf(values.total))
                .setScale(0, RoundingMode.CEILING)
                .longValue();
        for (Map.Entry<Double, Long> entry : values.counts.entrySet()) {
            rank -= entry.getValue();
            if (rank <= 0) {
                Numbers.setFloating(results, row, SqlType.DOUBLE, entry.getKey());
                return;
            }
        }
    }
}
