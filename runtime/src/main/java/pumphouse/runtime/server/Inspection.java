package pumphouse.runtime.server;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import pumphouse.log.LogRecord;
import pumphouse.log.StreamLog;
import pumphouse.rows.Batch;
import pumphouse.runtime.watch.WatchedOutput;
import pumphouse.sql.SqlCompiler;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.StreamDefinition;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlText;

/** A look into one application, as it is deployed now. It changes nothing. */
public abstract class Inspection {
    private final StreamLog log;
    private final Compilation application;

    protected Inspection(StreamLog log, Compilation application) {
        this.log = log;
        this.application = application;
    }

    /** Empty while it cannot be compiled. */
    public Optional<Plan> plan() {
        return application.compiled().map(Program::plan);
    }

    /** Its last rows since it was started in this process. Empty while it has no plan. */
    public abstract Optional<WatchedOutput> output();

    /**
     * For each alert, what {@code Dataflow.firing} gives; nothing unless the application is running. If it fails just then,
     * this completes only once it has recovered.
     */
    public abstract CompletableFuture<Map<StreamDefinition, Batch>> firing();

    /** Whether a record of its {@code error_stream} is still to be replayed, has been, or cannot be. */
    public abstract Function<LogRecord, Replayability> replayability();

    public Set<String> referenceTables() {
        return application.stored().references().keySet();
    }

    /**
     * The stored files of the tables whose {@code path} a new version leaves as it is. Deployed over the network, it may
     * have no other way to get them.
     */
    public Map<String, Deployment.File> filesKeptBy(List<SqlText> next) {
        StoredApplication stored = application.stored();
        Map<String, Options> before = SqlCompiler.referenceTables(stored.texts());
        Map<String, Options> after = SqlCompiler.referenceTables(next);
        Map<String, Deployment.File> files = new HashMap<>();
        stored.references().forEach((table, file) -> {
            if (pathOf(before.get(table)).equals(pathOf(after.get(table)))) {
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
