package pumphouse.formats;

import java.io.IOException;
import java.util.Objects;

/** An input cannot be read any further, or not without a guess. The message names the place and is ready to print. */
public final class InputException extends RuntimeException {
    private final String place;
    private final String problem;

    public InputException(String place, String problem) {
        this.place = place;
        this.problem = problem;
    }

    public InputException(String place, IOException cause) {
        this(place, "cannot be read: " + Objects.requireNonNullElse(cause.getMessage(), "it ends early"));
        initCause(cause);
    }

    /** The message without the place. */
    public String problem() {
        return problem;
    }

    @Override
    public String getMessage() {
        return place + ": " + problem;
    }
}
