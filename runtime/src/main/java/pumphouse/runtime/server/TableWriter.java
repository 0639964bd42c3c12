package pumphouse.runtime.server;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import pumphouse.log.Log;
import pumphouse.log.LogReader;
import pumphouse.log.LogRecord;
import pumphouse.log.StreamInfo;
import pumphouse.sql.plan.Plan;
import pumphouse.store.Layout;
import pumphouse.store.Progress;
import pumphouse.store.Store;
import pumphouse.store.StoreException;
import pumphouse.store.StoreWriter;

/**
 * The thread that takes the feeds of one generation of an application from the log to the store, exactly once.
 *
 * <p>It commits rows together with their position, and only between two of the log's transactions, each of which holds all
 * that some prefix of the input gave. After any failure it waits, asks the store how far it had come, and goes on from there.
 *
 * <p>Its first commit shows this generation's tables in place of the last one's. That commit takes in every record of
 * earlier generations, because a table that the deploy filled has had all of their input already.
 */
final class TableWriter {
    private static final Duration FIRST_RETRY = Duration.ofMillis(100);
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(5);

    /** A commit costs the store about as much for one row as for thousands, so they are spaced unless someone waits. */
    private static final Duration COMMIT_INTERVAL = Duration.ofMillis(80);

    /** A backlog is committed in parts of about this size. */
    private static final long COMMIT_BYTES = 16 << 20;

    private static final long PAGE_BYTES = 1 << 20;
    private static final String REMEDY =
            ". Put the right store back, or drop the application with --discard and deploy it again";

    private final Log log;
    private final Store store;
    private final StoredApplication stored;
    private final StreamInfo stream;
    private final List<Layout> layouts;
    private final Thread thread;
    private final ConcurrentLinkedQueue<Waiter> waiters = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Void> stopRequested = new CompletableFuture<>();
    private final CompletableFuture<Void> firstAttempt = new CompletableFuture<>();
    private @Nullable TableWriter predecessor;
    private volatile long position;
    private volatile @Nullable String problem;
    private volatile @Nullable LogReader sleepingOn;

    private record Waiter(long position, CompletableFuture<Void> reached) {}

    /** It begins once {@code predecessor}, which it stops, has ended. */
    TableWriter(
            Log log,
            Store store,
            StoredApplication stored,
            Plan plan,
            StreamInfo stream,
            @Nullable TableWriter predecessor) {
        this.log = log;
        this.store = store;
        this.stored = stored;
        this.stream = stream;
        this.predecessor = predecessor;
        position = predecessor == null ? 0 : predecessor.position;
        layouts = stored.tables().stream().map(placement -> placement.in(plan)).toList();
        thread = new Thread(this::runUntilStopped, "tables-" + stored.name());
        thread.setDaemon(true);
    }

    /** Tells an application's tables from those of a namesake with another log. */
    static String originOf(StreamInfo stream) {
        return stream.createdAt() + "/" + stream.id();
    }

    void start() {
        thread.start();
    }

    /** The store has every record up to here. It is 0 until the store has said. */
    long position() {
        return position;
    }

    ApplicationStatus.Tables status() {
        long lag = log.read(stream, 0, position, 1, 0).records().stream()
                .mapToLong(record -> Math.max(0, log.now() - record.logTime()))
                .sum();
        return new ApplicationStatus.Tables(
                stored.tables().stream().map(Placement::table).toList(), lag, problem);
    }

    /** Completes once the tables are shown, or the first try at that has failed. */
    CompletableFuture<Void> firstAttempt() {
        return firstAttempt;
    }

    /** Gives true once the store has all that is in the log now, or false if this writer is stopped first. */
    CompletableFuture<Boolean> caughtUp() {
        Waiter waiter = new Waiter(log.head().position(), new CompletableFuture<>());
        waiters.add(waiter);
        LockSupport.unpark(thread);
        return waiter.reached.applyToEither(stopRequested, done -> waiter.reached.isDone());
    }

    void requestStop() {
        stopRequested.complete(null);
        LockSupport.unpark(thread);
    }

    void stop() {
        requestStop();
        try {
            thread.join();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while stopping the tables of " + stored.name(), interrupted);
        }
    }

    private void runUntilStopped() {
        Optional.ofNullable(predecessor).ifPresent(TableWriter::stop);
        predecessor = null;
        Runnable unsubscribe = log.onCommit(this::wakeIfNeeded);
        for (Duration delay = FIRST_RETRY; !stopRequested.isDone(); ) {
            try (StoreWriter writer = new StoreWriter(store, stored.name())) {
                run(writer);
            } catch (RuntimeException | VirtualMachineError | LinkageError failure) {
                delay = problem == null ? FIRST_RETRY : Collections.min(List.of(delay.multipliedBy(2), LONGEST_RETRY));
                problem = Worker.describe(failure);
                firstAttempt.complete(null);
                stopRequested
                        .copy()
                        .completeOnTimeout(null, delay.toMillis(), TimeUnit.MILLISECONDS)
                        .join();
            }
        }
        unsubscribe.run();
    }

