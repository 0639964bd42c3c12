package pumphouse.runtime.cluster;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import pumphouse.log.kafka.KafkaLog;
import pumphouse.runtime.server.ApplicationException;
import pumphouse.runtime.server.ApplicationStatus;
import pumphouse.runtime.server.ApplicationStatus.State;
import pumphouse.runtime.server.Compilation;
import pumphouse.runtime.server.Connections;
import pumphouse.runtime.server.Placement;
import pumphouse.runtime.server.Program;
import pumphouse.runtime.server.StoredApplication;
import pumphouse.store.Store;

/** All of an application that is not its job: its table writer, its connectors, and its status. One server has it. */
final class Steward implements Duties.Duty {
    /** A job whose last marker is this recent is well, and Flink is not asked. */
    private static final Duration RECENT = Duration.ofSeconds(5);

    private static final Duration STALLED = Duration.ofMinutes(1);
    private static final Duration GRACE = Duration.ofSeconds(5);

    private final KafkaLog log;
    private final Flink flink;
    private final StoredApplication stored;
    private final TablesTopic topic;
    private final Connections connections;
    private final @Nullable TableFollower tables;
    private CompletableFuture<Void> draining = CompletableFuture.completedFuture(null);
    private String watchedJob = "";
    private final long began;

    /** Markers from before this time are of an earlier job. */
    private long watchedSince;

    private record Health(State state, @Nullable String problem) {}

    Steward(TablesTopic topic, Store store, Flink flink, Compilation application) {
        this.topic = topic;
        this.flink = flink;
        log = topic.log();
        stored = application.stored();
        began = log.now();
        connections = new Connections(log);
        tables = application
                .compiled()
                .map(program -> new TableFollower(topic, store, stored, program.plan()))
                .orElse(null);
        try {
            connections.startSinks(
                    stored, application.compiled().map(Program::dispatches).orElse(List.of()));
            if (stored.running()) {
                connections.startSources(stored, application.supplies());
            }
        } catch (RuntimeException failure) {
            connections.close().join();
            throw failure;
        }
        Optional.ofNullable(tables).ifPresent(writer -> writer.start(CompletableFuture.completedFuture(null)));
    }

    static String dutyOf(String application) {
        return "application/" + application;
    }

    String application() {
        return stored.name();
    }

    /** It asks Kafka, and perhaps Flink. While there is no job, it also keeps the sinks from lingering over a parcel. */
    Report observe() {
        Submission job = Submission.find(log, stored.name()).orElse(null);
        if (job != null && job.hasEnded() && draining.isDone()) {
            draining = connections.drain();
        }
        if (job != null && !job.job().equals(watchedJob)) {
            watchedSince = watchedJob.isEmpty() && job.phase() == Submission.Phase.ACCEPTED ? 0 : log.now();
            watchedJob = job.job();
        }
        Optional<TablesTopic.Marker> marker = topic.lastMarker();
        Health health = healthOf(
                job,
                marker.filter(last -> last.progress().generation() == stored.generation())
                        .map(TablesTopic.Marker::writtenAt)
                        .orElse(0L));
        return new Report(
                Report.FORMAT_VERSION,
                stored.generation(),
                watchedJob,
                log.now(),
                health.state,
                health.problem,
                marker.map(TablesTopic.Marker::progress).orElse(null),
                connections.statuses(),
                tables == null ? null : statusOf(tables, marker));
    }

    @Override
    public void stop() {
        CompletableFuture<Void> closing = connections.close();
        Optional.ofNullable(tables)
                .ifPresent(writer -> writer.stop(GRACE)
                        .completeOnTimeout(null, 2 * GRACE.toMillis(), TimeUnit.MILLISECONDS)
                        .join());
        closing.join();
    }

    /** {@code job} is null for one that something else runs, or that has not been submitted yet. */
    private Health healthOf(@Nullable Submission job, long lastMarker) {
        long now = log.now();
        if (lastMarker >= watchedSince && now - lastMarker < RECENT.toMillis()) {
            return new Health(State.RUNNING, null);
        }
        if (!stored.running() || (job != null && job.phase() != Submission.Phase.ACCEPTED)) {
            return new Health(State.RECOVERING, null);
        }
        try {
            Optional<String> failure = job == null ? Optional.empty() : flink.lastFailure(job.job(), lastMarker);
            if (failure.isPresent()) {
                return new Health(State.FAILING, failure.get());
            }
        } catch (ApplicationException unanswered) {
            return new Health(State.FAILING, unanswered.getMessage());
        }
        long quiet = now - Math.max(lastMarker, Math.max(watchedSince, began));
        if (quiet > STALLED.toMillis()) {
            return new Health(
                    State.FAILING,
                    "Its job has completed no checkpoint for %d seconds. See whether Flink runs it, and has the slots"
                            .formatted(quiet / 1000));
        }
        return new Health(lastMarker > watchedSince ? State.RUNNING : State.RECOVERING, null);
    }

    private ApplicationStatus.@Nullable Tables statusOf(TableFollower writer, Optional<TablesTopic.Marker> marker) {
        if (writer.committed().isEmpty() && writer.problem() == null) {
            return null;
        }
        long lag = writer.committed()
                .filter(committed -> committed.position() > 0)
                .flatMap(committed -> marker.map(last -> Math.max(0, last.writtenAt() - committed.logTime())))
                .orElse(0L);
        return new ApplicationStatus.Tables(
                stored.tables().stream().map(Placement::table).toList(), lag, writer.problem());
    }
}
