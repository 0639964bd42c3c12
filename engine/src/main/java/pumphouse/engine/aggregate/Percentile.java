package pumphouse.engine.aggregate;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Map;
import java.util.TreeMap;
import pumphouse.rows.Column;
import pumphouse.rows.SqlType;
import pumphouse.rows.ValueOrder;
import pumphouse.rows.WordColumn;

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

    Percentile(double fraction, SqlType argument) {
        this.fraction = BigDecimal.valueOf(fraction);
        this.argument = argument;
    }

    @Override
    Object keyOf(Column values, int row) {
        double value = Numbers.toDouble(argument, ((WordColumn) values).values()[row]);
        return Double.doubleToRawLongBits(new BigDecimal(value, FOUR_DIGITS).doubleValue());
    }

    @Override
    Map<Object, Long> newCounts() {
        return new TreeMap<>((left, right) -> ValueOrder.compareWords(true, (Long) left, (Long) right));
    }

    @Override
    public void result(int slot, Column results, int row) {
        long rank = fraction.multiply(BigDecimal.valueOf(total(slot)))
                .setScale(0, RoundingMode.CEILING)
                .longValue();
        results.setNull(row);
        for (Map.Entry<Object, Long> entry : counts(slot).entrySet()) {
            rank -= entry.getValue();
            if (rank <= 0) {
                Numbers.setFloating(results, row, SqlType.DOUBLE, Double.longBitsToDouble((Long) entry.getKey()));
                return;
            }
        }
    }
}
