package pumphouse.runtime.server;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Counts;
import pumphouse.engine.Part;
import pumphouse.log.Log;
import pumphouse.log.LogException;
import pumphouse.log.Writes;
import pumphouse.store.StoreException;

/**
 * The thread of one running application. It sleeps until the log commits something, and after any failure it waits and
 * then recovers, so that one application's trouble is no other's. Past its {@link StateLimit} it saves its state, lets go of
 * the memory, and waits for another limit.
 */
final class Worker {
    private static final Duration FIRST_RETRY = Duration.ofMillis(100);
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(10);

    /** Counts are published at least this often under load, in steps. */
    private static final int STEPS_BETWEEN_REPORTS = 64;

    /** The state is weighed once in this many rows. */
    private static final int ROWS_BETWEEN_WEIGHINGS = 4_096;

    private final Log log;
    private final Program program;
    private final StoredApplication stored;
    private final Executor snapshotWriter;
    private final Consumer<String> notices;
    private final Thread thread;
    private final ConcurrentLinkedQueue<Waiter> waiters = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Void> stopRequested = new CompletableFuture<>();

    /** Not the thread's own permit, which any lock that it waits for on its way to sleep would use up. */
    private final Semaphore wakeUps = new Semaphore(0);

    private final Probe probe;
    private volatile Progress progress;
    private volatile StateLimit limit;

    /** The limit at which it last paused. */
    private volatile @Nullable StateLimit pausedAt;

    private volatile boolean waitingForTime;
    private long askedAboutTime;
    private volatile @Nullable LogFeed sleepingOn;

    /** What the thread last reported. */
    record Progress(
            ApplicationStatus.State state,
            @Nullable String problem,
            long position,
            Map<Part, Counts> counts,
            Map<Part, Long> sizes) {
        Progress in(ApplicationStatus.State other, @Nullable String why) {
            return new Progress(other, why, position, counts, sizes);
        }
    }

    private record Waiter(long position, CompletableFuture<Void> reached) {}

    Worker(Log log, Program program, StoredApplication stored, Executor snapshotWriter, Consumer<String> notices) {
        this.log = log;
        this.program = program;
        this.stored = stored;
        this.snapshotWriter = snapshotWriter;
        this.notices = notices;
        progress = new Progress(
                ApplicationStatus.State.RECOVERING,
                null,
                new Registry(log).cursor(stored.name()).position(),
                Map.of(),
                Map.of());
        limit = new Registry(log).stateLimit(stored.name());
        thread = new Thread(this::runUntilStopped, "application-" + stored.name());
        thread.setDaemon(true);
        probe = new Probe(program.plan(), wakeUps::release);
    }

    void start() {
        thread.start();
    }

    Probe probe() {
        return probe;
    }

    Progress progress() {
        Progress last = progress;
        return last.state == ApplicationStatus.State.PAUSED && !limit.equals(pausedAt)
                ? last.in(ApplicationStatus.State.RECOVERING, null)
                : last;
    }

    /** Whether a window or an alert would be closed by the passing of time. */
    boolean isWaitingForTime() {
        return waitingForTime;
    }

    /** Completes once the output of everything up to {@code position} is in the log, or the application stops or pauses. */
    CompletableFuture<Void> reached(long position) {
        Waiter waiter = new Waiter(position, new CompletableFuture<>());
        waiters.add(waiter);
        wakeUps.release();
        return waiter.reached.applyToEither(stopRequested, done -> null);
    }

    void limitState(StateLimit next) {
        limit = next;
        wakeUps.release();
    }

    /** Asks the thread to commit, snapshot and end. */
    void requestStop() {
        stopRequested.complete(null);
        wakeUps.release();
    }

    void awaitStop() {
        try {
            thread.join();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while stopping " + stored.name(), interrupted);
        }
    }

    static String describe(Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        if (cause instanceof OutOfMemoryError) {
            return "The server ran out of memory. Give it more, or keep less state";
        }
        return cause instanceof LogException || cause instanceof StoreException
                ? String.valueOf(cause.getMessage())
                : cause.toString();
    }

