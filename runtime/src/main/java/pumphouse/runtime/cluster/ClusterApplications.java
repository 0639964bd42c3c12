package pumphouse.runtime.cluster;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.StartPoint;
import pumphouse.log.StreamInfo;
import pumphouse.log.Transaction;
import pumphouse.log.Writes;
import pumphouse.log.kafka.KafkaLog;
import pumphouse.runtime.connect.SinkCursor;
import pumphouse.runtime.server.Allowances;
import pumphouse.runtime.server.ApplicationControl;
import pumphouse.runtime.server.ApplicationException;
import pumphouse.runtime.server.ApplicationStatus;
import pumphouse.runtime.server.Compilation;
import pumphouse.runtime.server.DeployReport;
import pumphouse.runtime.server.Deployment;
import pumphouse.runtime.server.Generations;
import pumphouse.runtime.server.Inspection;
import pumphouse.runtime.server.Program;
import pumphouse.runtime.server.Registry;
import pumphouse.runtime.server.ReplayReport;
import pumphouse.runtime.server.StoredApplication;
import pumphouse.runtime.server.Upkeep;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.text.SqlException;
import pumphouse.sql.text.SqlText;
import pumphouse.store.Store;
import pumphouse.store.StoreLocks;

/**
 * The applications of a cluster, as one of its servers sees them. The log says what is to run, and Flink runs it.
 *
 * <p>A change is made under a lock that all servers share: it writes what is wanted, and then makes the job agree. Each
 * server also makes the jobs agree every few seconds, which finishes what a crash cut short and brings back a job that Flink
 * has lost. So a server keeps nothing of its own.
 */
public final class ClusterApplications implements ApplicationControl {
    private static final String CHANGES = "changes";
    private static final String DISCARD = "Drop with --discard to accept that";
    private static final Duration TABLES_PATIENCE = Duration.ofSeconds(15);

