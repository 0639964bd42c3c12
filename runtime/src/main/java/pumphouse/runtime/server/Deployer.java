package pumphouse.runtime.server;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.StartPoint;
import pumphouse.engine.Changes;
import pumphouse.engine.Dataflow;
import pumphouse.engine.Output;
import pumphouse.engine.Part;
import pumphouse.log.Log;
import pumphouse.log.LogException;
import pumphouse.log.StreamInfo;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.ReferenceTable;
import pumphouse.sql.plan.Table;

/**
 * Begins a new generation of an application, at one position in the log.
 *
 * <p>Everything up to that position has been emitted by the old generation, and everything after it will be by the new,
 * so nothing is sent twice. Parts that are unchanged take over their state. The others are warmed from the retained log
 * with their output dropped, for the most part while the old generation still runs. Until the one write that puts the new
 * generation in force, a failure or a crash leaves the old one as it was. Tables that are new or changed are filled by the
 * same warming, out of sight.
 */
record Deployer(Log log, Registry registry, Allowances allowances, Tables tables) {
    private static final String DISCARD = "Deploy with --discard to accept that";
    private static final Output DROPPED = (stream, rows, rowtimes) -> {};

    /** A generation that is in force but has not been started, and what making it did. */
    record Outcome(Deployed deployed, DeployReport report) {}

    /** Compiles a stored application. One that no longer compiles is kept, and says why. */
    Deployed load(StoredApplication stored) {
        try {
            return Deployed.compiled(
                    log,
                    stored,
                    Program.compile(stored.name(), stored.texts(), materialsOf(redeployment(stored, false), stored)));
        } catch (LogException failure) {
            throw failure;
        } catch (RuntimeException failure) {
            return Deployed.uncompiled(log, stored, failure);
        }
    }

    /** The deployment that gives the same application again. With {@code reload}, tables are read from their paths again. */
    Deployment redeployment(StoredApplication stored, boolean reload) {
        Map<String, Deployment.File> files = new HashMap<>();
        stored.references().forEach((table, file) -> {
            if (file.uploaded() || !reload) {
                files.put(table, registry.load(file));
            }
        });
        String folder = stored.folder();
        return new Deployment(
                stored.name(), stored.texts(), files, folder == null ? null : Path.of(folder), stored.requestedStart());
    }

    /** Whether {@code current} compiled, and was made from the same texts, folder and files. It compiles nothing. */
    boolean isSame(Deployment deployment, Deployed current) {
        StoredApplication stored = current.stored();
        Path folder = deployment.folder();
        Materials materials = new Materials(log, new Host(folder, allowances), deployment.files(), Map.of());
        Predicate<ReferenceTable> hasSameFile = table -> {
            StoredApplication.StoredFile before = stored.references().get(table.name());
            return before != null
                    && before.uploaded() == materials.wasGiven(table.name())
                    && materials
                            .reference(table.name(), table.layout().options())
                            .filter(file -> file.name().equals(before.name()) && Registry.holds(before, file.content()))
                            .isPresent();
        };
        return stored.texts().equals(deployment.texts())
                && Objects.equals(
                        stored.folder(),
                        folder == null ? null : folder.toAbsolutePath().toString())
                && current.program()
                        .filter(program -> program.plan().references().stream().allMatch(hasSameFile))
                        .isPresent();
    }

    /** What {@link #deploy} would do, with nothing changed. */
    DeployReport check(Deployment deployment, @Nullable Deployed old) {
        try {
            Program program = Program.compile(
                    deployment.name(), deployment.texts(), materialsOf(deployment, old == null ? null : old.stored()));
            tables.refuseTakenNames(program);
            Changes changes = changes(old, program);
            if (old == null || !old.stored().hasBegun()) {
                return report(program, old, changes, null, List.of());
            }
            TableChanges moves =
                    movesFrom(old, deployment, program, old.stored().startAfter(), changes);
            return report(program, old, changes, null, moves.filled()).withWarnings(moves.warnings());
        } catch (Materials.NoSampleYet waiting) {
            return waitingReport(deployment, old, waiting);
        }
    }

    /**
     * Stops {@code old} on the way, and leaves it stopped if that fails.
     *
     * @param seek where to go on from in every source, instead of where the application had come
     */
    Outcome deploy(Deployment deployment, @Nullable Deployed old, Connections connections, @Nullable StartPoint seek) {
        StoredApplication previous = old == null ? null : old.stored();
        Materials materials = materialsOf(deployment, previous);
        Program program;
        try {
            program = Program.compile(deployment.name(), deployment.texts(), materials);
        } catch (Materials.NoSampleYet waiting) {
            return deployWaiting(deployment, old, waiting);
        }
        tables.refuseTakenNames(program);
        program.streams().forEach(registry::ensureStream);
        registry.ensureStream(Registry.controlStream(program.name()));
        StoredApplication next = withSinks(describe(deployment, program, materials, previous, seek), program, previous);
        Map<String, StoredSink> removed =
                new HashMap<>(previous == null || deployment.discard() ? Map.of() : previous.sinks());
        removed.values().removeAll(next.sinks().values());
        Runnable retire = () -> {
            Optional.ofNullable(old).ifPresent(Deployed::stop);
            Registry.await(log.settle());
            connections.refuseLosses(removed, DISCARD);
        };
        if (old == null
                || previous == null
                || !previous.hasBegun()
                || (seek != null && next.origin() < committed(previous))) {
            return begin(old, retire, program, next);
        }
        Changes changes = changes(old, program);
        TableChanges moves = movesFrom(old, deployment, program, next.startAfter(), changes);
        StoredApplication placed = next.withTables(moves.placements());
        tables.prepare(placed);
        try (Tables.Filling filling = tables.fill(placed, program.plan(), moves.filled())) {
            Long warmedFrom = succeed(
                    old,
                    retire,
                    program,
                    placed,
                    changes,
                    filling,
                    !changes.rebuilt().isEmpty() || !moves.filled().isEmpty());
            return new Outcome(
                    Deployed.compiled(log, placed, program),
                    report(program, old, changes, warmedFrom, moves.filled()).withWarnings(moves.warnings()));
        }
    }

