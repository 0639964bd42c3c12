package pumphouse.runtime.cluster;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import pumphouse.log.LogRecord;
import pumphouse.log.StreamLog;
import pumphouse.rows.Batch;
import pumphouse.runtime.server.ApplicationException;
import pumphouse.runtime.server.Compilation;
import pumphouse.runtime.server.Inspection;
import pumphouse.runtime.watch.WatchedOutput;
import pumphouse.sql.plan.StreamDefinition;

/** A look into an application that Flink runs, as far as the log shows it. */
final class ClusterInspection extends Inspection {
    private final StreamLog log;
    private final Compilation application;
    private final FiringAlerts alerts;

    ClusterInspection(StreamLog log, Compilation application, FiringAlerts alerts) {
        super(log, application);
        this.log = log;
        this.application = application;
        this.alerts = alerts;
    }

    @Override
    public Optional<WatchedOutput> output() {
        throw new ApplicationException(
                ApplicationException.Reason.UNSUPPORTED,
                "On a cluster, the rows between pumps stay inside Flink. Look at a durable stream, or preview the SQL");
    }

    @Override
    public CompletableFuture<Map<StreamDefinition, Batch>> firing() {
        Map<String, String> streams = Assignment.find(log, application.stored().name())
                .filter(assignment -> application.stored().running())
                .map(Assignment::alerts)
                .orElse(Map.of());
        Map<StreamDefinition, Batch> firing = new LinkedHashMap<>();
        plan().stream()
                .flatMap(plan -> plan.streams().stream())
                .forEach(alert -> Optional.ofNullable(streams.get(alert.name()))
                        .flatMap(log::stream)
                        .ifPresent(changes -> firing.put(alert, alerts.of(alert, changes))));
        return CompletableFuture.completedFuture(firing);
    }

    @Override
    public Function<LogRecord, Replayability> replayability() {
        return error -> Replayability.IMPOSSIBLE;
    }
}