    private final KafkaLog log;
    private final Store store;
    private final Generations generations;
    private final Roster roster;
    private final Flink flink;
    private final Jobs jobs;
    private final Duties duties;
    private final Backlog backlog;
    private final ClusterDeployer deployer;
    private final Sweeper sweeper;
    private final Statuses statuses;
    private final Supervision supervision;
    private final FiringAlerts alerts;
    private final Upkeep upkeep = new Upkeep();
    private final ExecutorService waiters = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "cluster-waiter");
        thread.setDaemon(true);
        return thread;
    });
    private volatile boolean serving;

    /** It can make changes at once, but does none of the cluster's standing work until {@link #serve}. */
    public ClusterApplications(KafkaLog log, Store store, ClusterSettings settings, Allowances allowances) {
        this.log = log;
        this.store = store;
        generations = new Generations(log, new Registry(log), allowances);
        roster = new Roster(generations);
        flink = new Flink(settings);
        jobs = new Jobs(log, settings, flink);
        duties = new Duties(new StoreLocks(store), log.settings().prefix());
        backlog = new Backlog(log, store, roster);
        deployer = new ClusterDeployer(log, generations, roster, jobs, backlog);
        sweeper = new Sweeper(log, store, roster, duties);
        statuses = new Statuses(log, duties);
        supervision = new Supervision(deployer, statuses);
        alerts = new FiringAlerts(log);
        upkeep.every(Duration.ofMillis(250), "take up duties", () -> duties.keep(serving ? wantedDuties() : Map.of()));
    }

    /** From now on it takes its turn at heartbeats, table writers, connectors, retention and watching the jobs. */
    public void serve() {
        serving = true;
        upkeep.every(Report.INTERVAL, "report on applications", statuses::publish);
        upkeep.every(Duration.ofSeconds(2), "watch the jobs", () -> changeIfFree(supervision::attendToAll));
        upkeep.every(Duration.ofMinutes(1), "apply retention", this::trim);
    }

    @Override
    public DeployReport check(Deployment deployment) {
        log.catchUp();
        return deployer.check(deployment);
    }

    /** If Flink does not take the job, the report warns of that, and it is tried again from time to time. */
    @Override
    public DeployReport deploy(Deployment deployment) {
        DeployReport report = change(() -> replace(deployment, null, UnaryOperator.identity()));
        return report.withWarnings(awaitTables(deployment.name()).stream().toList());
    }

    @Override
    public void deployStopped(Deployment deployment) {
        change(() -> replace(deployment, null, stored -> stored.withRunning(false)));
        var unused = awaitTables(deployment.name());
    }

    /**
     * Deploys unless that very deployment is in force, and starts the job: from a savepoint of the one that runs, if the
     * parallelism differs.
     */
    public DeployReport submit(Deployment deployment, JobOptions options) {
        String name = deployment.name();
        return change(() -> {
            Optional.ofNullable(options.from()).ifPresent(checkpoint -> jobs.recover(name, checkpoint));
            boolean isUnchanged = isInForce(deployment);
            if (roster.find(name).isEmpty()) {
                sweeper.sweep();
            } else if (roster.assignmentOf(name).isExternal() != options.isExternal()) {
                throw new ApplicationException(
                        ApplicationException.Reason.IN_USE,
                        "The job of %s is run %s. Drop the application to run it the other way"
                                .formatted(name, options.isExternal() ? "by Pumphouse" : "from its description"));
            }
            DeployReport report = isUnchanged
                    ? deployer.check(deployment)
                    : deployer.deploy(deployment, null, options, UnaryOperator.identity());
            Transaction running = Registry.saving(roster.get(name).stored().withRunning(true));
            Optional.ofNullable(options.parallelism())
                    .ifPresent(wanted ->
                            roster.assignmentOf(name).withParallelism(wanted).addTo(running, log, name));
            Writes.await(log.commit(running));
            supervision.align(name);
            return report;
        });
    }

    /** Flink's id for the application's job, unless it has none that is live. */
    public Optional<String> jobOf(String name) {
        return Submission.find(log, name).filter(job -> !job.hasEnded()).map(Submission::job);
    }

    /** With no settings for Flink: they are for whatever runs the job to choose. */
    public JobDescription describe(String name) {
        Compilation application = roster.get(name);
        Program program = application
                .compiled()
                .orElseThrow(() -> new ApplicationException(
                        ApplicationException.Reason.IN_USE,
                        name + " has no job yet. "
                                + SqlException.messageWithoutSql(requireNonNull(application.failure()))));
        return new Descriptions(log, application.stored(), program, roster.assignmentOf(name)).with(Map.of());
    }

    @Override
    public boolean isInForce(Deployment deployment) {
        return roster.find(deployment.name())
                .filter(current -> generations.isSame(deployment, current))
                .isPresent();
    }

    @Override
    public Optional<RecordLayout> layoutOf(String stream) {
        return programs().flatMap(program -> program.layoutOf(stream).stream()).findFirst();
    }

    @Override
    public void start(String name) {
        change(() -> setRunning(name, true));
    }

    @Override
    public void stop(String name) {
        change(() -> setRunning(name, false));
    }

    @Override
    public void drop(String name) {
        drop(name, false);
    }

    @Override
    public void drop(String name, boolean discard) {
        change(() -> {
            Compilation application = roster.get(name);
            if (!discard) {
                backlog.refuseTableLosses(name, application.stored().lossesByDrop(), DISCARD);
                if (!application.stored().sinks().isEmpty()) {
                    jobs.halt(name);
                    backlog.refuseSinkLosses(
                            application, application.stored().sinks().keySet(), DISCARD);
                }
            }
            jobs.discard(name);
            generations.registry().remove(name);
            sweeper.sweep();
            return application;
        });
    }

    @Override
    public void seek(String name, StartPoint to) {
        change(() -> replace(generations.redeployment(roster.get(name).stored(), false), to, UnaryOperator.identity()));
    }

    @Override
    public void seekSink(String name, String sink, StartPoint to) {
        change(() -> {
            Compilation application = roster.get(name);
            String id = requireNonNull(application
                            .stored()
                            .sinks()
                            .get(application.dispatch(sink).sink().name()))
                    .id();
            SinkCursor.seek(log, id, to);
            Writes.await(log.commit(roster.assignmentOf(name).afterSinkSeek().addTo(new Transaction(), log, name)));
            return id;
        });
    }

    @Override
    public ReplayReport replayErrors(String name) {
        throw new ApplicationException(
                ApplicationException.Reason.UNSUPPORTED,
                "A cluster cannot replay the errors of %s. Put the corrected records in their stream again"
                        .formatted(roster.get(name).stored().name()));
    }

    @Override
    public void deleteStream(StreamInfo stream) {
        change(() -> {
            programs().forEach(program -> program.refuseDeletion(stream.name()));
            return Writes.await(log.deleteStream(stream).thenApply(deleted -> stream));
        });
    }

    @Override
    public List<ApplicationStatus> statuses() {
        return roster.all().stream().map(statuses::of).toList();
    }

    @Override
    public Optional<ApplicationStatus> status(String name) {
        return roster.find(name).map(statuses::of);
    }

    @Override
    public Optional<Inspection> inspect(String name) {
        return roster.find(name).map(application -> new ClusterInspection(log, application, alerts));
    }

    @Override
    public List<SqlText> texts(String name) {
        return roster.get(name).stored().texts();
    }

    @Override
    public long firstDeployed(String name) {
        return roster.get(name).stored().startTime();
    }

    @Override
    public CompletableFuture<Void> caughtUp(String name) {
        long now = backlog.brokerTime();
        return CompletableFuture.runAsync(() -> backlog.awaitJob(name, now), waiters);
    }

    @Override
    public CompletableFuture<Void> tablesCurrent(String name) {
        return caughtUp(name).thenRunAsync(() -> backlog.awaitStore(name), waiters);
    }

    @Override
    public void backup(Path target) {
        throw new ApplicationException(
                ApplicationException.Reason.UNSUPPORTED,
                "A server of a cluster holds no data. Back up Kafka, PostgreSQL and Flink's checkpoints with their own tools");
    }

    /** Removes what is past its retention or out of use, unless a change is under way. */
    public void trim() {
        changeIfFree(() -> {
            sweeper.sweep();
            sweeper.trim();
        });
    }

    /** The jobs go on, and other servers take over this one's duties. */
    @Override
    public void close() {
        upkeep.close(Duration.ZERO);
        waiters.shutdownNow();
        duties.close();
    }

    private Stream<Program> programs() {
        return roster.all().stream().flatMap(application -> application.compiled().stream());
    }

    private Map<String, Duties.Wanted> wantedDuties() {
        Map<String, Duties.Wanted> wanted = new HashMap<>();
        wanted.put("time", new Duties.Wanted("", () -> new Timekeeper(log, roster::inputs, this::statuses)));
        for (Compilation application : roster.all()) {
            TablesTopic.find(log, application.stored().name())
                    .ifPresent(topic -> wanted.put(
                            Steward.dutyOf(topic.application()),
                            new Duties.Wanted(
                                    List.of(
                                            application.stored(),
                                            Assignment.find(log, topic.application())
                                                    .map(Assignment::sinkSeeks)),
                                    () -> new Steward(topic, store, flink, application))));
        }
        return wanted;
    }

    private <T> T change(Supplier<T> change) {
        return duties.inTurn(CHANGES, () -> {
            log.catchUp();
            return change.get();
        });
    }

    private void changeIfFree(Runnable change) {
        duties.ifFree(CHANGES, () -> {
            log.catchUp();
            change.run();
        });
    }

    private DeployReport replace(
            Deployment deployment, @Nullable StartPoint seek, UnaryOperator<StoredApplication> finish) {
        String name = deployment.name();
        if (roster.find(name).isEmpty()) {
            sweeper.sweep();
        } else {
            refuseExternal(name);
        }
        DeployReport report = deployer.deploy(deployment, seek, JobOptions.UNCHANGED, finish);
        try {
            supervision.align(name);
            return report;
        } catch (ApplicationException notYet) {
            return report.withWarnings(
                    List.of("The job has not started, and will be tried again. " + notYet.getMessage()));
        }
    }

    private StoredApplication setRunning(String name, boolean running) {
        refuseExternal(name);
        StoredApplication stored = roster.get(name).stored().withRunning(running);
        generations.registry().save(stored);
        supervision.align(name);
        return stored;
    }

    private void refuseExternal(String name) {
        if (roster.assignmentOf(name).isExternal()) {
            throw new ApplicationException(
                    ApplicationException.Reason.UNSUPPORTED,
                    "The job of " + name
                            + " is run from its description. Change it with pumphouse flink submit --describe, and start or stop it where it runs");
        }
    }

    /** Waits a while for a new generation's tables to be shown. Returns a warning if they are not. */
    private Optional<String> awaitTables(String name) {
        StoredApplication stored = roster.get(name).stored();
        Supplier<Optional<ApplicationStatus.Tables>> shown = () -> Report.find(log, name)
                .filter(report -> report.generation() >= stored.generation())
                .map(Report::tables);
        if (stored.tables().isEmpty() || !serving) {
            return Optional.empty();
        }
        return (Patience.until(TABLES_PATIENCE, () -> shown.get().isPresent())
                        ? shown.get().map(ApplicationStatus.Tables::problem)
                        : Optional.of("The store is still at work"))
                .map(why -> "The tables are not up to date yet, and will follow. " + why);
    }
}
