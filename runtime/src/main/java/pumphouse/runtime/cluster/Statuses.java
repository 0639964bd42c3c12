package pumphouse.runtime.cluster;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;
import pumphouse.log.Writes;
import pumphouse.runtime.server.ApplicationStatus;
import pumphouse.runtime.server.ApplicationStatus.State;
import pumphouse.runtime.server.Compilation;
import pumphouse.runtime.server.Placement;
import pumphouse.runtime.server.StoredApplication;

/** Publishes the reports of this server's stewards, and makes a status from any server's. */
final class Statuses {
    /** A report as old as this is of a steward that has died, or cannot write. */
    private static final Duration STALE = Duration.ofSeconds(30);

    private final StreamLog log;
    private final Duties duties;
    private final long openedAt;
    private final Map<String, String> notices = new ConcurrentHashMap<>();

    Statuses(StreamLog log, Duties duties) {
        this.log = log;
        this.duties = duties;
        openedAt = log.now();
    }

    void publish() {
        Transaction reports = new Transaction();
        duties.running(Steward.class)
                .forEach(steward ->
                        reports.put(Report.KEYS + steward.application(), VersionedJson.write(steward.observe())));
        if (!reports.keys().isEmpty()) {
            Writes.await(log.commit(reports));
        }
    }

    /** Replaces the application's last notice. */
    void notice(String application, @Nullable String notice) {
        notices.compute(application, (name, last) -> notice);
    }

    /** It makes no request, so it answers while Kafka, Flink or the store does not. */
    ApplicationStatus of(Compilation application) {
        StoredApplication stored = application.stored();
        Optional<Report> report = Report.find(log, stored.name());
        Optional<Report> current = report.filter(last -> last.generation() == stored.generation());
        ApplicationStatus.Tables tables = current.map(Report::tables)
                .filter(shown -> duties.problem().isEmpty())
                .orElseGet(() -> new ApplicationStatus.Tables(
                        stored.tables().stream().map(Placement::table).toList(),
                        0,
                        duties.problem().orElse(null)));
        return application.status(
                program -> activityOf(stored, report, current),
                stored.tables().isEmpty() ? null : tables,
                current.map(Report::connectors).orElse(List.of()));
    }

    private Compilation.Activity activityOf(
            StoredApplication stored, Optional<Report> report, Optional<Report> current) {
        Optional<Submission> job = Submission.find(log, stored.name());
        Optional<Report> ofJob = current.filter(last -> job.map(
                        live -> !live.hasEnded() && live.job().equals(last.job()))
                .orElse(true));
        Optional<String> problem = duties.problem()
                .or(() -> job.map(Submission::problem))
                .or(() -> report.filter(last -> log.now() - Math.max(last.madeAt(), openedAt) > STALE.toMillis())
                        .map(last -> "No server has reported on it lately. See whether Kafka is up"))
                .or(() -> ofJob.map(Report::problem));
        Optional<Progress> progress = report.map(Report::progress);
        return new Compilation.Activity(
                problem.isPresent() ? State.FAILING : ofJob.map(Report::state).orElse(State.RECOVERING),
                problem.orElse(null),
                Stream.ofNullable(notices.get(stored.name())).toList(),
                progress.map(last -> Math.max(0, log.now() - Math.max(last.logTime(), 0)))
                        .orElse(0L),
                progress.stream()
                        .flatMap(last -> last.counts().stream())
                        .collect(Collectors.toMap(Progress.PartCounts::part, Progress.PartCounts::counts)),
                Map.of());
    }
}
