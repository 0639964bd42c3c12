package pumphouse.api.postgres;

import org.jspecify.annotations.Nullable;

/** Lets other threads stop what a session is doing. A request that finds the session idle does nothing. */
final class Cancellation {
    private final Runnable stopper;
    private boolean isBusy;
    private volatile @Nullable String reason;

    Cancellation(Runnable stopper) {
        this.stopper = stopper;
    }

    /** From any thread. */
    synchronized void request(String why) {
        if (isBusy) {
            reason = why;
            stopper.run();
        }
    }

    /** Around each message. */
    synchronized void setBusy(boolean busy) {
        isBusy = busy;
        reason = null;
    }

    /** Null unless there has been a request. */
    @Nullable
    PgException error() {
        String why = reason;
        return why == null ? null : new PgException(PgException.CANCELLED, "The statement was cancelled " + why);
    }

    void check() {
        PgException error = error();
        if (error != null) {
            throw error;
        }
    }
}
