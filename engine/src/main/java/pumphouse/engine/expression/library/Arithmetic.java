package pumphouse.engine.expression.library;

import static pumphouse.engine.expression.library.Decimals.TOO_LARGE;

import java.math.BigDecimal;
import java.math.RoundingMode;
import pumphouse.rows.RowException;
import pumphouse.rows.SqlType;

/**
 * The four operators, MOD and signs. An integer is an exact number of scale 0. Exact numbers are computed in words, and
 * in {@link BigDecimal} only when a step on the way does not fit one.
 */
public final class Arithmetic {
    private Arithmetic() {}

    public static long add(long left, long right, CallContext call) {
        long first = aligned(left, call.first(), call);
        long second = aligned(right, call.second(), call);
        long sum = first + second;
        if (first == TOO_LARGE || second == TOO_LARGE || ((first ^ sum) & (second ^ sum)) < 0) {
            return call.checked(first(left, call).add(second(right, call)), RoundingMode.UNNECESSARY);
        }
        return call.checked(sum);
    }

    public static long subtract(long left, long right, CallContext call) {
        long first = aligned(left, call.first(), call);
        long second = aligned(right, call.second(), call);
        long difference = first - second;
        if (first == TOO_LARGE || second == TOO_LARGE || ((first ^ second) & (first ^ difference)) < 0) {
            return call.checked(first(left, call).subtract(second(right, call)), RoundingMode.UNNECESSARY);
        }
        return call.checked(difference);
    }

    public static long multiply(long left, long right, CallContext call) {
        long product = Decimals.product(left, right);
        if (product == TOO_LARGE) {
            return call.checked(first(left, call).multiply(second(right, call)), RoundingMode.HALF_UP);
        }
        return Decimals.rescale(product, call.first().scale() + call.second().scale(), RoundingMode.HALF_UP, call);
    }

    public static long divide(long left, long right, CallContext call) {
        if (right == 0) {
            throw byZero(first(left, call).toPlainString());
        }
        int scale = call.result().scale();
        long dividend = Decimals.scaleUp(
                left, scale + call.second().scale() - call.first().scale());
        if (dividend == TOO_LARGE) {
            return call.checked(
                    first(left, call).divide(second(right, call), scale, RoundingMode.DOWN), RoundingMode.DOWN);
        }
        return call.checked(dividend / right);
    }

    public static long mod(long left, long right) {
        if (right == 0) {
            throw byZero(Long.toString(left));
        }
        return left % right;
    }

    public static long negate(long value, CallContext call) {
        return value == TOO_LARGE ? call.checked(first(value, call).negate(), RoundingMode.DOWN) : call.checked(-value);
    }

    public static long abs(long value, CallContext call) {
        return value < 0 ? negate(value, call) : value;
    }

    public static long sign(long value) {
        return Long.signum(value);
    }

    public static double add(double left, double right, CallContext call) {
        return finite(left + right, left, " + ", right, call);
    }

    public static double subtract(double left, double right, CallContext call) {
        return finite(left - right, left, " - ", right, call);
    }

    public static double multiply(double left, double right, CallContext call) {
        return finite(left * right, left, " * ", right, call);
    }

    public static double divide(double left, double right, CallContext call) {
        if (right == 0) {
            throw byZero(Double.toString(left));
        }
        return finite(left / right, left, " / ", right, call);
    }

    public static double negate(double value) {
        return -value;
    }

    public static double abs(double value) {
        return Math.abs(value);
    }

    public static long sign(double value) {
        return (long) Math.signum(value);
    }

    static RowException byZero(String dividend) {
        return new RowException(RowException.Kind.DIVISION_BY_ZERO, "Cannot divide " + dividend + " by zero");
    }

    /** Rounding a double's result to a float gives what arithmetic on floats would. */
    private static double finite(double result, double left, String sign, double right, CallContext call) {
        double narrowed = call.narrowed(result);
        if (!Double.isFinite(narrowed)) {
            throw call.overflow(left + sign + right);
        }
        return narrowed;
    }

    private static long aligned(long word, SqlType type, CallContext call) {
        return Decimals.scaleUp(word, call.result().scale() - type.scale());
    }

    private static BigDecimal first(long word, CallContext call) {
        return BigDecimal.valueOf(word, call.first().scale());
    }

    private static BigDecimal second(long word, CallContext call) {
        return BigDecimal.valueOf(word, call.second().scale());
    }
}