    /** Puts a generation in force that has no state, and takes its input from the start. */
    private Outcome begin(@Nullable Deployed old, Runnable retire, Program program, StoredApplication next) {
        TableChanges moves = TableChanges.afresh(
                log,
                program,
                next.startAfter(),
                old == null ? List.of() : old.stored().tables());
        tables.refuseLosses(
                next.name(),
                moves.losses(),
                "To accept that, drop the application with --discard, and deploy it with --from");
        StoredApplication placed = next.withTables(moves.placements());
        tables.prepare(placed);
        retire.run();
        registry.begin(placed, placed.origin());
        return new Outcome(
                Deployed.compiled(log, placed, program),
                report(program, old, new Changes(Set.of(), List.of()), null, List.of()));
    }

    /** Refuses to lose rows, unless the deployment says that it may. */
    private TableChanges movesFrom(
            Deployed old, Deployment deployment, Program program, Map<String, Long> startAfter, Changes changes) {
        TableChanges moves = TableChanges.following(
                log,
                program,
                startAfter,
                old,
                changes.kept(),
                old.stored().texts().equals(deployment.texts()));
        if (!deployment.discard()) {
            tables.refuseLosses(deployment.name(), moves.losses(), DISCARD);
        }
        return moves;
    }

    /** Puts {@code next} in force where {@code old} ends. Returns the log time from which it was warmed, if it was. */
    private @Nullable Long succeed(
            Deployed old,
            Runnable retire,
            Program program,
            StoredApplication next,
            Changes changes,
            Tables.Filling filling,
            boolean rebuilds) {
        Warming warming = new Warming(log, program, next, old.stored(), filling);
        LogFeed warm = warming.feed();
        boolean needsPast = rebuilds || warming.hasSinksBefore(log.head().position());
        if (needsPast) {
            warming.advanceTo(committed(old.stored()));
        }
        retire.run();
        long position = committed(old.stored());
        if (needsPast) {
            warming.advanceTo(position);
        }
        filling.commit();
        Dataflow successor = old.program()
                .map(previous -> warm.dataflow().succeeding(stateAt(position, old, previous), changes.kept(), DROPPED))
                .orElse(warm.dataflow());
        new Checkpoints(log, next.generation())
                .saveFirst(position, program, successor.snapshot().toBytes());
        registry.begin(next, position);
        return warm.firstLogTime();
    }

    private byte[] stateAt(long position, Deployed old, Program program) {
        LogFeed feed = new Recovery(log, program, old.stored(), old::notice).start(position, DROPPED);
        feed.advanceTo(position);
        return feed.dataflow().snapshot().toBytes();
    }

    private Outcome deployWaiting(Deployment deployment, @Nullable Deployed old, Materials.NoSampleYet waiting) {
        registry.ensureStream(waiting.stream());
        waiting.supply().map(Supply::upstream).ifPresent(registry::ensureStream);
        if (old != null && old.stored().hasBegun()) {
            throw new ApplicationException(
                    ApplicationException.Reason.INVALID,
                    waiting.supply().isPresent()
                            ? "A running application cannot wait for a connector's first record. Declare the columns of its new source"
                            : "The stream " + waiting.stream()
                                    + " has no record to discover columns from. Put one, or declare the columns");
        }
        Map<String, StoredApplication.StoredFile> files = new TreeMap<>();
        deployment.files().forEach((table, file) -> files.put(table, registry.store(file, true)));
        // The records that it waits for are its own, even if it was to start from the latest.
        StartPoint start =
                StartPoint.LATEST.equals(deployment.start()) ? new StartPoint(log.now()) : deployment.start();
        StoredApplication stored =
                stored(deployment, old == null ? null : old.stored(), files, Map.of(), Map.of(), Map.of(), start);
        tables.prepare(stored);
        registry.begin(stored, 0);
        return new Outcome(Deployed.uncompiled(log, stored, waiting), waitingReport(deployment, old, waiting));
    }

