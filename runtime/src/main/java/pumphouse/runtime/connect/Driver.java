package pumphouse.runtime.connect;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.Secrets;
import pumphouse.connectors.TryAgain;
import pumphouse.log.StreamLog;

/**
 * The thread of one source or sink. It takes steps until it is stopped, and after a failure it waits and tries again, for
 * ever. Waits are measured on the log's clock.
 */
public abstract class Driver {
    /** For a step after which there is nothing to do until {@link #hasWork}. */
    protected static final Duration UNTIL_WOKEN = Duration.ofDays(1);

    private static final System.Logger LOGGER = System.getLogger(Driver.class.getName());
    private static final Duration FIRST_RETRY = Duration.ofMillis(100);
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(10);

    /** The clock may be moved, so no sleep is longer than this. */
    private static final Duration LONGEST_SLEEP = Duration.ofMillis(250);

    /** A passing failure is logged once the back-off has grown to this. */
    private static final Duration LASTING_RETRY = Duration.ofMillis(800);

    private static final int LONGEST_PROBLEM = 1_000;

    final StreamLog log;
    final Secrets secrets;
    private final String title;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final Object interruption = new Object();
    private volatile @Nullable Thread thread;
    private volatile @Nullable String problem;
    private volatile boolean stopping;
    private volatile boolean resting;
    private boolean finishing;
    private boolean logged;

    protected Driver(StreamLog log, Secrets secrets, String title) {
        this.log = log;
        this.secrets = secrets;
        this.title = title;
    }

    /** Does some work, and returns how long to wait before the next step. */
    protected abstract Duration step() throws Exception;

    /** Closes the connector and forgets what is not in the log. The next step starts afresh from there. */
    protected abstract void reset() throws IOException;

    /** Called after each failure, and when the driver ends. */
    void interrupted() {}

    /** Whether a wait should end early. Any thread may ask. */
    protected boolean hasWork() {
        return false;
    }

    /** Begins once {@code after} has completed: the end of the driver that this one replaces. */
    public final void start(CompletableFuture<?> after) {
        Thread started = new Thread(
                () -> {
                    try {
                        after.join();
                        run();
                    } finally {
                        ended.complete(null);
                    }
                },
                title);
        started.setDaemon(true);
        thread = started;
        started.start();
    }

    /** Lets a step that is under way go on for {@code grace}, and then interrupts it. Completes when the thread ends. */
    public final CompletableFuture<Void> stop(Duration grace) {
        stopping = true;
        wake();
        CompletableFuture.delayedExecutor(grace.toMillis(), TimeUnit.MILLISECONDS)
                .execute(this::interrupt);
        return ended.copy();
    }

    /** Why the last step failed, with no secret; null once one has succeeded. */
    public final @Nullable String problem() {
        return problem;
    }

    final void wake() {
        LockSupport.unpark(thread);
    }

    static String cut(String text, int mostCharacters) {
        return text.length() <= mostCharacters
                ? text
                : text.substring(
                        0, mostCharacters - (Character.isHighSurrogate(text.charAt(mostCharacters - 1)) ? 1 : 0));
    }

    private void run() {
        Runnable unsubscribe = log.onCommit(() -> {
            if (resting && hasWork()) {
                wake();
            }
        });
        for (Duration retry = FIRST_RETRY; !stopping; ) {
            try {
                Duration pause = step();
                problem = null;
                retry = FIRST_RETRY;
                sleep(pause, true);
            } catch (Exception | LinkageError | VirtualMachineError failure) {
                Duration asked = failure instanceof TryAgain again ? again.after() : Duration.ZERO;
                if (failure instanceof TryAgain again && again.isPause()) {
                    problem = null;
                    retry = FIRST_RETRY;
                    sleep(asked, false);
                    continue;
                }
                recoverFrom(failure, retry);
                sleep(Collections.max(List.of(retry, asked)), false);
                retry = Collections.min(List.of(retry.multipliedBy(2), LONGEST_RETRY));
            }
        }
        unsubscribe.run();
        synchronized (interruption) {
            finishing = true;
            Thread.interrupted();
        }
        interrupted();
        resetQuietly();
    }

    private void recoverFrom(Throwable failure, Duration retry) {
        if (stopping) {
            return;
        }
        String description = cut(secrets.describe(failure), LONGEST_PROBLEM);
        boolean isNews = !(failure instanceof TryAgain) || retry.compareTo(LASTING_RETRY) >= 0;
        logged &= problem != null;
        if (isNews && !logged) {
            logged = true;
            LOGGER.log(
                    System.Logger.Level.WARNING, "The " + title + " failed, and will be tried again: " + description);
        }
        interrupted();
        problem = description;
        if (!(failure instanceof TryAgain)) {
            resetQuietly();
        }
    }

    private void resetQuietly() {
        try {
            reset();
        } catch (IOException | RuntimeException unclosable) {
            // A connection that is already broken has nothing more to lose.
        }
    }

    private void sleep(Duration length, boolean untilWork) {
        long due = log.now() + length.toMillis();
        resting = untilWork;
        for (long left = length.toMillis();
                left > 0 && !stopping && !(untilWork && hasWork());
                left = due - log.now()) {
            LockSupport.parkNanos(this, TimeUnit.MILLISECONDS.toNanos(Math.min(left, LONGEST_SLEEP.toMillis())));
        }
        resting = false;
    }

    private void interrupt() {
        synchronized (interruption) {
            if (!finishing) {
                requireNonNull(thread).interrupt();
            }
        }
    }
}
