package pumphouse.connectors;

import java.io.IOException;
import java.time.Duration;

/** A passing failure after which the source or destination is still good, such as being throttled. */
public final class TryAgain extends IOException {
    private final Duration after;
    private final boolean pause;

    /** To be tried again after the usual back-off. */
    public TryAgain(String message) {
        this(message, Duration.ZERO);
    }

    /** To be tried again no sooner than {@code after}. */
    public TryAgain(String message, Duration after) {
        this(message, after, false);
    }

    private TryAgain(String message, Duration after, boolean pause) {
        super(message);
        this.after = after;
        this.pause = pause;
    }

    /** A wait that keeps to the system's rate. It is no failure, so the status shows none. */
    public static TryAgain pause(Duration length) {
        return new TryAgain("It keeps to the rate that is allowed", length, true);
    }

    public boolean isPause() {
        return pause;
    }

    /** For a failure of another kind, after which the source or destination is known to be good. */
    public TryAgain(IOException cause) {
        this(String.valueOf(cause.getMessage()));
        initCause(cause);
    }

    public Duration after() {
        return after;
    }
}
