package pumphouse.engine.expression.library;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** FLOOR, CEIL, ROUND, TRUNCATE and STEP of numbers. */
public final class Rounding {
    /** More digits than any number has on either side of its point. */
    private static final int ALL_DIGITS = 400;

    private Rounding() {}

    public static long floor(long value, CallContext call) {
        return Decimals.rescale(value, call.first().scale(), RoundingMode.FLOOR, call);
    }

    public static long ceil(long value, CallContext call) {
        return Decimals.rescale(value, call.first().scale(), RoundingMode.CEILING, call);
    }

    public static long round(long value, long digits, CallContext call) {
        return keep(value, digits, RoundingMode.HALF_UP, call);
    }

    public static long truncate(long value, long digits, CallContext call) {
        return keep(value, digits, RoundingMode.DOWN, call);
    }

    public static long step(long value, long size, CallContext call) {
        long rest = Math.floorMod(value, Limits.atLeast(1, size, "The size of a STEP"));
        return Arithmetic.subtract(value, rest, call);
    }

    public static double floor(double value) {
        return Math.floor(value);
    }

    /** Adding zero, here and below, turns -0.0 into 0.0. */
    public static double ceil(double value) {
        return Math.ceil(value) + 0.0;
    }

    public static double round(double value, long digits, CallContext call) {
        long rounded = Decimals.digitsOf(value, call.first(), bounded(digits));
        return rounded == Decimals.TOO_LARGE
                ? keep(value, digits, RoundingMode.HALF_UP, call)
                : call.narrowed(Decimals.toDouble(rounded, (int) digits));
    }

    public static double truncate(double value, long digits, CallContext call) {
        return digits == 0 ? (value < 0 ? ceil(value) : floor(value)) : keep(value, digits, RoundingMode.DOWN, call);
    }

    public static double step(double value, double size, CallContext call) {
        if (size <= 0) {
            throw Limits.invalid("The size of a STEP must be above zero, not " + size);
        }
        return Arithmetic.multiply(Math.floor(Arithmetic.divide(value, size, call)), size, call) + 0.0;
    }

    private static long keep(long value, long digits, RoundingMode rounding, CallContext call) {
        int scale = Math.min(bounded(digits), call.first().scale());
        return Decimals.rescale(
                Decimals.scaleDown(value, call.first().scale() - scale, rounding), scale, rounding, call);
    }

    private static double keep(double value, long digits, RoundingMode rounding, CallContext call) {
        BigDecimal kept = Decimals.asWritten(value, call.first()).setScale(bounded(digits), rounding);
        return Conversions.toFloating(kept.doubleValue(), call);
    }

    private static int bounded(long digits) {
        return (int) Math.max(-ALL_DIGITS, Math.min(ALL_DIGITS, digits));
    }
}
