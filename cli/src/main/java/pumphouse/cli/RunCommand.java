package pumphouse.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import pumphouse.engine.table.TableRows;
import pumphouse.formats.RowWriter;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;
import pumphouse.runtime.application.Application;
import pumphouse.runtime.application.UsageException;
import pumphouse.runtime.archive.ArchiveRun;
import pumphouse.runtime.files.Archive;
import pumphouse.runtime.files.Bindings;
import pumphouse.runtime.files.FileRun;
import pumphouse.runtime.files.Input;
import pumphouse.runtime.files.Preprocessors;
import pumphouse.runtime.files.ReferenceRows;
import pumphouse.runtime.files.RunSettings;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Table;

/** {@code pumphouse run}. */
@Command(
        name = "run",
        header = "Run an application over files or a pipe, with no server.",
        customSynopsis = "pumphouse run APP --input [SOURCE=]FILE... [OPTION...]",
        description =
                "%nPrints the rows of one stream. Connectors are not started. The end of the input closes every window.%n",
        sortOptions = false,
        footer = """

                Examples:
                  pumphouse run examples/traffic --input examples/traffic/sample/*.xml --output speeds
                  pumphouse run app.sql --input trips.csv --rowtime pickup_time --format csv
                  pumphouse run template.yaml --input events.jsonl.gz --reference places.tsv
                  pumphouse run join.sql --input orders=orders.json --input payments=payments.json
                  tail -f access.log | pumphouse run examples/web-status --input - --output health

                Exit status:
                  0 done; 1 the application or a file is wrong; 2 the command line is wrong;
                  3 done, but some rows went to error_stream.""")
final class RunCommand extends Subcommand {
    private static final int MAX_THREADS = 256;
    private static final int MAX_DEFAULT_THREADS = 8;
    private static final double MIN_RATE = 1e-6;

    @Mixin
    ApplicationOptions applicationOptions = new ApplicationOptions();

