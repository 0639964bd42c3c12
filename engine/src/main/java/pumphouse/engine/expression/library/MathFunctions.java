package pumphouse.engine.expression.library;

import pumphouse.rows.RowException;

/** Functions of DOUBLE values. {@link StrictMath} gives the same digits on every machine. */
public final class MathFunctions {
    private MathFunctions() {}

    public static double exp(double x) {
        return finite(StrictMath.exp(x), "EXP", x);
    }

    public static double ln(double x) {
        return StrictMath.log(positive("LN", x));
    }

    public static double log10(double x) {
        return StrictMath.log10(positive("LOG10", x));
    }

    public static double log2(double x) {
        return log(2, positive("LOG2", x));
    }

    /** An exact power of the base gives its whole exponent, which the quotient alone may just miss. */
    public static double log(double base, double x) {
        if (base <= 0 || base == 1 || x <= 0) {
            throw undefined("LOG", base + ", " + x);
        }
        double quotient = StrictMath.log(x) / StrictMath.log(base);
        return StrictMath.pow(base, Math.rint(quotient)) == x ? Math.rint(quotient) + 0.0 : quotient;
    }

    public static double power(double base, double exponent) {
        double result = StrictMath.pow(base, exponent);
        if (!Double.isFinite(result)) {
            String arguments = base + ", " + exponent;
            throw Double.isNaN(result) || base == 0 ? undefined("POWER", arguments) : tooLarge("POWER", arguments);
        }
        return result;
    }

    public static double sqrt(double x) {
        return finite(Math.sqrt(x), "SQRT", x);
    }

    public static double cbrt(double x) {
        return StrictMath.cbrt(x);
    }

    public static double sin(double x) {
        return StrictMath.sin(x);
    }

    public static double cos(double x) {
        return StrictMath.cos(x);
    }

    public static double tan(double x) {
        return StrictMath.tan(x);
    }

    public static double asin(double x) {
        return finite(StrictMath.asin(x), "ASIN", x);
    }

    public static double acos(double x) {
        return finite(StrictMath.acos(x), "ACOS", x);
    }

    public static double atan(double x) {
        return StrictMath.atan(x);
    }

    public static double atan2(double y, double x) {
        return StrictMath.atan2(y, x);
    }

    public static double degrees(double radians) {
        return finite(Math.toDegrees(radians), "DEGREES", radians);
    }

    public static double radians(double degrees) {
        return Math.toRadians(degrees);
    }

    public static double pi() {
        return Math.PI;
    }

    private static double positive(String function, double x) {
        if (x <= 0) {
            throw undefined(function, Double.toString(x));
        }
        return x;
    }

    private static double finite(double result, String function, double x) {
        if (!Double.isFinite(result)) {
            throw Double.isNaN(result)
                    ? undefined(function, Double.toString(x))
                    : tooLarge(function, Double.toString(x));
        }
        return result;
    }

    private static RowException undefined(String function, String arguments) {
        return Limits.invalid(function + "(" + arguments + ") is not defined");
    }

    private static RowException tooLarge(String function, String arguments) {
        return new RowException(RowException.Kind.OVERFLOW, function + "(" + arguments + ") does not fit DOUBLE");
    }
}
