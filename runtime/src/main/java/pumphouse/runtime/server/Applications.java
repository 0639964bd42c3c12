package pumphouse.runtime.server;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.StartPoint;
import pumphouse.log.Daemons;
import pumphouse.log.Log;
import pumphouse.log.LogException;
import pumphouse.log.StreamInfo;
import pumphouse.log.Writes;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.text.SqlException;
import pumphouse.sql.text.SqlText;
import pumphouse.store.Store;
import pumphouse.store.StoreException;

/**
 * The applications of one log. Each runs on a thread of its own, and goes on after a restart from exactly where it was.
 *
 * <p>Any thread may call any method. Those that change something block, and take turns; reading a status waits for none
 * of them. Nothing here happens by the clock unless an {@link Upkeep} is made, so a test can be the clock.
 */
public final class Applications implements ApplicationControl {
    private static final String DISCARD = "Drop with --discard to accept that";

    private final Log log;
    private final Registry registry;
    private final Store store;
    private final Tables tables;
    private final Generations generations;
    private final Deployer deployer;
    private final Heartbeats heartbeats;
    private final Refreshes refreshes;
    private final Map<String, Deployed> deployed = new ConcurrentSkipListMap<>();
    private final ConnectorDrivers connectors;

    private final Set<String> inDoubt = new HashSet<>();
    private final ExecutorService snapshotWriter = Executors.newCachedThreadPool(Daemons.named("snapshot-writer"));

    private Applications(Log log, Store store, Allowances allowances) {
        this.log = log;
        this.store = store;
        registry = new Registry(log);
        tables = new Tables(log, store, registry);
        generations = new Generations(log, registry, allowances);
        deployer = new Deployer(log, registry, generations, tables);
        refreshes = new Refreshes(allowances);
        connectors = new ConnectorDrivers(log, registry);
        heartbeats = new Heartbeats(log, registry.ensureStream(Registry.CLOCK_STREAM));
    }

    /** Starts the applications that were running. Call it before the log takes any record. */
    public static Applications open(Log log, Store store, Allowances allowances) {
        Applications applications = new Applications(log, store, allowances);
        applications
                .registry
                .all()
                .forEach(stored -> applications.install(new Deployed(log, applications.generations.load(stored))));
        applications.connectors.sweep(applications.deployed);
        return applications;
    }

    @Override
    public DeployReport check(Deployment deployment) {
        return deployer.check(deployment, deployed.get(deployment.name()));
    }

    @Override
    public synchronized DeployReport deploy(Deployment deployment) {
        resolveDoubts();
        return replace(deployment, null)
                .withWarnings(tables.awaitShown(deployment.name()).stream().toList());
    }

    @Override
    public synchronized void deployStopped(Deployment deployment) {
        resolveDoubts();
        record(deployment.name(), () -> {
            Deployed application = deployer.deploy(
                            deployment, deployed.get(deployment.name()), connectors.of(deployment.name()), null)
                    .deployed();
            registry.save(application.stored().withRunning(false));
            application.stop();
            install(application);
        });
        var unused = tables.awaitShown(deployment.name());
    }

    @Override
    public boolean isInForce(Deployment deployment) {
        Deployed current = deployed.get(deployment.name());
        return current != null && generations.isSame(deployment, current.compilation());
    }

    @Override
    public Optional<RecordLayout> layoutOf(String stream) {
        return deployed.values().stream()
                .flatMap(application -> application.program().stream())
                .flatMap(program -> program.layoutOf(stream).stream())
                .findFirst();
    }

    @Override
    public synchronized void start(String name) {
        resolveDoubts();
        Deployed application = find(name);
        if (!application.stored().running()) {
            record(name, () -> registry.save(application.stored().withRunning(true)));
            run(application);
        }
    }

    @Override
    public synchronized void limitState(String name, long bytes) {
        Deployed application = find(name);
        StateLimit limit = new StateLimit(bytes);
        registry.save(name, limit);
        application.activeWorker().ifPresent(worker -> worker.limitState(limit));
    }

    @Override
    public synchronized void stop(String name) {
        resolveDoubts();
        Deployed application = find(name);
        record(name, () -> registry.save(application.stored().withRunning(false)));
        connectors.of(name).stopSources();
        application.stop();
    }

