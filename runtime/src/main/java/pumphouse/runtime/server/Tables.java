package pumphouse.runtime.server;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Output;
import pumphouse.log.Log;
import pumphouse.log.StreamInfo;
import pumphouse.log.Writes;
import pumphouse.rows.Batch;
import pumphouse.sql.plan.Plan;
import pumphouse.store.Layout;
import pumphouse.store.Store;
import pumphouse.store.StoreException;
import pumphouse.store.StoreWriter;

/**
 * The store's side of all applications. The log says which tables there are, and a {@link TableWriter} makes the store follow,
 * so no change needs the two to agree in one step.
 *
 * <p>An application that has ever had a table has a hidden stream for its feeds. Where that stream outlives the
 * application, the store has still to be cleared.
 */
final class Tables {
    private static final String STREAMS = StreamInfo.HIDDEN + "tables/";

    /** How long feeds stay in the log though the store has them. */
    private static final Duration RETENTION = Duration.ofHours(1);

    /** How long a deploy or a drop waits for a store that does not answer. */
    private static final long PATIENCE_SECONDS = 15;

    private final Log log;
    private final Store store;
    private final Registry registry;
    private final Map<String, TableWriter> writers = new ConcurrentHashMap<>();

    /** Takes the rows that fill new tables. */
    interface Filling extends Output, AutoCloseable {
        default void commit() {}

        @Override
        default void close() {}
    }

    Tables(Log log, Store store, Registry registry) {
        this.log = log;
        this.store = store;
        this.registry = registry;
    }

    static String streamOf(String application) {
        return STREAMS + application;
    }

    /** {@code losses} is as in {@link TableChanges}. A store that cannot say is taken to have rows. */
    void refuseLosses(String application, Map<String, String> losses, String remedy) {
        if (losses.isEmpty()) {
            return;
        }
        List<String> reasons = new ArrayList<>(losses.values());
        TableWriter writer = writers.get(application);
        if (writer != null
                && writer.status().problem() == null
                && writer.caughtUp()
                        .completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS)
                        .join()) {
            try (StoreWriter inspector = new StoreWriter(store, application)) {
                reasons.clear();
                losses.keySet().stream()
                        .filter(inspector::hasRows)
                        .map(losses::get)
                        .forEach(reasons::add);
            }
        }
        if (!reasons.isEmpty()) {
            throw ApplicationException.losesStoredRows(reasons, remedy);
        }
    }

    /** Readies the log for a generation that is about to begin. */
    void prepare(StoredApplication next) {
        if (registry.find(next.name()).isEmpty()) {
            remove(next.name());
        }
        if (!next.tables().isEmpty() && log.stream(streamOf(next.name())).isEmpty()) {
            Writes.await(log.createStream(streamOf(next.name()), 1, stream -> stream.withRetention(RETENTION)));
        }
    }

    /** With nothing to fill, it drops all rows and leaves the store alone. */
    Filling fill(StoredApplication next, Plan plan, List<Placement> placements) {
        if (placements.isEmpty()) {
            return (stream, rows, rowtimes) -> {};
        }
        List<Layout> layouts =
                placements.stream().map(placement -> placement.in(plan)).toList();
        List<String> feeds =
                layouts.stream().map(layout -> layout.table().feed()).toList();
        StoreWriter writer = new StoreWriter(store, next.name());
        try {
            writer.prepare(next.generation(), layouts);
        } catch (StoreException failure) {
            writer.close();
            throw failure;
        }
        return new Filling() {
            @Override
            public void accept(String stream, Batch rows, long[] rowtimes) {
                if (feeds.contains(stream)) {
                    writer.add(feeds.indexOf(stream), rows, rowtimes);
                }
            }

            @Override
            public void commit() {
                writer.commitUnseen();
            }

            @Override
            public void close() {
                writer.close();
            }
        };
    }

    /** Starts to write for the generation that is in force, whether or not the application runs. */
    void follow(Deployed application) {
        String name = application.stored().name();
        application
                .program()
                .ifPresent(program -> log.stream(streamOf(name)).ifPresent(stream -> {
                    TableWriter writer = new TableWriter(
                            log, store, application.stored(), program.plan(), stream, writers.get(name));
                    TableWriter replaced = writers.put(name, writer);
                    Optional.ofNullable(replaced).ifPresent(TableWriter::requestStop);
                    writer.start();
                }));
    }

    /** Waits a while for a new generation's tables to be shown. Returns a warning if they are not. */
    Optional<String> awaitShown(String application) {
        TableWriter writer = writers.get(application);
        if (writer == null) {
            return Optional.empty();
        }
        writer.firstAttempt()
                .copy()
                .completeOnTimeout(null, PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join();
        return Optional.ofNullable(
                        writer.firstAttempt().isDone() ? writer.status().problem() : "The store is still at work")
                .map(why -> "The tables are not up to date yet, and will follow. " + why);
    }

    /** Completes once the store has all the feeds that are in the log now, or the application is gone. */
    CompletableFuture<Void> caughtUp(String application) {
        TableWriter writer = writers.get(application);
        return writer == null
                ? CompletableFuture.completedFuture(null)
                : writer.caughtUp()
                        .thenCompose(
                                reached -> reached ? CompletableFuture.completedFuture(null) : caughtUp(application));
    }

    ApplicationStatus.@Nullable Tables status(String application) {
        TableWriter writer = writers.get(application);
        return writer == null ? null : writer.status();
    }

    /** The position after which the store has still to be given the records of {@code stream}. */
    long neededAfter(StreamInfo stream) {
        return ownerOf(stream)
                .map(application -> Optional.ofNullable(writers.get(application))
                        .map(TableWriter::position)
                        .orElse(0L))
                .orElse(Long.MAX_VALUE);
    }

    /** Clears the store of the applications that have been dropped. No deploy may be under way. */
    void sweep() {
        log.streams().stream()
                .flatMap(stream -> ownerOf(stream).stream())
                .filter(application -> registry.find(application).isEmpty())
                .forEach(this::remove);
    }

    /** Clears the store of an application that the log no longer has. */
    void remove(String application) {
        Optional.ofNullable(writers.remove(application)).ifPresent(TableWriter::stop);
        log.stream(streamOf(application)).ifPresent(stream -> {
            try (StoreWriter writer = new StoreWriter(store, application)) {
                writer.remove(TableWriter.originOf(stream));
            }
            Writes.await(log.deleteStream(stream));
        });
    }

    void close() {
        List<TableWriter> running = List.copyOf(writers.values());
        writers.clear();
        running.forEach(TableWriter::requestStop);
        running.forEach(TableWriter::stop);
    }

    private static Optional<String> ownerOf(StreamInfo stream) {
        return Optional.of(stream.name())
                .filter(name -> name.startsWith(STREAMS))
                .map(name -> name.substring(STREAMS.length()));
    }
}
