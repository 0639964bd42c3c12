package pumphouse.runtime.server;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import pumphouse.connectors.ConnectorChecks;
import pumphouse.engine.Setup;
import pumphouse.formats.Decoded;
import pumphouse.formats.Layouts;
import pumphouse.rows.Batch;
import pumphouse.runtime.files.Input;
import pumphouse.runtime.files.ReferenceRows;
import pumphouse.sql.Explain;
import pumphouse.sql.Lengths;
import pumphouse.sql.SqlCompiler;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.plan.ReferenceTable;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;
import pumphouse.sql.text.SqlText;

/**
 * An application compiled for the server: its plan, its tables, and the durable streams at either end. Making one changes
 * nothing in the log.
 *
 * @param fingerprint differs if a later compiler plans the same SQL otherwise, so that no snapshot is misread
 * @param references the rows of each reference table
 * @param warnings each ready to print
 */
public record Program(
        String name,
        Plan plan,
        String fingerprint,
        Map<String, Batch> references,
        List<Intake> intakes,
        List<Outlet> outlets,
        List<Dispatch> dispatches,
        List<String> warnings) {
    private static final int BAD_REFERENCE_ROWS_SHOWN = 5;

    static Program compile(String name, List<SqlText> texts, Materials materials) {
        Plan plan = SqlCompiler.compile(texts, materials);
        List<String> warnings =
                new ArrayList<>(plan.warnings().stream().map(Diagnostic::render).toList());
        plan.sources().forEach(source -> Layouts.check(source.layout()));
        ConnectorChecks.check(plan, materials.host());
        Map<String, Batch> references = new LinkedHashMap<>();
        plan.references().forEach(table -> references.put(table.name(), load(table, materials, warnings)));
        List<Intake> intakes = plan.sources().stream()
                .map(source -> Intake.of(name, source, plan, materials.host()))
                .toList();
        Program program = new Program(
                name,
                plan,
                Digests.sha256(Explain.of(plan).getBytes(StandardCharsets.UTF_8)),
                references,
                intakes,
                Outlet.of(name, plan, materials.host()),
                plan.sinks().stream()
                        .flatMap(sink -> Dispatch.of(sink, plan, materials.host()).stream())
                        .toList(),
                warnings);
        program.refuseLoops();
        return program;
    }

    /** The durable streams that it reads or writes, and those that its connectors write. */
    public Set<String> streams() {
        return Stream.of(intakes.stream().map(Intake::stream), inputs().stream(), targets())
                .flatMap(names -> names)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** The durable streams that it reads. */
    public List<String> inputs() {
        return intakes.stream()
                .flatMap(intake -> intake.durableStream().stream())
                .distinct()
                .toList();
    }

    /** How the first source that decodes the records of {@code stream} does so. */
    public Optional<RecordLayout> layoutOf(String stream) {
        return intakes.stream()
                .filter(intake -> intake.stream().equals(stream))
                .map(intake -> intake.source().layout())
                .filter(layout -> !Layouts.isRaw(layout))
                .findFirst();
    }

    /** Throws if it reads or writes that stream. */
    public void refuseDeletion(String stream) {
        if (streams().contains(stream)) {
            throw new ApplicationException(
                    ApplicationException.Reason.IN_USE,
                    "The stream %s is used by the application %s".formatted(stream, name));
        }
    }

    List<Supply> supplies() {
        return intakes.stream()
                .flatMap(intake -> Stream.ofNullable(intake.supply()))
                .toList();
    }

    Setup setup(StoredApplication stored) {
        Set<String> partlyDecoded = intakes.stream()
                .filter(Intake::isPartlyDecoded)
                .map(intake -> intake.source().name())
                .collect(Collectors.toSet());
        return new Setup(stored.startTime(), references, stored.shardCounts(), Set.of(), partlyDecoded, 1);
    }

    private Stream<String> targets() {
        return Stream.concat(
                outlets.stream().map(Outlet::target),
                dispatches.stream().flatMap(dispatch -> Stream.ofNullable(dispatch.target())));
    }

    private void refuseLoops() {
        for (Intake intake : intakes) {
            String read = intake.durableStream().orElse(intake.stream());
            if (targets().anyMatch(read::equals)) {
                throw new SqlException(
                        ErrorCode.CYCLE,
                        intake.source().layout().options().owner(),
                        "The application both reads and writes the durable stream " + read,
                        "Let its sink write another stream.");
            }
        }
    }

    private static Batch load(ReferenceTable table, Materials materials, List<String> warnings) {
        RecordLayout layout = table.layout();
        var unused = layout.options().find("refresh").map(Lengths::millis);
        Deployment.File file = materials
                .reference(table.name(), layout.options())
                .orElseThrow(() -> new SqlException(
                        ErrorCode.INVALID_OPTION,
                        layout.options().owner(),
                        "The reference table " + table.name() + " has no file",
                        "Give it the option path, or deploy with --reference " + table.name() + "=FILE."));
        try {
            ReferenceRows loaded = ReferenceRows.load(
                    table, List.of(Input.finished(file.name(), () -> new ByteArrayInputStream(file.content()))));
            List<Decoded.BadRecord> bad = loaded.badRecords();
            bad.stream()
                    .limit(BAD_REFERENCE_ROWS_SHOWN)
                    .forEach(record -> warnings.add("Left out of " + table.name() + ": " + record.message()));
            if (bad.size() > BAD_REFERENCE_ROWS_SHOWN) {
                warnings.add("In all, " + bad.size() + " rows were left out of " + table.name());
            }
            return loaded.rows();
        } catch (IOException unreadable) {
            throw new ApplicationException(
                    ApplicationException.Reason.INVALID, file.name() + " cannot be read: " + unreadable.getMessage());
        }
    }
}
