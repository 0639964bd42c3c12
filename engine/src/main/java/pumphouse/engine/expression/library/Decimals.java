package pumphouse.engine.expression.library;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.stream.LongStream;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;

/** Moves the point of exact numbers, which are stored as their digits. */
public final class Decimals {
    /** Says that a word cannot hold the answer. It may also be the answer, which the slow way then finds again. */
    static final long TOO_LARGE = Long.MIN_VALUE;

    /** The largest power of ten in a word. */
    static final int MAX_POWER = 18;

    private static final long[] POWERS =
            LongStream.iterate(1, power -> power * 10).limit(MAX_POWER + 1).toArray();

    private Decimals() {}

    /** Compares two numbers, of which the left has {@code scaleGap} more digits after the point. */
    public static int compare(long left, long right, int scaleGap) {
        if (scaleGap < 0) {
            return -compare(right, left, -scaleGap);
        }
        long scaled = scaleUp(right, scaleGap);
        return scaled == TOO_LARGE ? -Long.signum(right) : Long.compare(left, scaled);
    }

    static long powerOfTen(int exponent) {
        return POWERS[exponent];
    }

    /** Appends zeros, or gives {@link #TOO_LARGE}. */
    static long scaleUp(long word, int digits) {
        if (digits == 0 || word == 0) {
            return word;
        }
        return digits > MAX_POWER ? TOO_LARGE : product(word, POWERS[digits]);
    }

    /** The product, or {@link #TOO_LARGE}. */
    static long product(long left, long right) {
        long low = left * right;
        return Math.multiplyHigh(left, right) == low >> 63 ? low : TOO_LARGE;
    }

    /** Drops digits from the end, rounding by HALF_UP, DOWN, FLOOR or CEILING. */
    static long scaleDown(long word, int digits, RoundingMode rounding) {
        if (digits > MAX_POWER) {
            return BigDecimal.valueOf(word, digits).setScale(0, rounding).longValue();
        }
        long rest = word % POWERS[digits];
        boolean away = switch (rounding) {
            case HALF_UP -> Math.abs(rest) * 2 >= POWERS[digits];
            case FLOOR -> rest < 0;
            case CEILING -> rest > 0;
            default -> false;
        };
        return word / POWERS[digits] + (away ? Long.signum(rest) : 0);
    }

    /** The number with {@code scale} digits after the point, as a value of the result's type. */
    static long rescale(long word, int scale, RoundingMode rounding, CallContext call) {
        int gained = call.result().scale() - scale;
        long scaled = gained < 0 ? scaleDown(word, -gained, rounding) : scaleUp(word, gained);
        return scaled == TOO_LARGE ? call.checked(BigDecimal.valueOf(word, scale), rounding) : call.checked(scaled);
    }

    static double toDouble(long word, int scale) {
        if (scale == 0) {
            return (double) word;
        }
        // One division of two exact doubles is correctly rounded.
        return scale <= MAX_POWER && word > -(1L << 53) && word < 1L << 53
                ? (double) word / (double) POWERS[scale]
                : BigDecimal.valueOf(word, scale).doubleValue();
    }

    /**
     * The digits of a floating value to {@code scale} places, with halves away from zero. Gives {@link #TOO_LARGE} also
     * when it is too near a half to tell without {@link #asWritten}.
     */
    static long digitsOf(double value, SqlType type, int scale) {
        if (scale < 0 || scale > MAX_POWER) {
            return TOO_LARGE;
        }
        double power = (double) POWERS[scale];
        double size = Math.abs(value) * power;
        double fraction = size - Math.floor(size);
        double doubt = 4 * power * (type.kind() == TypeKind.REAL ? Math.ulp((float) value) : Math.ulp(value));
        if (size >= 0x1p63 || (scale > 0 && Math.abs(fraction - 0.5) <= doubt)) {
            return TOO_LARGE;
        }
        long digits = (long) size + (fraction >= 0.5 ? 1 : 0);
        return value < 0 ? -digits : digits;
    }

    /** A floating value as it prints, so that 2.675 is a half although the nearest double is just below. */
    static BigDecimal asWritten(double value, SqlType type) {
        if (value == Math.rint(value)) {
            return new BigDecimal(value);
        }
        return new BigDecimal(type.kind() == TypeKind.REAL ? Float.toString((float) value) : Double.toString(value));
    }
}
