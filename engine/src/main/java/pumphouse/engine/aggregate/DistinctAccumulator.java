package pumphouse.engine.aggregate;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import pumphouse.rows.Column;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.Aggregate;

/** COUNT, SUM, AVG and the variances of DISTINCT values. Sums are exact, so a value can leave them without a trace. */
final class DistinctAccumulator extends Tally {
    private final Aggregate aggregate;
    private final SqlType argument;
    private final Map<Integer, Sums> sums = new HashMap<>();

    /** Of stored words, so that a DECIMAL's have no point. */
    private record Sums(BigDecimal values, BigDecimal squares) {
        Sums plus(Sums other) {
            return new Sums(values.add(other.values), squares.add(other.squares));
        }
    }

    DistinctAccumulator(Aggregate aggregate, SqlType argument) {
        this.aggregate = aggregate;
        this.argument = argument;
    }

    @Override
    Object keyOf(Column values, int row) {
        if (argument.kind().isFloating()) {
            return Double.doubleToRawLongBits(((WordColumn) values).getDouble(row) + 0.0);
        }
        Object value = requireNonNull(values.get(row));
        return value instanceof byte[] bytes ? new String(bytes, StandardCharsets.ISO_8859_1) : value;
    }

    @Override
    Map<Object, Long> newCounts() {
        return new HashMap<>();
    }

    @Override
    void keyChanged(int slot, Object key, int sign) {
        if (aggregate.kind() != Aggregate.Kind.COUNT) {
            long word = (Long) key;
            BigDecimal value = argument.kind().isFloating()
                    ? new BigDecimal(Double.longBitsToDouble(word))
                    : BigDecimal.valueOf(word);
            BigDecimal signed = sign < 0 ? value.negate() : value;
            sums.merge(slot, new Sums(signed, signed.multiply(value)), Sums::plus);
        }
    }

    @Override
    public void clear(int slot) {
        super.clear(slot);
        sums.remove(slot);
    }

    @Override
    public void result(int slot, Column results, int row) {
        int count = counts(slot).size();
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
        } else if (argument.kind().isFloating()) {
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