    @Mixin
    InputOptions inputOptions = new InputOptions();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "NAME",
            description =
                    "The stream, table, view or alert to print. Default: DESTINATION_SQL_STREAM, or else the only one with a"
                            + " sink, or else the only one that nothing reads.")
    @Nullable
    String output;

    @Option(
            names = "--format",
            paramLabel = "table|jsonl|csv",
            description = "Default: table on a terminal, or else jsonl.")
    RowWriter.@Nullable Format format;

    @Option(
            names = "--errors",
            paramLabel = "FILE",
            description = "Write the rows of error_stream here, as JSON lines.")
    @Nullable
    Path errors;

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "With no event time, a file's rows arrive at N a second on a simulated clock. Default: 100.")
    double rate = RunSettings.DEFAULT_RATE;

    @Option(
            names = "--start",
            paramLabel = "TIME",
            description = "When that clock starts, in UTC. Default: 2000-01-01 00:00:00.")
    @Nullable
    String start;

    @Option(
            names = "--threads",
            paramLabel = "N",
            description = "Threads that decode. Default: one for each core, up to 8.")
    int threads = Math.min(Runtime.getRuntime().availableProcessors(), MAX_DEFAULT_THREADS);

    @Override
    protected int run(Terminal terminal) throws IOException {
        long began = System.nanoTime();
        checkOptions();
        OptionalLong startTime = start == null ? OptionalLong.empty() : OptionalLong.of(parseTime(start));
        Application application = applicationOptions.readOne();
        Bindings bindings = inputOptions.compile(application, terminal);
        Plan plan = bindings.plan();
        Map<String, List<Input>> inputs = bindings.inputs();
        String wanted = OutputChoice.of(plan, output);
        Map<String, ReferenceRows> references = bindings.loadReferences();
        refuseToOverwrite(application, references.values());
        plan.sources().stream()
                .filter(source -> Bindings.takesFiles(source) && !inputs.containsKey(source.name()))
                .forEach(source ->
                        terminal.tell("warning: The source " + source.name() + " has no --input, so it stays empty."));

        Preprocessors preprocessors = inputOptions.preprocessors(application);
        plan.sources().stream()
                .flatMap(source -> preprocessors.leftUncalled(source.layout().options()).stream())
                .distinct()
                .forEach(
                        function -> terminal.tell(
                                "warning: The Lambda " + function + " is not called, so the records are taken as it"
                                        + " returned them. Say so with --preprocessed, or give --lambda aws, or --lambda with a URL or a command."));
        Map<String, List<Path>> archives = archivesAmong(inputs);

        RunSettings settings =
                new RunSettings(threads, startTime, rate, Set.of(wanted), InstantSource.system(), preprocessors);
        ProgressBar progress = new ProgressBar(terminal, archives.isEmpty() ? totalBytes(inputs) : 0);
        RunOutput rows = openOutput(plan, wanted, progress.out(), terminal);
        FileRun.Totals totals;
        try (rows;
                progress) {
            inputs.replaceAll(
                    (source, files) -> files.stream().map(progress::watch).toList());
            Map<String, Batch> tables = new HashMap<>();
            references.forEach((name, table) -> {
                tables.put(name, table.rows());
                table.badRecords().forEach(rows::acceptBadReference);
            });
            totals = archives.isEmpty()
                    ? FileRun.run(plan, inputs, tables, settings, rows)
                    : ArchiveRun.run(
                            plan, archives, tables, settings, rows, warning -> terminal.tell("warning: " + warning));
            rows.finishTable();
        }
        totals.emptyColumns().forEach((source, columns) -> {
            if (!columns.isEmpty()) {
                terminal.tell("warning: No record of %s had a value for %s. Compare the names and paths with the input."
                        .formatted(source, String.join(", ", columns)));
            }
        });
        terminal.tell(rows.summary(totals, (System.nanoTime() - began) / 1e9));
        return rows.errorCount() > 0 ? ExitStatus.DONE_WITH_ERROR_ROWS : ExitStatus.DONE;
    }

    /** The files of each source's archives. Other files have no log times, and so no place among an archive's records. */
    private static Map<String, List<Path>> archivesAmong(Map<String, List<Input>> inputs) {
        Map<String, List<Path>> archives = new HashMap<>();
        List<String> others = new ArrayList<>();
        inputs.forEach((source, given) -> given.forEach(input -> Archive.in(input)
                .ifPresentOrElse(
                        archive -> archives.computeIfAbsent(source, name -> new ArrayList<>())
                                .addAll(archive.files()),
                        () -> others.add(input.name()))));
        if (!archives.isEmpty() && !others.isEmpty()) {
            throw new UsageException(others.get(0) + " is no raw archive, and cannot be run together with one.");
        }
        return archives;
    }

    private void checkOptions() {
        if (inputOptions.inputs.isEmpty()) {
            throw new UsageException("Give the records to read with --input FILE, or --input - for standard input.");
        }

        if (threads < 1 || threads > MAX_THREADS) {
            throw new UsageException("--threads must be from 1 to " + MAX_THREADS + ".");
        }
        if (!Double.isFinite(rate) || rate < MIN_RATE) {
            throw new UsageException("--rate must be a number of rows a second, from 0.000001 up.");
        }
    }

    private static long parseTime(String text) {
        String time = text.strip().replace(' ', 'T').replaceFirst("Z$", "");
        try {
            LocalDateTime parsed = time.contains("T")
                    ? LocalDateTime.parse(time)
                    : LocalDate.parse(time).atStartOfDay();
            return parsed.toInstant(ZoneOffset.UTC).toEpochMilli();
        } catch (DateTimeParseException e) {
            throw new UsageException(
                    "--start must be a time in UTC such as '2024-03-01 10:00:00', not '" + text + "'.");
        }
    }

    private void refuseToOverwrite(Application application, Collection<ReferenceRows> references) throws IOException {
        if (errors == null || !Files.isRegularFile(errors)) {
            return;
        }
        List<Path> read = new ArrayList<>(List.of(applicationOptions.path));
        inputOptions.all().forEach(file -> read.add(file.path()));
        application.texts().forEach(text -> read.add(Path.of(text.name())));
        references.forEach(table -> table.files().forEach(file -> read.add(Path.of(file.name()))));
        for (Path path : read) {
            if (Files.exists(path) && Files.isSameFile(path, errors)) {
                throw new UsageException(
                        "--errors would overwrite " + errors + ", which this run reads. Name another file.");
            }
        }
    }

    /** The size of the inputs; 0 if a pipe leaves it unknown. */
    private long totalBytes(Map<String, List<Input>> inputs) {
        boolean live = inputs.values().stream().flatMap(List::stream).anyMatch(Input::live);
        return live
                ? 0
                : inputOptions.inputs.stream()
                        .mapToLong(file -> file.path().toFile().length())
                        .sum();
    }

    private RunOutput openOutput(Plan plan, String wanted, OutputStream out, Terminal terminal) throws IOException {
        RowWriter.Format customary = terminal.outIsScreen() ? RowWriter.Format.TABLE : RowWriter.Format.JSONL;
        Schema schema = requireNonNull(plan.streamSchemas().get(wanted));
        Optional<Table> table = plan.tableFedBy(wanted);
        RowWriter results = RowWriter.of(
                format == null ? customary : format, table.map(Table::schema).orElse(schema), out);
        TableRows contents = table.map(stored -> new TableRows(stored, schema, System::currentTimeMillis))
                .orElse(null);
        return new RunOutput(
                wanted, contents, results, errors == null ? null : Files.newOutputStream(errors), terminal);
    }
}
