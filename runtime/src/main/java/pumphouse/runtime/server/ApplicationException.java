package pumphouse.runtime.server;

/** A request about an application cannot be carried out. Its SQL being wrong is a {@code SqlException} instead. */
public final class ApplicationException extends RuntimeException {
    /** Why. */
    public enum Reason {
        NOT_FOUND,
        INVALID,
        /** Something else needs what was to be removed, or the application is in the wrong state. */
        IN_USE
    }

    private final Reason reason;

    public ApplicationException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }
}
