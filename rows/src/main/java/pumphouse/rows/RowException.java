package pumphouse.rows;

/**
 * Fails one row, which goes to {@code error_stream} while the rest go on. It has no stack trace: bad rows can be as
 * common as good ones, and the message is all that a user needs.
 */
public final class RowException extends RuntimeException {
    /** What went wrong, with its ERROR_NAME in {@code error_stream}. */
    public enum Kind {
        PARSE("Parse error"),
        COERCION("Coercion error"),
        LIMIT("Limit exceeded"),
        DIVISION_BY_ZERO("Division by zero"),
        OVERFLOW("Numeric overflow"),
        INVALID_ARGUMENT("Invalid argument"),
        NOT_NULL("Null violation"),
        OUT_OF_ORDER("Out of order"),
        LATE("Late row"),
        REFUSED("Refused");

        private final String label;

        Kind(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }

    private final Kind kind;
    private final String message;

    public RowException(Kind kind, String message) {
        super(message, null, false, false);
        this.kind = kind;
        this.message = message;
    }

    public Kind kind() {
        return kind;
    }

    @Override
    public String getMessage() {
        return message;
    }
}