    private void runUntilStopped() {
        Runnable unsubscribe = log.onCommit(this::wakeIfNeeded);
        for (Duration delay = FIRST_RETRY; !stopRequested.isDone(); ) {
            long positionBefore = progress.position;
            Snapshotter snapshotter = new Snapshotter(
                    new Checkpoints(log, stored.generation()),
                    program,
                    snapshotWriter,
                    Snapshotter.USUAL_RECORDS_BETWEEN,
                    notices);
            try {
                Writes.await(log.settle());
                if (runUntilTooLarge(new Runner(log, program, stored, snapshotter, notices))) {
                    awaitAnotherLimit();
                }
            } catch (RuntimeException | VirtualMachineError failure) {
                progress = progress.in(ApplicationStatus.State.FAILING, describe(failure));
                snapshotter.idle().join();
                delay = progress.position > positionBefore
                        ? FIRST_RETRY
                        : Collections.min(List.of(delay.multipliedBy(2), LONGEST_RETRY));
                stopRequested
                        .copy()
                        .completeOnTimeout(null, delay.toMillis(), TimeUnit.MILLISECONDS)
                        .join();
            }
        }
        unsubscribe.run();
    }

    /** Returns whether it has paused, rather than been stopped. */
    private boolean runUntilTooLarge(Runner runner) {
        Optional<String> breach = Optional.empty();
        StateLimit weighedAgainst = null;
        long weighedAt = 0;
        for (int steps = 1; !stopRequested.isDone(); steps++) {
            LogFeed feed = runner.feed();
            StateLimit current = limit;
            if (!runner.isRecovering()
                    && (!current.equals(weighedAgainst) || feed.rowsTaken() - weighedAt >= ROWS_BETWEEN_WEIGHINGS)) {
                weighedAgainst = current;
                weighedAt = feed.rowsTaken();
                breach = current.breach(stored.name(), feed.dataflow().stateBytes());
                if (breach.isPresent()) {
                    break;
                }
            }
            boolean busy = runner.work();
            if (!runner.isRecovering() && (!busy || steps % STEPS_BETWEEN_REPORTS == 0)) {
                report(runner);
            }
            if (!busy) {
                sleep(runner);
            }
        }
        runner.park().join();
        if (!runner.isRecovering()) {
            report(runner);
        }
        if (breach.isPresent()) {
            pausedAt = weighedAgainst;
            progress = progress.in(ApplicationStatus.State.PAUSED, breach.get());
        }
        return breach.isPresent();
    }

    private void awaitAnotherLimit() {
        waitingForTime = false;
        while (!stopRequested.isDone()) {
            // Those who wait are taken first: one who comes after a new limit must wait for what follows from it.
            List<Waiter> waiting = List.copyOf(waiters);
            if (!limit.equals(pausedAt)) {
                break;
            }
            waiters.removeAll(waiting);
            waiting.forEach(waiter -> waiter.reached.complete(null));
            awaitWakeUp();
        }
    }

    private void report(Runner runner) {
        probe.answer(runner);
        LogFeed feed = runner.feed();
        long position = feed.position();
        progress = new Progress(
                ApplicationStatus.State.RUNNING,
                null,
                position,
                feed.dataflow().counts(),
                feed.dataflow().stateBytes());
        // Asking can be slow, and a needless heartbeat does no harm.
        if (!waitingForTime || log.now() - askedAboutTime >= 1_000) {
            askedAboutTime = log.now();
            waitingForTime = feed.dataflow().isWaiting();
        }
        if (!waiters.isEmpty()) {
            CompletableFuture<?> committed = runner.allCommitted();
            waiters.removeIf(waiter -> {
                boolean reached = waiter.position <= position;
                if (reached) {
                    var unused = committed.whenComplete((receipt, failure) -> settle(waiter, failure == null));
                }
                return reached;
            });
        }
    }

    private void settle(Waiter waiter, boolean committed) {
        if (committed) {
            waiter.reached.complete(null);
        } else {
            waiters.add(waiter);
        }
    }

    /** While a commit of its own is open, its outcome must wake the thread, and a failure tells no listener. */
    private void sleep(Runner runner) {
        runner.oldestCommit().ifPresent(commit -> {
            var unused = commit.whenComplete((receipt, failure) -> wakeUps.release());
        });
        sleepingOn = runner.feed();
        if (runner.isHeldBack() || !runner.feed().mayHaveMore()) {
            awaitWakeUp();
        }
        sleepingOn = null;
    }

    private void awaitWakeUp() {
        wakeUps.acquireUninterruptibly();
        wakeUps.drainPermits();
    }

    private void wakeIfNeeded() {
        LogFeed feed = sleepingOn;
        if (feed != null && feed.mayHaveMore()) {
            wakeUps.release();
        }
    }
}
