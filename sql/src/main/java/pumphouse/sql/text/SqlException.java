package pumphouse.sql.text;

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
}
