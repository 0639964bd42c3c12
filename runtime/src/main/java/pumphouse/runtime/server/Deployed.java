package pumphouse.runtime.server;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import pumphouse.log.Log;
import pumphouse.log.StreamInfo;
import pumphouse.runtime.connect.ConnectorStatus;

/** One application as the server holds it: its stored definition, its program, and its thread while it runs. */
final class Deployed {
    private static final int NOTICES_KEPT = 10;

    private final Log log;
    private final StoredApplication stored;
    private final @Nullable Program program;
    private final @Nullable RuntimeException failure;
    private final List<String> notices = new CopyOnWriteArrayList<>();
    private volatile @Nullable Worker worker;
    private volatile boolean running;

    Deployed(Log log, Compilation compilation) {
        this.log = log;
        stored = compilation.stored();
        program = compilation.program();
        failure = compilation.failure();
        running = stored.running();
    }

    Compilation compilation() {
        return new Compilation(stored(), program, failure);
    }

    StoredApplication stored() {
        return stored.withRunning(running);
    }

    Optional<Program> program() {
        return Optional.ofNullable(program);
    }

    Optional<Worker> lastWorker() {
        return Optional.ofNullable(worker);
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
        return compilation().status(this::activity, tables, connectors);
    }

    private Compilation.Activity activity(Program compiled) {
        Worker last = worker;
        Worker.Progress progress = last != null
                ? last.progress()
                : new Worker.Progress(
                        ApplicationStatus.State.RECOVERING,
                        null,
                        new Registry(log).cursor(stored.name()).position(),
                        Map.of(),
                        Map.of());
        return new Compilation.Activity(
                progress.state(),
                progress.problem(),
                List.copyOf(notices),
                lagMillis(compiled, progress.position()),
                progress.counts(),
                progress.sizes());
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
