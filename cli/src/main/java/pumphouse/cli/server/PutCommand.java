package pumphouse.cli.server;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import pumphouse.cli.ExitStatus;
import pumphouse.cli.FileArgument;
import pumphouse.cli.FileOptions;
import pumphouse.cli.ProgressBar;
import pumphouse.cli.Terminal;
import pumphouse.formats.InputException;
import pumphouse.runtime.files.FileRecords;
import pumphouse.runtime.files.Input;
import pumphouse.sql.Environment;
import pumphouse.sql.SqlCompiler;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.text.SqlText;

/** {@code pumphouse put}. */
@Command(
        name = "put",
        header = "Put the records of files into a stream.",
        customSynopsis = "pumphouse put STREAM [FILE...] [OPTION...]",
        description =
                "%nReads JSON, CSV, TSV, XML or text, gzipped or not, as 'run' does, and sends each record in the form that"
                        + " the stream's application reads. A batch that is sent again is never added twice.%n",
        sortOptions = false,
        footer = """

                Examples:
                  pumphouse put readings examples/temperature/sample.jsonl
                  pumphouse put events monday.jsonl.gz tuesday.jsonl.gz
                  tail -F access.log | pumphouse put access_log""")
final class PutCommand extends ClientCommand {
    private static final int FAULTS_SHOWN = 5;

    @Parameters(index = "0", paramLabel = "STREAM", description = "A durable stream.")
    String stream = "";

    @Parameters(index = "1..*", paramLabel = "FILE", description = "The records. Default: -, which is standard input.")
    List<String> files = new ArrayList<>();

    @Option(
            names = "--partition-key",
            paramLabel = "KEY",
            description = "One key for every record, and so one shard. Default: spread over all.")
    @Nullable
    String partitionKey;

    @Mixin
    FileOptions fileOptions = new FileOptions();

    @Override
    int run(Client client, Terminal terminal) throws IOException {
        Options stated = fileOptions.toOptions();
        List<Input> inputs = (files.isEmpty() ? List.of("-") : files)
                .stream()
                        .map(file -> new FileArgument(null, file).toInput(terminal))
                        .toList();
        FileRecords reader = new FileRecords(source(client), stated);
        Batches batches = new Batches(client, stream, partitionKey, terminal::tell);
        AtomicLong faults = new AtomicLong();
        try (ProgressBar progress = new ProgressBar(
                terminal,
                files.stream()
                        .mapToLong(file -> Path.of(file).toFile().length())
                        .sum())) {
            for (Input input : inputs) {
                reader.read(progress.watch(input), batches, fault -> {
                    if (faults.incrementAndGet() <= FAULTS_SHOWN) {
                        terminal.tell("warning: " + fault);
                    }
                });
            }
        } catch (IOException | InputException failure) {
            if (batches.sent() > 0) {
                terminal.tell("The first " + Reports.number(batches.sent()) + " records were put.");
            }
            throw failure;
        }
        terminal.tell("Put %s %s into %s%s"
                .formatted(
                        Reports.number(batches.sent()),
                        batches.sent() == 1 ? "record" : "records",
                        stream,
                        faults.get() == 0 ? "" : "; " + Reports.number(faults.get()) + " could not be read"));
        return faults.get() == 0 ? ExitStatus.DONE : ExitStatus.DONE_WITH_ERROR_ROWS;
    }

    /** How an application reads the stream, if one does with declared columns. */
    private @Nullable RecordLayout source(Client client) throws IOException {
        JsonNode sql =
                client.call("GET", Client.streamPath(stream) + "/source", null).path("sql");
        return sql.isTextual()
                ? SqlCompiler.compile(List.of(new SqlText("the source of " + stream, sql.asText())), Environment.NONE)
                        .sources()
                        .get(0)
                        .layout()
                : null;
    }
}