    @Override
    public void drop(String name) {
        drop(name, false);
    }

    @Override
    public synchronized void drop(String name, boolean discard) {

        StoredApplication stored = find(name).stored();
        tables.refuseLosses(name, discard ? Map.of() : stored.lossesByDrop(), DISCARD);
        stop(name);
        try {
            connectors.of(name).refuseLosses(discard ? Map.of() : stored.sinks(), DISCARD);
        } catch (ApplicationException refusal) {
            if (stored.running()) {
                start(name);
            }
            throw refusal;
        }
        record(name, () -> registry.remove(name));
        deployed.remove(name);
        connectors.sweep(deployed);
        try {
            tables.remove(name);
        } catch (StoreException down) {
            // The application is gone all the same, and each trim tries again.
        }
    }

    @Override
    public synchronized void seek(String name, StartPoint to) {
        resolveDoubts();
        Deployed application = find(name);
        // What a source fetched during the seek would be logged after the new start.
        connectors.of(name).stopSourcesAndWait();
        try {
            replace(generations.redeployment(application.stored(), false), to);
        } catch (RuntimeException refusal) {
            if (application.stored().running() && application.equals(deployed.get(name))) {
                startSources(application);
            }
            throw refusal;
        }
    }

    @Override
    public synchronized void seekSink(String name, String sink, StartPoint to) {
        resolveDoubts();
        Deployed application = find(name);
        connectors.of(name).seek(application.stored(), application.compilation().dispatch(sink), to);
    }

    /** As {@link #caughtUp}, and then waits until the application's sinks have delivered that output, with no lingering. */
    public CompletableFuture<Void> delivered(String name) {
        return caughtUp(name).thenComposeAsync(committed -> connectors.of(name).drain());
    }

    @Override
    public synchronized ReplayReport replayErrors(String name) {
        Program program = find(name)
                .program()
                .orElseThrow(() -> new ApplicationException(
                        ApplicationException.Reason.IN_USE, "The application " + name + " has not been compiled"));
        return new ErrorReplays(log, program).replayAll();
    }

    @Override
    public synchronized void deleteStream(StreamInfo stream) {
        deployed.values()
                .forEach(application ->
                        application.program().ifPresent(program -> program.refuseDeletion(stream.name())));
        Writes.await(log.deleteStream(stream));
    }

    @Override
    public List<ApplicationStatus> statuses() {
        return deployed.values().stream().map(this::statusOf).toList();
    }

    @Override
    public Optional<ApplicationStatus> status(String name) {
        return Optional.ofNullable(deployed.get(name)).map(this::statusOf);
    }

    @Override
    public List<SqlText> texts(String name) {
        return find(name).stored().texts();
    }

    @Override
    public long firstDeployed(String name) {
        return find(name).stored().startTime();
    }

    @Override
    public CompletableFuture<Void> caughtUp(String name) {
        long position = log.head().position();
        return find(name)
                .activeWorker()
                .map(worker -> worker.reached(position))
                .orElse(CompletableFuture.completedFuture(null));
    }

    @Override
    public CompletableFuture<Void> tablesCurrent(String name) {
        return caughtUp(name).thenCompose(committed -> tables.caughtUp(name));
    }

    @Override
    public synchronized void backup(Path target) {
        store.backup(target, () -> log.backup(target));
    }

    /** Logs a heartbeat if one is due. Windows close on a quiet stream only by these. */
    public void tick() {
        heartbeats.tick(deployed.values().stream()
                .flatMap(application -> application.activeWorker().stream())
                .anyMatch(Worker::isWaitingForTime));
    }

    /** Adds a row for each application to {@code pumphouse_status}. */
    public void publishStatus() {
        StatusStream.publish(log, this::statuses);
    }

