package pumphouse.engine.aggregate;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.stream.IntStream;
import pumphouse.rows.Column;
import pumphouse.rows.RowException;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.Aggregate;

/** Conversions between stored numbers and the ones that aggregates compute with. */
public final class Numbers {
    private static final double[] POWERS_OF_TEN = IntStream.rangeClosed(0, SqlType.MAX_DECIMAL_PRECISION)
            .mapToDouble(exponent -> BigDecimal.TEN.pow(exponent).doubleValue())
            .toArray();

    private Numbers() {}

    /** The value of a stored number of any type. */
    public static double toDouble(SqlType type, long word) {
        return type.kind().isFloating() ? Double.longBitsToDouble(word) : (double) word / powerOfTen(type.scale());
    }

    static double powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    static void setFloating(Column results, int row, SqlType type, double value) {
        double rounded = type.kind() == TypeKind.REAL ? (float) value : value;
        if (!Double.isFinite(rounded)) {
            throw new RowException(RowException.Kind.OVERFLOW, "an aggregate is out of range for " + type);
        }
        ((WordColumn) results).setDouble(row, rounded);
    }

    /** Writes SUM or AVG from the exact sum of stored words. An integer mean is cut, and a DECIMAL one rounded. */
    static void setExact(Column results, int row, Aggregate aggregate, BigDecimal sum, long count) {
        RoundingMode rounding = aggregate.type().kind().isInteger() ? RoundingMode.DOWN : RoundingMode.HALF_UP;
        BigDecimal word =
                aggregate.kind() == Aggregate.Kind.AVG ? sum.divide(BigDecimal.valueOf(count), 0, rounding) : sum;
        if (word.toBigInteger().bitLength() >= Long.SIZE) {
            throw new RowException(
                    RowException.Kind.OVERFLOW,
                    "the sum %s is out of range for %s"
                            .formatted(
                                    word.movePointLeft(aggregate.type().scale()).toPlainString(), aggregate.type()));
        }
        ((WordColumn) results).setWord(row, word.longValue());
    }

    /** The number that a variance divides its sum of squares by. Where it is below 1, the variance is NULL. */
    static long degreesOfFreedom(Aggregate.Kind kind, long count) {
        return kind == Aggregate.Kind.VAR_SAMP || kind == Aggregate.Kind.STDDEV_SAMP ? count - 1 : count;
    }

    /** Writes a variance, or its root where {@code kind} is a standard deviation. */
    static void setSpread(Column results, int row, Aggregate.Kind kind, double variance) {
        boolean root = kind == Aggregate.Kind.STDDEV_POP || kind == Aggregate.Kind.STDDEV_SAMP;
        setFloating(results, row, SqlType.DOUBLE, root ? Math.sqrt(variance) : variance);
    }
}
