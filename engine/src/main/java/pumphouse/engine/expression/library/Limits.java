package pumphouse.engine.expression.library;

import pumphouse.rows.RowException;

/** The errors that many functions share. */
final class Limits {
    /** The most characters or bytes in a result. */
    static final int MAX_LENGTH = 16 << 20;

    private Limits() {}

    static void checkLength(long length) {
        if (length > MAX_LENGTH) {
            throw new RowException(
                    RowException.Kind.LIMIT, "A result of length " + length + " is past the limit of 16 MB");
        }
    }

    static String checked(String text) {
        checkLength(text.length());
        return text;
    }

    static RowException invalid(String message) {
        return new RowException(RowException.Kind.INVALID_ARGUMENT, message);
    }

    static long atLeast(long least, long value, String what) {
        if (value < least) {
            throw invalid(what + " must be at least " + least + ", not " + value);
        }
        return value;
    }
}
