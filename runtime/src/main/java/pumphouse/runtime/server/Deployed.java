package pumphouse.runtime.server;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Counts;
import pumphouse.engine.Part;
import pumphouse.log.Log;
import pumphouse.log.StreamInfo;
import pumphouse.runtime.connect.ConnectorStatus;
import pumphouse.sql.plan.Plan;

/** One application as the server holds it: its stored definition, its program, and its thread while it runs. */
final class Deployed {
    private static final int NOTICES_KEPT = 10;
    private static final Counts NOTHING = new Counts(0, 0, 0, 0);

    private final Log log;
    private final StoredApplication stored;
    private final @Nullable Program program;
    private final @Nullable RuntimeException whyUncompiled;
    private final List<String> notices = new CopyOnWriteArrayList<>();
    private volatile @Nullable Worker worker;
    private volatile boolean running;

    private Deployed(
            Log log, StoredApplication stored, @Nullable Program program, @Nullable RuntimeException whyUncompiled) {
        this.log = log;
        this.stored = stored;
        this.program = program;
        this.whyUncompiled = whyUncompiled;
        running = stored.running();
    }

    static Deployed compiled(Log log, StoredApplication stored, Program program) {
        return new Deployed(log, stored, program, null);
    }

    /** An application that cannot be compiled, yet or any more. */
    static Deployed uncompiled(Log log, StoredApplication stored, RuntimeException why) {
        return new Deployed(log, stored, null, why);
    }

    StoredApplication stored() {
        return stored.withRunning(running);
    }

    Optional<Program> program() {
        return Optional.ofNullable(program);
    }

    /** The stream whose first record it waits for. */
    Optional<String> awaitedStream() {
        return whyUncompiled instanceof Materials.NoSampleYet waiting
                ? Optional.of(waiting.stream())
                : Optional.empty();
    }

    Optional<Worker> lastWorker() {
        return Optional.ofNullable(worker);
    }

    /** What must fetch records for it: for one that waits for a sample, that of the sample. */
    List<Supply> supplies() {
        return whyUncompiled instanceof Materials.NoSampleYet waiting
                ? waiting.supply().stream().toList()
                : program().map(Program::supplies).orElse(List.of());
    }

    Optional<Worker> activeWorker() {
        return running ? Optional.ofNullable(worker) : Optional.empty();
    }

    void notice(String notice) {
        notices.remove(notice);
        notices.add(notice);
        if (notices.size() > NOTICES_KEPT) {
            notices.remove(0);
        }
    }

    void start(Executor snapshotWriter) {
        if (program != null) {
            Worker started = new Worker(log, program, stored, snapshotWriter, this::notice);
            worker = started;
            started.start();
        }
        running = true;
    }

    /** Returns once its output and a snapshot are in the log. */
    void stop() {
        activeWorker().ifPresent(active -> {
            active.requestStop();
            active.awaitStop();
        });
        running = false;
    }

    /** The position after which it needs the records of {@code stream}, for its own progress or for a recovery. */
    long neededAfter(StreamInfo stream) {
        boolean reads = program == null
                || stream.name().equals(Registry.CLOCK_STREAM)
                || stream.name().equals(Registry.controlStream(stored.name()))
                || program.intakes().stream().anyMatch(intake -> intake.stream().equals(stream.name()));
        return reads && stored.hasBegun()
                ? new Checkpoints(log, stored.generation()).neededAfter().orElse(stored.origin())
                : Long.MAX_VALUE;
    }

    ApplicationStatus status(ApplicationStatus.@Nullable Tables tables, List<ConnectorStatus> connectors) {
        String errorStream = Registry.outputStream(stored.name(), Plan.ERROR_STREAM);
        if (program == null) {
            ApplicationStatus.State stalled =
                    awaitedStream().isPresent() ? ApplicationStatus.State.WAITING : ApplicationStatus.State.FAILING;
            ApplicationStatus.State state = running ? stalled : ApplicationStatus.State.STOPPED;
            String problem = requireNonNull(whyUncompiled).getMessage();
            return new ApplicationStatus(
                    stored.name(),
                    state,
                    problem,
                    List.of(),
                    0,
                    List.of(),
                    errorStream,
                    List.of(),
                    List.of(),
                    List.of(),
                    connectors,
                    tables);
        }
        Worker last = worker;
        Worker.Progress progress = last != null
                ? last.progress()
                : new Worker.Progress(
                        ApplicationStatus.State.RECOVERING,
                        null,
                        new Registry(log).cursor(stored.name()).position(),
                        Map.of(),
                        Map.of());
        Plan plan = program.plan();
        return new ApplicationStatus(
                stored.name(),
                running ? progress.state() : ApplicationStatus.State.STOPPED,
                running ? progress.problem() : null,
                List.copyOf(notices),
                lagMillis(program, progress.position()),
                program.inputs(),
                errorStream,
                plan.sources().stream()
                        .map(source -> stage(source.name(), Part.of(source.name()), progress))
                        .toList(),
                plan.streams().stream()
                        .flatMap(stream -> stream.pumps().stream()
                                .map(pump -> stage(pump.name(), new Part(stream.name(), pump.name()), progress)))
                        .toList(),
                program.outlets().stream()
                        .map(outlet -> delivery(outlet, progress))
                        .toList(),
                connectors,
                tables);
    }

    private static ApplicationStatus.Stage stage(String name, Part part, Worker.Progress progress) {
        return new ApplicationStatus.Stage(
                name,
                progress.counts().getOrDefault(part, NOTHING),
                progress.sizes().getOrDefault(part, 0L));
    }

    private static ApplicationStatus.Delivery delivery(Outlet outlet, Worker.Progress progress) {
        long rows = outlet.stream().equals(Plan.ERROR_STREAM)
                ? progress.counts().values().stream().mapToLong(Counts::errors).sum()
                : progress.counts()
                        .getOrDefault(Part.of(outlet.stream()), NOTHING)
                        .rowsOut();
        return new ApplicationStatus.Delivery(outlet.name(), outlet.stream(), outlet.target(), rows);
    }

    private long lagMillis(Program compiled, long position) {
        long now = log.now();
        return compiled.intakes().stream()
                .flatMap(intake -> log.stream(intake.stream()).stream())
                .flatMap(stream -> stream.shards().stream()
                        .flatMap(shard -> log.read(stream, shard.number(), position, 1, 0).records().stream()))
                .mapToLong(record -> Math.max(0, now - record.logTime()))
                .max()
                .orElse(0);
    }
}
