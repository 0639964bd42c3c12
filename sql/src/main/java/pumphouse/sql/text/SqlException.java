package pumphouse.sql.text;

import org.jspecify.annotations.Nullable;

/** An application is wrong. The exception's message is the whole report, ready to print. */
public final class SqlException extends RuntimeException {
    private final Diagnostic diagnostic;

    public SqlException(ErrorCode code, Span span, String message, String hint) {
        diagnostic = new Diagnostic(code, span, message, hint);
    }

    public Diagnostic diagnostic() {
        return diagnostic;
    }

    @Override
    public String getMessage() {
        return diagnostic.render();
    }

    /** The message of any failure, for those who may not see the SQL around a fault, which may hold a password. */
    public static @Nullable String messageWithoutSql(Throwable failure) {
        return failure instanceof SqlException wrong
                ? wrong.diagnostic.span() + ": " + wrong.diagnostic.message() + ". " + wrong.diagnostic.hint()
                : failure.getMessage();
    }
}
