package pumphouse.sql.expression;

import java.util.function.Supplier;
import pumphouse.rows.RowException;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** An expression is wrong. Whoever knows where it was written reports it with {@link #at}. */
public final class ExpressionException extends RuntimeException {
    private final ErrorCode code;
    private final String message;
    private final String hint;

    ExpressionException(ErrorCode code, String message, String hint) {
        this.code = code;
        this.message = message;
        this.hint = hint;
    }

    static ExpressionException mismatch(String message, String hint) {
        return new ExpressionException(ErrorCode.TYPE_MISMATCH, message, hint);
    }

    static ExpressionException invalid(String message, String hint) {
        return new ExpressionException(ErrorCode.INVALID_ARGUMENT, message, hint);
    }

    /** Reads a constant now, so that what would fail every row is a compile error instead. */
    static <T> T reading(Supplier<T> reader, String hint) {
        try {
            return reader.get();
        } catch (RowException error) {
            throw invalid(error.getMessage(), hint);
        }
    }

    public ErrorCode code() {
        return code;
    }

    @Override
    public String getMessage() {
        return message;
    }

    public String hint() {
        return hint;
    }

    public SqlException at(Span span) {
        return new SqlException(code, span, message, hint);
    }
}
