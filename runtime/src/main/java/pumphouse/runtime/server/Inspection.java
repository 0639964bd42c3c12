package pumphouse.runtime.server;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import pumphouse.log.Log;
import pumphouse.log.LogRecord;
import pumphouse.log.StreamInfo;
import pumphouse.rows.Batch;
import pumphouse.runtime.watch.WatchedOutput;
import pumphouse.sql.SqlCompiler;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.StreamDefinition;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlText;

/** A look into one application that this process runs, as it is deployed now. It changes nothing. */
public final class Inspection {
    private final Log log;
    private final Deployed application;

    Inspection(Log log, Deployed application) {
        this.log = log;
        this.application = application;
    }

    /** Empty while it cannot be compiled. */
    public Optional<Plan> plan() {
        return application.program().map(Program::plan);
    }

    /** Its last rows since it was started in this process. Empty while it has no plan. */
    public Optional<WatchedOutput> output() {
        return application
                .lastWorker()
                .flatMap(worker -> worker.probe().output())
                .or(() -> plan().map(plan -> new WatchedOutput(plan, (stream, rows, rowtimes) -> {})));
    }

    /**
     * For each alert, what {@code Dataflow.firing} gives; nothing unless the application is running. If it fails just then,
     * this completes only once it has recovered.
     */
    public CompletableFuture<Map<StreamDefinition, Batch>> firing() {
        return application
                .activeWorker()
                .filter(worker -> worker.progress().state() == ApplicationStatus.State.RUNNING)
                .map(worker -> worker.probe().firing())
                .orElse(CompletableFuture.completedFuture(Map.of()));
    }

    /** Whether a record of its {@code error_stream} is still to be replayed, has been, or cannot be. */
    public Function<LogRecord, Replayability> replayability() {
        String name = application.stored().name();
        long since =
                log.stream(Registry.controlStream(name)).map(StreamInfo::id).orElse(Long.MAX_VALUE);
        long cursor = log.value(ErrorReplays.cursorKey(name))
                .map(stored -> ByteBuffer.wrap(stored).getLong())
                .orElse(since);
        return error -> error.position() <= since
                        || ReplayedError.originOf(error.partitionKey()).isEmpty()
                ? Replayability.IMPOSSIBLE
                : error.position() <= cursor ? Replayability.DONE : Replayability.PENDING;
    }

    public Set<String> referenceTables() {
        return application.stored().references().keySet();
    }

    /**
     * The stored files that a new version, deployed over the network, could not get otherwise: those of the tables whose
     * {@code path} it leaves as it is, unless the server reads them from an allowed folder.
     */
    public Map<String, Deployment.File> filesKeptBy(List<SqlText> next) {
        StoredApplication stored = application.stored();
        Map<String, Options> before = SqlCompiler.referenceTables(stored.texts());
        Map<String, Options> after = SqlCompiler.referenceTables(next);
        Map<String, Deployment.File> files = new HashMap<>();
        stored.references().forEach((table, file) -> {
            if ((file.uploaded() || stored.folder() != null)
                    && pathOf(before.get(table)).equals(pathOf(after.get(table)))) {
                files.put(table, new Registry(log).load(file));
            }
        });
        return files;
    }

    /** The records from which its sources' columns were discovered. */
    Map<String, Deployment.File> samples() {
        Map<String, Deployment.File> samples = new HashMap<>();
        application.stored().samples().forEach((source, file) -> samples.put(source, new Registry(log).load(file)));
        return samples;
    }

    private static Optional<String> pathOf(@Nullable Options table) {
        return Optional.ofNullable(table)
                .flatMap(options -> options.find("path"))
                .map(Located::value);
    }

    /** What a replay has done, or will do, with an error. */
    public enum Replayability {
        PENDING,
        /** A replay has passed it, and put it back if the application still read such a row. */
        DONE,
        /** The row was late, was made by the pump in which it failed, or is of an application that was dropped. */
        IMPOSSIBLE
    }
}
