package pumphouse.runtime.server;

import java.io.Closeable;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import pumphouse.log.Daemons;

/** The things that a server does by the clock. Each is tried again at its next turn if it fails. */
public final class Upkeep implements Closeable {
    private static final System.Logger LOGGER = System.getLogger(Upkeep.class.getName());
    private static final Duration REFRESH_CHECK = Duration.ofMillis(250);
    private static final Duration TRIM = Duration.ofSeconds(15);

    /** One thread for each task, so that a slow trim delays no heartbeat. */
    private final ScheduledExecutorService timers = Executors.newScheduledThreadPool(4, Daemons.named("upkeep"));

    /** With no task yet. */
    public Upkeep() {}

    public Upkeep(Applications applications) {
        every(Heartbeats.TICK, "log a heartbeat", applications::tick);
        every(StatusStream.INTERVAL, "publish the status", applications::publishStatus);
        every(REFRESH_CHECK, "refresh applications", applications::refresh);
        every(TRIM, "apply retention", applications::trim);
    }

    /** Waits for the tasks that are under way. */
    @Override
    public void close() {
        close(Duration.ofMinutes(1));
    }

    /** Interrupts the tasks that are still under way after {@code patience}. */
    public void close(Duration patience) {
        timers.shutdown();
        try {
            if (!timers.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS)) {
                timers.shutdownNow();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** A failure is logged when it first happens, not at every turn. */
    public void every(Duration interval, String what, Runnable task) {
        AtomicBoolean failing = new AtomicBoolean();
        Runnable guarded = () -> {
            try {
                task.run();
                failing.set(false);
            } catch (RuntimeException | VirtualMachineError failure) {
                if (!failing.getAndSet(true) && !timers.isShutdown()) {
                    LOGGER.log(System.Logger.Level.WARNING, "Could not " + what + ": " + Worker.describe(failure));
                }
            }
        };
        var unused =
                timers.scheduleWithFixedDelay(guarded, interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
    }
}