    /** Begins the applications whose first record has come, and reloads the reference tables that are due and have changed. */
    public synchronized void refresh() {
        resolveDoubts();
        for (Deployed application : List.copyOf(deployed.values())) {
            StoredApplication stored = application.stored();
            try {
                Optional<Program> program = application.program();
                if (stored.running()
                        && (program.isPresent()
                                ? refreshes.hasChangedFile(stored, program.get(), log.now())
                                : canBegin(application))) {
                    replace(generations.redeployment(stored, true), null);
                }
            } catch (LogException failure) {
                throw failure;
            } catch (RuntimeException failure) {
                if (stored.hasBegun()) {
                    application.notice("A reference table keeps its rows, because reloading it failed: "
                            + SqlException.messageWithoutSql(failure));
                } else {
                    deployed.put(stored.name(), new Deployed(log, Compilation.failed(stored, failure)));
                }
            }
        }
    }

    /** Removes the records that are past their retention and that no application needs, and files that are out of use. */
    public synchronized void trim() {
        resolveDoubts();
        registry.sweep();
        connectors.sweep(deployed);
        ToLongFunction<StreamInfo> neededByConnectors = connectors.needs(deployed.values());
        log.trim(stream -> deployed.values().stream()
                .mapToLong(application -> application.neededAfter(stream))
                .reduce(Math.min(tables.neededAfter(stream), neededByConnectors.applyAsLong(stream)), Math::min));
        tables.sweep();
    }

    /** Stops every thread, with a snapshot, but leaves the applications marked as running for the next start. */
    @Override
    public synchronized void close() {
        deployed.values().forEach(application -> application.activeWorker().ifPresent(Worker::requestStop));
        CompletableFuture<Void> closing = connectors.close();
        deployed.values().forEach(Deployed::stop);
        closing.join();
        tables.close();
        snapshotWriter.shutdown();
    }

    @Override
    public Optional<Inspection> inspect(String name) {
        return Optional.ofNullable(deployed.get(name)).map(application -> new LocalInspection(log, application));
    }

    private ApplicationStatus statusOf(Deployed application) {
        String name = application.stored().name();
        return application.status(tables.status(name), connectors.statuses(name));
    }

    private boolean canBegin(Deployed application) {
        return application
                .compilation()
                .awaitedStream()
                .flatMap(stream -> Materials.sample(log, stream))
                .isPresent();
    }

    private DeployReport replace(Deployment deployment, @Nullable StartPoint seek) {
        Deployed old = deployed.get(deployment.name());
        try {
            Deployer.Outcome outcome = deployer.deploy(deployment, old, connectors.of(deployment.name()), seek);
            install(outcome.deployed());
            return outcome.report();
        } catch (RuntimeException | VirtualMachineError failure) {
            if (failure instanceof LogException
                    || (old != null && old.activeWorker().isEmpty())) {
                inDoubt.add(deployment.name());
            }
            if (!(failure instanceof LogException)) {
                resolveDoubts();
            }
            throw failure;
        }
    }

    /** Makes a change whose write, if it fails, may yet have been kept. */
    private void record(String name, Runnable write) {
        inDoubt.add(name);
        write.run();
        inDoubt.remove(name);
    }

    /** Runs whatever the log says is in force, for each application whose last change failed half way. */
    private void resolveDoubts() {
        for (String name : List.copyOf(inDoubt)) {
            Optional.ofNullable(deployed.get(name)).ifPresent(Deployed::stop);
            Writes.await(log.settle());
            registry.find(name)
                    .ifPresentOrElse(
                            stored -> install(new Deployed(log, generations.load(stored))),
                            () -> deployed.remove(name));
            inDoubt.remove(name);
        }
    }

    private void install(Deployed application) {
        deployed.put(application.stored().name(), application);
        tables.follow(application);
        Connections drivers = connectors.of(application.stored().name());
        drivers.startSinks(
                application.stored(),
                application.program().map(Program::dispatches).orElse(List.of()));
        if (application.stored().running()) {
            run(application);
        } else {
            drivers.stopSources();
        }
    }

    private void run(Deployed application) {
        application.start(snapshotWriter);
        startSources(application);
    }

    private void startSources(Deployed application) {
        connectors
                .of(application.stored().name())
                .startSources(application.stored(), application.compilation().supplies());
    }

    private Deployed find(String name) {
        Deployed application = deployed.get(name);
        if (application == null) {
            throw ApplicationException.notFound(name);
        }
        return application;
    }
}