    private void run(StoreWriter writer) {
        Progress committed = writer.claim(originOf(stream));
        verify(committed, writer);
        position = committed.position();
        writer.prepare(stored.generation(), layouts);
        Copier copier = new Copier(writer, committed);
        for (boolean shown = false; !stopRequested.isDone(); shown = true) {
            long nextCommit = System.nanoTime() + COMMIT_INTERVAL.toNanos();
            long head = log.head().position();
            boolean whole = copier.copyUpTo(head);
            if (!shown || !copier.progress.equals(committed)) {
                writer.commit(committed, copier.progress);
                committed = copier.progress;
                position = committed.position();
            }
            problem = null;
            firstAttempt.complete(null);
            long reached = whole ? head : position;
            waiters.removeIf(waiter -> waiter.position <= reached && waiter.reached.complete(null));
            if (copier.superseded) {
                stopRequested.join();
            } else if (whole) {
                sleep(copier.reader, nextCommit);
            }
        }
    }

    /** Refuses a store that is not at some point of this log, since its tables would then be wrong without a sign. */
    private void verify(Progress progress, StoreWriter writer) {
        long trimmed = log.stream(stream.name()).orElse(stream).trimmedThrough();
        if (!progress.origin().equals(originOf(stream))) {
            throw new StoreException("The store holds the tables of an application called " + stored.name()
                    + " from another data folder. Give this server a database of its own");
        }
        if (progress.position() < trimmed
                || stored.tables().stream().anyMatch(table -> table.filled() && !writer.holds(table.storage()))) {
            throw new StoreException("The store lacks rows that were written to it" + REMEDY);
        }
        if (progress.position() > trimmed
                && log.read(stream, 0, progress.position() - 1, 1, 0).records().stream()
                        .noneMatch(record ->
                                record.position() == progress.position() && record.logTime() == progress.logTime())) {
            throw new StoreException("The store holds rows from after the end of this data folder's log" + REMEDY);
        }
    }

    private void sleep(LogReader reader, long notBefore) {
        while (waiters.isEmpty() && !stopRequested.isDone() && System.nanoTime() - notBefore < 0) {
            LockSupport.parkNanos(this, notBefore - System.nanoTime());
        }
        sleepingOn = reader;
        if (waiters.isEmpty() && !stopRequested.isDone() && !reader.mayHaveMore()) {
            LockSupport.park(this);
        }
        sleepingOn = null;
    }

    private void wakeIfNeeded() {
        LogReader reader = sleepingOn;
        if (reader != null && reader.mayHaveMore()) {
            LockSupport.unpark(thread);
        }
    }

    /** Gives the store's writer records, and stops only where it may commit. */
    private final class Copier {
        final LogReader reader;
        Progress progress;

        /** Whether it has met a record of a later generation, which is its successor's to write. */
        boolean superseded;

        private final StoreWriter writer;
        private final List<String> storages =
                layouts.stream().map(Layout::storage).toList();
        private final List<FeedCodec> codecs =
                layouts.stream().map(FeedCodec::new).toList();
        private final Deque<LogRecord> unread = new ArrayDeque<>();

        Copier(StoreWriter writer, Progress from) {
            this.writer = writer;
            progress = from;
            reader = log.reader(List.of(stream), from.position());
        }

        /** Returns whether it came all the way. The records of one transaction share a log time. */
        boolean copyUpTo(long head) {
            for (long bytes = 0;
                    !unread.isEmpty() || unread.addAll(reader.next(head, Integer.MAX_VALUE, PAGE_BYTES)); ) {
                LogRecord record = unread.getFirst();
                long generation = FeedCodec.generationOf(record);
                superseded = generation > stored.generation();
                if (superseded
                        || (generation == stored.generation()
                                && bytes >= COMMIT_BYTES
                                && record.logTime() != progress.logTime())) {
                    return false;
                }
                int table = storages.indexOf(unread.removeFirst().partitionKey());
                if (table >= 0) {
                    FeedCodec.Rows rows = codecs.get(table).decode(record);
                    writer.add(table, rows.values(), rows.rowtimes());
                }
                bytes += record.data().length;
                progress = new Progress(progress.origin(), record.position(), record.logTime());
            }
            return true;
        }
    }
}
