package pumphouse.runtime.server;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import pumphouse.connectors.StartPoint;
import pumphouse.log.Bookmark;
import pumphouse.log.StreamLog;
import pumphouse.runtime.connect.ConnectorStatus;
import pumphouse.runtime.connect.SinkCursor;
import pumphouse.runtime.connect.SinkDriver;
import pumphouse.runtime.connect.SourceDriver;

/**
 * The drivers of one application's sources and sinks. Sources run while the application does. Sinks always run, so a
 * stopped application still delivers what it has emitted.
 *
 * <p>Changes must take turns; a status may be read by any thread.
 */
public final class Connections {
    /** How long a delivery that is under way may go on when its sink is to stop. Cut short, it may be repeated. */
    private static final Duration GRACE = Duration.ofSeconds(5);

    /** How long a deploy, a drop or a shutdown waits for a system that does not answer. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final StreamLog log;
    private final Map<String, SourceDriver> sources = new ConcurrentSkipListMap<>();
    private final Map<String, SinkDriver> sinks = new ConcurrentSkipListMap<>();

    /** The ends of the drivers that have been stopped, which their successors wait for. */
    private final Map<String, CompletableFuture<Void>> ending = new HashMap<>();

    public Connections(StreamLog log) {
        this.log = log;
    }

    /** Replaces the sources' drivers. */
    public void startSources(StoredApplication application, List<Supply> supplies) {
        stopSources();
        sources.clear();
        for (Supply supply : supplies) {
            SourceDriver driver = supply.driver(
                    log,
                    application.name(),
                    application.hasBegun() ? application.requestedStart() : StartPoint.EARLIEST,
                    application.outsets().get(supply.source().name()));
            sources.put(supply.source().name(), driver);
            driver.start(endOf("source " + supply.source().name()));
        }
    }

    /** Their last status is still given. */
    void stopSources() {
        sources.forEach((name, driver) -> ending.put("source " + name, driver.stop(Duration.ZERO)));
    }

    /** Returns once they fetch no more, or have had long enough. */
    void stopSourcesAndWait() {
        stopSources();
        sources.keySet().forEach(name -> waitFor(endOf("source " + name)));
    }

    /** Replaces the sinks' drivers. */
    public void startSinks(StoredApplication application, List<Dispatch> dispatches) {
        List.copyOf(sinks.keySet()).forEach(this::stopSink);
        dispatches.forEach(dispatch -> startSink(application, dispatch));
    }

    /** Skips a sink's backlog, or rewinds it to the rows that were emitted from {@code to} on. */
    void seek(StoredApplication application, Dispatch dispatch, StartPoint to) {
        String name = dispatch.sink().name();
        stopSinkAndWait(name);
        try {
            SinkCursor.seek(log, requireNonNull(application.sinks().get(name)).id(), to);
        } finally {
            startSink(application, dispatch);
        }
    }

    /** Returns once it delivers no more, or has had long enough. */
    void stopSinkAndWait(String name) {
        stopSink(name);
        waitFor(endOf("sink " + name));
    }

    /** Completes once every sink has delivered the rows that are in the log now, however long that takes. */
    public CompletableFuture<Void> drain() {
        return CompletableFuture.allOf(
                sinks.values().stream().map(SinkDriver::drain).toArray(CompletableFuture[]::new));
    }

    /** Gives sinks that are to be removed a while to deliver their rows, unless they are failing, and refuses if one has not. */
    void refuseLosses(Map<String, StoredSink> removed, String remedy) {
        Map<String, CompletableFuture<Void>> drains = new TreeMap<>();
        removed.forEach((name, stored) -> drains.put(name, drain(name, stored)));
        waitFor(CompletableFuture.allOf(drains.keySet().stream()
                .filter(name -> Optional.ofNullable(sinks.get(name))
                        .filter(driver -> driver.problem() == null)
                        .isPresent())
                .map(drains::get)
                .toArray(CompletableFuture[]::new)));
        drains.values().removeIf(CompletableFuture::isDone);
        if (!drains.isEmpty()) {
            throw ApplicationException.losesUndeliveredRows(drains.keySet(), remedy);
        }
    }

    public List<ConnectorStatus> statuses() {
        return Stream.concat(
                        sources.values().stream().map(SourceDriver::status),
                        sinks.values().stream().map(SinkDriver::status))
                .toList();
    }

    /** Completes once every driver has ended, or has had long enough. */
    public CompletableFuture<Void> close() {
        stopSources();
        List.copyOf(sinks.keySet()).forEach(this::stopSink);
        return CompletableFuture.allOf(ending.values().toArray(CompletableFuture[]::new))
                .completeOnTimeout(null, PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** A sink with no driver is of an application that no longer compiles. */
    private CompletableFuture<Void> drain(String name, StoredSink stored) {
        SinkDriver driver = sinks.get(name);
        if (driver != null) {
            return driver.drain();
        }
        boolean hasBacklog = SinkCursor.find(log, stored.id())
                .flatMap(cursor -> log.stream(cursor.stream()).map(stream -> log.reader(stream, cursor.bookmark())))
                .filter(reader -> !reader.next(Bookmark.END, 1, 1).isEmpty())
                .isPresent();
        return hasBacklog ? new CompletableFuture<>() : CompletableFuture.completedFuture(null);
    }

    private void startSink(StoredApplication application, Dispatch dispatch) {
        String name = dispatch.sink().name();
        SinkDriver driver = dispatch.driver(
                log, application.name(), requireNonNull(application.sinks().get(name)));
        sinks.put(name, driver);
        driver.start(endOf("sink " + name));
    }

    private void stopSink(String name) {
        Optional.ofNullable(sinks.remove(name)).ifPresent(driver -> ending.put("sink " + name, driver.stop(GRACE)));
    }

    private CompletableFuture<Void> endOf(String driver) {
        return ending.getOrDefault(driver, CompletableFuture.completedFuture(null));
    }

    private static void waitFor(CompletableFuture<Void> event) {
        event.copy()
                .completeOnTimeout(null, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
