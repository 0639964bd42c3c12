package pumphouse.definitions.document;

import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** The errors and warnings of a definition. They quote its words, so they are made safe to print here. */
public final class Faults {
    private static final int LONGEST_MESSAGE = 400;

    private Faults() {}

    public static SqlException invalid(Span span, String message, String hint) {
        return of(ErrorCode.INVALID_DEFINITION, span, message, hint);
    }

    public static SqlException of(ErrorCode code, Span span, String message, String hint) {
        return new SqlException(code, span, printable(message), printable(hint));
    }

    public static Diagnostic warning(Span span, String message, String hint) {
        return new Diagnostic(ErrorCode.INVALID_DEFINITION, span, printable(message), printable(hint));
    }

    /** A warning that {@code part} is left out because of an error in it. */
    public static Diagnostic leftOut(SqlException reason, String part) {
        Diagnostic cause = reason.diagnostic();
        return warning(cause.span(), cause.message() + ", so " + part + " is left out", cause.hint());
    }

    /** The text on one line, without control characters, and cut if it is very long. */
    public static String printable(String text) {
        String cut = text.length() > LONGEST_MESSAGE ? text.substring(0, LONGEST_MESSAGE) + "..." : text;
        return cut.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
    }
}
