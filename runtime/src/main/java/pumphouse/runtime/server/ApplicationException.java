package pumphouse.runtime.server;

import java.util.Collection;
import java.util.List;
import pumphouse.sql.syntax.Wording;

/** A request about an application cannot be carried out. Its SQL being wrong is a {@code SqlException} instead. */
public final class ApplicationException extends RuntimeException {
    /** Why. */
    public enum Reason {
        NOT_FOUND,
        INVALID,
        /** Something else needs what was to be removed, or the application is in the wrong state. */
        IN_USE,
        /** A cluster cannot do it. */
        UNSUPPORTED,
        /** Flink cannot be reached, or did not do its part. */
        UNAVAILABLE
    }

    private final Reason reason;

    public ApplicationException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    public static ApplicationException notFound(String name) {
        return new ApplicationException(Reason.NOT_FOUND, "There is no application called " + name);
    }

    public static ApplicationException losesStoredRows(List<String> reasons, String remedy) {
        return new ApplicationException(
                Reason.IN_USE, "Stored rows would be lost: " + String.join("; ", reasons) + ". " + remedy);
    }

    public static ApplicationException losesUndeliveredRows(Collection<String> sinks, String remedy) {
        return new ApplicationException(
                Reason.IN_USE,
                "Rows would be lost that %s has not yet delivered. %s".formatted(Wording.list(sinks, "or"), remedy));
    }

    public Reason reason() {
        return reason;
    }
}
