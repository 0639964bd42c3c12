package pumphouse.api.postgres;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Does something after a while, and then again and again, until it is cleared. One thread sets and clears it. */
final class Alarm {
    private static final long REPEAT_MILLIS = 100;

    private final ScheduledExecutorService timer;
    private final Runnable action;
    private @Nullable Future<?> pending;

    Alarm(ScheduledExecutorService timer, Runnable action) {
        this.timer = timer;
        this.action = action;
    }

    /** A delay of zero is never over. */
    void set(Duration delay) {
        clear();
        if (!delay.isZero()) {
            pending = timer.scheduleWithFixedDelay(action, delay.toMillis(), REPEAT_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    void clear() {
        if (pending != null) {
            pending.cancel(false);
            pending = null;
        }
    }
}
