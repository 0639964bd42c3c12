package pumphouse.embed;

import java.util.List;

/** Rows went to {@code error_stream}, which nothing listens to. The other rows have been delivered, and the application goes on. */
public final class BadRowsException extends RuntimeException {
    private final List<Row> errors;

    BadRowsException(List<Row> errors) {
        super(errors.get(0).get("ERROR_NAME") + ": " + errors.get(0).get("MESSAGE")
                + (errors.size() == 1 ? "" : " (and " + (errors.size() - 1) + " more)"));
        this.errors = List.copyOf(errors);
    }

    /** The rows of {@code error_stream}. */
    public List<Row> errors() {
        return errors;
    }
}
