package pumphouse.engine.expression.library;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import pumphouse.rows.RowException;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.Types;
import pumphouse.sql.expression.notation.DatetimeText;
import pumphouse.sql.expression.notation.Excerpt;
import pumphouse.sql.expression.notation.IntervalText;
import pumphouse.sql.expression.notation.WordText;

/** CAST. Each method is named for the family of its target. */
public final class Conversions {
    /** Longer text is not read as a number, since that takes more than linear time. */
    private static final int MAX_NUMBER_LENGTH = 1000;

    private Conversions() {}

    public static long toExact(long value, CallContext call) {
        return Decimals.rescale(value, call.first().scale(), RoundingMode.HALF_UP, call);
    }

    public static long toExact(double value, CallContext call) {
        long digits = Decimals.digitsOf(value, call.first(), call.result().scale());
        if (digits != Decimals.TOO_LARGE) {
            return call.checked(digits);
        } else if (!(Math.abs(value) < 1e19)) {
            throw call.overflow(Double.toString(value));
        }
        return call.checked(Decimals.asWritten(value, call.first()), RoundingMode.HALF_UP);
    }

    /** Reads up to 18 plain digits itself, and leaves the rest to {@link BigDecimal}. */
    public static long toExact(String text, CallContext call) {
        String number = numberIn(text, call);
        int start = number.charAt(0) == '-' ? 1 : 0;
        int point = number.indexOf('.');
        int count = number.length() - start - (point < 0 ? 0 : 1);
        boolean plain = count > 0 && count <= Decimals.MAX_POWER;
        long digits = 0;
        for (int index = start; plain && index < number.length(); index++) {
            if (index != point) {
                int digit = number.charAt(index) - '0';
                plain = digit >= 0 && digit <= 9;
                digits = digits * 10 + digit;
            }
        }
        int scale = point < 0 ? 0 : number.length() - point - 1;
        return plain
                ? Decimals.rescale(start == 0 ? digits : -digits, scale, RoundingMode.HALF_UP, call)
                : anyExact(number, call);
    }

    /** The count of an interval's one unit. */
    public static long toExactTime(long interval, CallContext call) {
        long unit = Types.qualifier(call.first()).last().size();
        if (interval % unit == 0) {
            return Decimals.rescale(interval / unit, 0, RoundingMode.HALF_UP, call);
        }
        BigDecimal count = BigDecimal.valueOf(interval)
                .divide(BigDecimal.valueOf(unit), call.result().scale(), RoundingMode.HALF_UP);
        return call.checked(count, RoundingMode.UNNECESSARY);
    }

    public static double toFloating(long value, CallContext call) {
        return call.narrowed(Decimals.toDouble(value, call.first().scale()));
    }

    public static double toFloating(double value, CallContext call) {
        double narrowed = call.narrowed(value);
        if (!Double.isFinite(narrowed)) {
            throw call.overflow(Double.toString(value));
        }
        return narrowed;
    }

    public static double toFloating(String text, CallContext call) {
        String number = numberIn(text, call);
        try {
            double value = call.result().kind() == TypeKind.REAL
                    ? JavaFloatParser.parseFloat(number)
                    : JavaDoubleParser.parseDouble(number);
            if (Double.isInfinite(value)) {
                throw call.overflow(Excerpt.of(number));
            }
            return value;
        } catch (NumberFormatException error) {
            throw WordText.unreadable(text, call.result());
        }
    }

    public static boolean toBoolean(String text) {
        String word = text.trim();
        if (!word.equalsIgnoreCase("true") && !word.equalsIgnoreCase("false")) {
            throw WordText.unreadable(text, SqlType.BOOLEAN);
        }
        return word.equalsIgnoreCase("true");
    }

    public static long toDatetime(String text, CallContext call) {
        return DatetimeText.parse(text, call.result().kind());
    }

    /** A TIME becomes a TIMESTAMP on the day that the application started, which is CURRENT_DATE. */
    public static long toDatetime(long value, CallContext call) {
        return call.first().kind() == TypeKind.TIME
                ? TimeFunctions.partOf(call.startTime(), TypeKind.DATE) + value
                : TimeFunctions.partOf(value, call.result().kind());
    }

    public static long toInterval(String text, CallContext call) {
        return IntervalText.parse(text, call.result());
    }

    public static long toInterval(long interval, CallContext call) {
        return TimeFunctions.inFieldsOf(interval, call.result());
    }

    public static String toText(String text, CallContext call) {
        int length = call.result().precision();
        String cut = text.length() <= length ? text : text.substring(0, TextSlices.advance(text, 0, length));
        return call.result().kind() == TypeKind.CHAR
                ? cut + " ".repeat(length - cut.codePointCount(0, cut.length()))
                : cut;
    }

    public static String toText(long value, CallContext call) {
        String text = WordText.of(call.first(), value);
        TypeKind kind = call.first().kind();
        int length = call.result().precision();
        if (text.length() > length && kind.isDatetime() && text.contains(".")) {
            text = text.substring(0, text.indexOf('.'));
        }
        if (text.length() > length && !kind.isInterval()) {
            throw new RowException(RowException.Kind.COERCION, text + " is too long for " + call.result());
        }
        return toText(text, call);
    }

    public static String toText(double value, CallContext call) {
        return toText(Double.doubleToRawLongBits(value), call);
    }

    public static String toText(boolean value, CallContext call) {
        return toText(value ? "TRUE" : "FALSE", call);
    }

    public static byte[] toBinary(byte[] bytes, CallContext call) {
        int length = call.result().precision();
        return bytes.length > length || call.result().kind() == TypeKind.BINARY ? Arrays.copyOf(bytes, length) : bytes;
    }

    private static long anyExact(String number, CallContext call) {
        try {
            BigDecimal value = new BigDecimal(number);
            long wholeDigits = (long) value.precision() - value.scale();
            if (value.signum() == 0 || wholeDigits < -SqlType.MAX_DECIMAL_PRECISION) {
                return 0;
            } else if (wholeDigits > SqlType.MAX_DECIMAL_PRECISION) {
                throw call.overflow(Excerpt.of(number));
            }
            return call.checked(value, RoundingMode.HALF_UP);
        } catch (NumberFormatException error) {
            throw WordText.unreadable(number, call.result());
        }
    }

    /** Trims the text, and refuses what Java would read but SQL does not: NaN, hexadecimal, suffixes, other scripts. */
    private static String numberIn(String text, CallContext call) {
        String number = text.trim();
        boolean valid = !number.isEmpty() && number.length() <= MAX_NUMBER_LENGTH;
        for (int index = 0; valid && index < number.length(); index++) {
            char character = number.charAt(index);
            valid = (character >= '0' && character <= '9') || "+-.eE".indexOf(character) >= 0;
        }
        if (!valid) {
            throw WordText.unreadable(text, call.result());
        }
        return number;
    }
}