    private StoredApplication describe(
            Deployment deployment,
            Program program,
            Materials materials,
            @Nullable StoredApplication previous,
            @Nullable StartPoint seek) {
        Map<String, StoredApplication.StoredFile> references = new TreeMap<>();
        materials
                .references()
                .forEach((table, file) -> references.put(
                        table,
                        registry.store(file, materials.wasGiven(table) && !cameFromPath(previous, table, file))));
        Map<String, StoredApplication.StoredFile> samples = new TreeMap<>();
        materials.samples().forEach((source, file) -> samples.put(source, registry.store(file, true)));
        Map<String, Long> startAfter =
                new TreeMap<>(Map.of(StoredApplication.ANY_SOURCE, log.head().position()));
        Map<String, Integer> shardCounts = new TreeMap<>();
        for (Intake intake : program.intakes()) {
            String source = intake.source().name();
            StreamInfo stream = registry.ensureStream(intake.stream());
            Long before = previous == null || seek != null
                    ? null
                    : previous.startAfter().get(source);
            StartPoint start = seek != null
                    ? seek
                    : intake.supply() != null
                            ? intake.start()
                            : Objects.requireNonNullElse(deployment.start(), intake.start());
            startAfter.put(source, before != null ? before : log.positionBefore(stream, start.time()));
            shardCounts.put(source, intake.shardCountIn(stream));
        }
        return stored(deployment, previous, references, samples, startAfter, shardCounts, deployment.start());
    }

    private StoredApplication withSinks(StoredApplication next, Program program, @Nullable StoredApplication previous) {
        return next.withSinks(new ConnectorLedger(log, registry)
                .placeSinks(
                        program,
                        next.generation(),
                        previous == null ? Map.of() : previous.sinks(),
                        start -> start.equals(StartPoint.EARLIEST)
                                ? 0
                                : program.intakes().stream()
                                        .mapToLong(intake -> log.positionBefore(
                                                registry.ensureStream(intake.stream()), start.time()))
                                        .min()
                                        .orElse(0)));
    }

    /** Whether a table's file is the very one that the last generation had read from its path. */
    private static boolean cameFromPath(@Nullable StoredApplication previous, String table, Deployment.File file) {
        StoredApplication.StoredFile before =
                previous == null ? null : previous.references().get(table);
        return before != null && !before.uploaded() && Registry.holds(before, file.content());
    }

    private StoredApplication stored(
            Deployment deployment,
            @Nullable StoredApplication previous,
            Map<String, StoredApplication.StoredFile> references,
            Map<String, StoredApplication.StoredFile> samples,
            Map<String, Long> startAfter,
            Map<String, Integer> shardCounts,
            @Nullable StartPoint requestedStart) {
        Path folder = deployment.folder();
        return new StoredApplication(
                StoredApplication.FORMAT_VERSION,
                deployment.name(),
                registry.nextGeneration(),
                previous == null || previous.running(),
                deployment.texts(),
                folder == null ? null : folder.toAbsolutePath().toString(),
                references,
                samples,
                startAfter,
                shardCounts,
                previous == null ? log.now() : previous.startTime(),
                requestedStart,
                List.of(),
                Map.of());
    }

    /** Columns that were discovered stay as they are, so that a later record of another shape changes no plan. */
    private Materials materialsOf(Deployment deployment, @Nullable StoredApplication previous) {
        Map<String, Deployment.File> samples = new HashMap<>();
        Optional.ofNullable(previous)
                .ifPresent(
                        stored -> stored.samples().forEach((source, file) -> samples.put(source, registry.load(file))));
        return new Materials(log, new Host(deployment.folder(), allowances), deployment.files(), samples);
    }

    private long committed(StoredApplication stored) {
        return registry.cursor(stored.name()).position();
    }

    private static Changes changes(@Nullable Deployed old, Program program) {
        if (old == null || !old.stored().hasBegun()) {
            return new Changes(Set.of(), List.of());
        }
        Plan nothing = new Plan(List.of(), List.of(), List.of(), List.of(), List.of(), List.of());
        return Changes.between(old.program().map(Program::plan).orElse(nothing), program.plan());
    }

    private static DeployReport report(
            Program program,
            @Nullable Deployed old,
            Changes changes,
            @Nullable Long warmedFrom,
            List<Placement> filled) {
        List<String> kept = changes.kept().stream()
                .filter(part -> part.isPump() && !isOfView(part, program))
                .map(Part::pump)
                .toList();
        return new DeployReport(
                program.name(),
                old == null,
                kept,
                Stream.concat(
                                changes.rebuilt().stream()
                                        .filter(part -> !isOfView(part, program))
                                        .map(Part::pump),
                                filled.stream().map(Placement::table))
                        .toList(),
                warmedFrom,
                program.warnings());
    }

    /** A view's pump is none that its author wrote. */
    private static boolean isOfView(Part part, Program program) {
        return program.plan().tableFedBy(part.stream()).filter(Table::isView).isPresent();
    }

    private static DeployReport waitingReport(
            Deployment deployment, @Nullable Deployed old, Materials.NoSampleYet waiting) {
        return new DeployReport(
                deployment.name(),
                old == null,
                List.of(),
                List.of(),
                null,
                List.of(waiting.getMessage() + ". The SQL is checked then."));
    }
}
