package pumphouse.connectors;

import java.io.IOException;
import java.time.Duration;

/** A passing failure after which the source or destination is still good, such as being throttled. */
public final class TryAgain extends IOException {
    private final Duration after;

    /** To be tried again after the usual back-off. */
    public TryAgain(String message) {
        this(message, Duration.ZERO);
    }

    /** To be tried again no sooner than {@code after}. */
    public TryAgain(String message, Duration after) {
        super(message);
        this.after = after;
    }

    public Duration after() {
        return after;
    }
}
