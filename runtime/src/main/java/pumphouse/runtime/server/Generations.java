package pumphouse.runtime.server;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.StartPoint;
import pumphouse.log.LogException;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;
import pumphouse.sql.plan.ReferenceTable;
import pumphouse.sql.plan.Table;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/** Turns a deployment into the generation that the log stores, and that back into a program, whatever is to run it. */
public record Generations(StreamLog log, Registry registry, Allowances allowances) {
    /** How a runner names the place in a stream after which a source takes records. */
    public interface Places {
        long before(StreamInfo stream, StartPoint start);
    }

    /** Compiles a stored application. One that no longer compiles is kept, and says why. */
    public Compilation load(StoredApplication stored) {
        try {
            return Compilation.of(
                    stored,
                    Program.compile(stored.name(), stored.texts(), materialsOf(redeployment(stored, false), stored)));
        } catch (LogException failure) {
            throw failure;
        } catch (RuntimeException failure) {
            return Compilation.failed(stored, failure);
        }
    }

    /** Compiles a deployment, whose tables must be no other application's. It changes nothing. */
    public Program compile(Deployment deployment, Materials materials) {
        Program program = Program.compile(deployment.name(), deployment.texts(), materials);
        refuseTakenNames(program);
        return program;
    }

    /** The deployment that gives the same application again. With {@code reload}, tables are read from their paths again. */
    public Deployment redeployment(StoredApplication stored, boolean reload) {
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
    public boolean isSame(Deployment deployment, Compilation current) {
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
                && current.compiled()
                        .filter(program -> program.plan().references().stream().allMatch(hasSameFile))
                        .isPresent();
    }

    /** Columns that were discovered stay as they are, so that a later record of another shape changes no plan. */
    public Materials materialsOf(Deployment deployment, @Nullable StoredApplication previous) {
        Map<String, Deployment.File> samples = new HashMap<>();
        Optional.ofNullable(previous)
                .ifPresent(
                        stored -> stored.samples().forEach((source, file) -> samples.put(source, registry.load(file))));
        return new Materials(log, new Host(deployment.folder(), allowances), deployment.files(), samples);
    }

    /**
     * A generation with no tables yet. It makes the streams and the sinks' cursors that are missing, and stores the files.
     *
     * @param opening the write that is to put it in force. It takes the moves of sources, so that a refusal moves none
     */
    public StoredApplication describe(
            Deployment deployment,
            Program program,
            Materials materials,
            @Nullable StoredApplication previous,
            @Nullable StartPoint seek,
            Places places,
            Transaction opening) {
        program.streams().forEach(registry::ensureStream);
        StreamInfo control = registry.ensureStream(Registry.controlStream(program.name()));
        Map<String, StoredApplication.StoredFile> references = new TreeMap<>();
        materials
                .references()
                .forEach((table, file) -> references.put(
                        table,
                        registry.store(file, materials.wasGiven(table) && !cameFromPath(previous, table, file))));
        Map<String, StoredApplication.StoredFile> samples = new TreeMap<>();
        materials.samples().forEach((source, file) -> samples.put(source, registry.store(file, true)));
        Map<String, Long> startAfter =
                new TreeMap<>(Map.of(StoredApplication.ANY_SOURCE, places.before(control, StartPoint.LATEST)));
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
            startAfter.put(source, before != null ? before : places.before(stream, start));
            shardCounts.put(source, intake.shardCountIn(stream));
        }
        StoredApplication next =
                stored(deployment, previous, references, samples, startAfter, shardCounts, deployment.start());
        return next.withConnectors(
                placeSinks(next, program, previous, places),
                new SourceStarts(log, registry, previous, deployment.start(), seek).settle(program, opening));
    }

    /** A generation that waits for a first record, to discover columns from. */
    public StoredApplication awaiting(
            Deployment deployment, @Nullable StoredApplication previous, Materials.NoSampleYet waiting) {
        registry.ensureStream(waiting.stream());
        waiting.supply().map(Supply::upstream).ifPresent(registry::ensureStream);
        if (previous != null && previous.hasBegun()) {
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
        return stored(deployment, previous, files, Map.of(), Map.of(), Map.of(), start);
    }

    private Map<String, StoredSink> placeSinks(
            StoredApplication next, Program program, @Nullable StoredApplication previous, Places places) {
        return new ConnectorLedger(log, registry)
                .placeSinks(
                        program,
                        next.generation(),
                        previous == null ? Map.of() : previous.sinks(),
                        start -> start.equals(StartPoint.EARLIEST)
                                ? 0
                                : program.intakes().stream()
                                        .mapToLong(
                                                intake -> places.before(registry.ensureStream(intake.stream()), start))
                                        .min()
                                        .orElse(0));
    }

    private void refuseTakenNames(Program program) {
        for (StoredApplication other : registry.all()) {
            for (Table table : other.name().equals(program.name())
                    ? List.<Table>of()
                    : program.plan().tables()) {
                if (other.tables().stream().anyMatch(taken -> taken.table().equals(table.name()))) {
                    throw new SqlException(
                            ErrorCode.DUPLICATE_NAME,
                            table.place(),
                            "The name " + table.name() + " belongs to a table or a view of the application "
                                    + other.name(),
                            "Choose another name, or remove it there first.");
                }
            }
        }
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
                Map.of(),
                Map.of());
    }
}
