package pumphouse.runtime.cluster;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import pumphouse.log.Writes;
import pumphouse.log.kafka.KafkaLog;
import pumphouse.runtime.server.ApplicationException;
import pumphouse.runtime.server.Compilation;
import pumphouse.runtime.server.Dispatch;
import pumphouse.runtime.server.Program;
import pumphouse.runtime.server.Registry;
import pumphouse.runtime.server.StoredApplication;
import pumphouse.store.Store;
import pumphouse.store.StoreException;
import pumphouse.store.StoreWriter;

/** How far jobs, table writers and sinks have come, as any server can tell, and whether a change would lose their rows. */
record Backlog(KafkaLog log, Store store, Roster roster) {
    private static final Duration FOR_EVER = Duration.ofDays(36_500);

    /** How long a deploy or a drop waits for a store or a sink. */
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    /** Later than every record that is in the log now. This server's own clock may differ from the brokers'. */
    long brokerTime() {
        return Writes.await(log.heartbeat(new Registry(log).ensureStream(Registry.CLOCK_STREAM), false))
                        .logTime()
                + 1;
    }

    /** Returns once the job has committed the output of the input before {@code time}, or the application is not running. */
    void awaitJob(String name, long time) {
        Patience.until(
                FOR_EVER,
                () -> roster.find(name)
                        .filter(application -> application.stored().running() && application.program() != null)
                        .flatMap(application -> TablesTopic.find(log, name)
                                .map(topic -> topic.lastMarker()
                                        .map(TablesTopic.Marker::progress)
                                        .filter(last -> last.generation()
                                                        == application.stored().generation()
                                                && last.logTime() >= time)
                                        .isPresent()))
                        .orElse(true));
    }

    /** Returns once the store has all that the job has committed by now, or the application is gone. */
    void awaitStore(String name) {
        awaitStore(name, FOR_EVER);
    }

    /** {@code losses} says, for each storage, why its rows would not survive. A store that is behind is taken to have rows. */
    void refuseTableLosses(String name, Map<String, String> losses, String remedy) {
        if (losses.isEmpty()) {
            return;
        }
        List<String> reasons = List.copyOf(losses.values());
        if (awaitStore(name, PATIENCE)) {
            try (StoreWriter inspector = new StoreWriter(store, name)) {
                reasons = losses.keySet().stream()
                        .filter(inspector::hasRows)
                        .map(losses::get)
                        .toList();
            }
        }
        if (!reasons.isEmpty()) {
            throw ApplicationException.losesStoredRows(reasons, remedy);
        }
    }

    /** Gives the sinks that are to be removed a while to deliver their rows. The application's job must have ended. */
    void refuseSinkLosses(Compilation application, Set<String> removed, String remedy) {
        if (!Patience.until(PATIENCE, () -> behind(application, removed).isEmpty())) {
            throw ApplicationException.losesUndeliveredRows(behind(application, removed), remedy);
        }
    }

    private boolean awaitStore(String name, Duration longest) {
        return TablesTopic.find(log, name)
                .flatMap(topic -> topic.lastMarker()
                        .map(marker ->
                                Patience.until(longest, () -> roster.find(name).isEmpty() || hasStored(topic, marker))))
                .orElse(true);
    }

    private boolean hasStored(TablesTopic topic, TablesTopic.Marker marker) {
        try {
            return topic.storedThrough(store) >= marker.position();
        } catch (StoreException down) {
            return false;
        }
    }

    /** The sinks of an application that no longer compiles cannot be asked, and count as behind. */
    private List<String> behind(Compilation application, Set<String> sinks) {
        StoredApplication stored = application.stored();
        List<Dispatch> dispatches =
                application.compiled().map(Program::dispatches).orElse(List.of());
        return sinks.stream()
                .filter(sink -> dispatches.stream()
                        .filter(dispatch -> dispatch.sink().name().equals(sink))
                        .allMatch(dispatch -> dispatch.driver(
                                        log,
                                        stored.name(),
                                        requireNonNull(stored.sinks().get(sink)))
                                .hasBacklog()))
                .sorted()
                .toList();
    }
}
