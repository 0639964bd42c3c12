package pumphouse.formats.value;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;

/** Reads numbers like {@code -12.50}, of up to 18 digits, from padded bytes, and holds the last one. */
final class PlainNumber {
    /** In place of a word that these methods cannot give. No number of 18 digits equals it, nor does any double's bits but -0.0. */
    static final long NONE = Long.MIN_VALUE;

    private static final int MOST_DIGITS = 18;
    private static final long[] POWERS_OF_TEN = new long[MOST_DIGITS + 1];

    static {
        POWERS_OF_TEN[0] = 1;
        for (int exponent = 1; exponent <= MOST_DIGITS; exponent++) {
            POWERS_OF_TEN[exponent] = POWERS_OF_TEN[exponent - 1] * 10;
        }
    }

    private boolean negative;
    private long digits;
    private int scale;
    private int wholeDigits;
    private byte mark;

    static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /** Whether the bytes are digits with at most a minus before them and a point or comma among them. */
    boolean read(byte[] bytes, int from, int to) {
        negative = bytes[from] == '-';
        int start = negative ? from + 1 : from;
        long value = 0;
        int markAt = to;
        for (int position = start; position < to; position++) {
            int digit = bytes[position] - '0';
            if (digit >= 0 && digit <= 9) {
                value = value * 10 + digit;
            } else if (markAt == to && (digit == '.' - '0' || digit == ',' - '0')) {
                markAt = position;
            } else {
                return false;
            }
        }
        digits = value;
        wholeDigits = markAt - start;
        scale = markAt == to ? 0 : to - markAt - 1;
        mark = markAt == to ? 0 : bytes[markAt];
        return wholeDigits > 0 && wholeDigits + scale <= MOST_DIGITS && (wholeDigits == 1 || bytes[start] != '0');
    }

    /** The point or comma, or 0. */
    char mark() {
        return (char) mark;
    }

    /** Whether the mark may as well separate thousands. */
    boolean isAmbiguous() {
        return scale == 3 && wholeDigits <= 3 && digits >= 1000;
    }

    /** The digits with exactly {@code wantedScale} of them after the point. */
    long scaled(int wantedScale) {
        if (scale > wantedScale || wholeDigits + wantedScale > MOST_DIGITS) {
            return NONE;
        }
        long value = digits * POWERS_OF_TEN[wantedScale - scale];
        return negative ? -value : value;
    }

    /** The bits of the nearest float. One division rounds rightly where both of its operands are exact. */
    long realBits() {
        if (digits > 1 << 24 || scale > 10) {
            return NONE;
        }
        float value = (float) digits / (float) POWERS_OF_TEN[scale];
        return Double.doubleToRawLongBits(negative ? -value : value);
    }

    /**
     * The bits of the nearest double.
     *
     * @param keepDigits whether to give {@link #NONE} unless the double is well within a unit of the last digit
     */
    long doubleBits(byte[] bytes, int from, int to, boolean keepDigits) {
        double power = (double) POWERS_OF_TEN[scale];
        double value = (double) digits / power;
        if (digits > 1L << 53) {
            if (mark == ',') {
                return NONE;
            }
            value = Math.abs(JavaDoubleParser.parseDouble(bytes, from, to - from));
        }
        if (keepDigits && digits >= POWERS_OF_TEN[15]) {
            double product = value * power;
            long whole = (long) product;
            double error = (double) (whole - digits) + (product - (double) whole) + Math.fma(value, power, -product);
            if (Math.abs(error) > 0.9) {
                return NONE;
            }
        }
        return Double.doubleToRawLongBits(negative ? -value : value);
    }
}
