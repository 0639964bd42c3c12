package pumphouse.log;

/** The log refused a request, or could not carry it out. */
public final class LogException extends RuntimeException {
    /** Why. */
    public enum Reason {
        NO_SUCH_STREAM,
        STREAM_EXISTS,
        /** A value was not what a transaction expected. Nothing of the transaction was written. */
        CONFLICT,
        /** Too much is waiting to be written. Nothing was written; try again. */
        OVERLOADED,
        /** The disk is nearly full. Nothing was written; try again. */
        DISK_FULL,
        /** The storage failed or is closed. A write may or may not have been kept; try again. */
        UNAVAILABLE,
        /** This kind of log cannot do it. */
        UNSUPPORTED,
        /** The data folder cannot be used: it is locked, is not ours, or has a later format. */
        UNUSABLE_FOLDER
    }

    private final Reason reason;

    public LogException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    public LogException(Reason reason, String message, Throwable cause) {
        super(message + ": " + cause.getMessage(), cause);
        this.reason = reason;
    }

    public static LogException noSuchStream(String name) {
        return new LogException(Reason.NO_SUCH_STREAM, "Stream " + name + " does not exist");
    }

    public static LogException streamExists(String name) {
        return new LogException(Reason.STREAM_EXISTS, "Stream " + name + " already exists");
    }

    public static LogException conflict(String key) {
        return new LogException(Reason.CONFLICT, "The value of " + key + " has changed");
    }

    public Reason reason() {
        return reason;
    }

    public boolean isRetryable() {
        return reason == Reason.OVERLOADED || reason == Reason.DISK_FULL || reason == Reason.UNAVAILABLE;
    }
}
