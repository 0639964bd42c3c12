package pumphouse.cli;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import pumphouse.runtime.files.Input;
import pumphouse.runtime.files.Sample;
import pumphouse.sql.plan.Options;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlText;

/** {@code pumphouse discover}. */
@Command(
        name = "discover",
        header = "Print a CREATE SOURCE for a sample of records.",
        customSynopsis = "pumphouse discover FILE [OPTION...]",
        description =
                "%nReads JSON, CSV, TSV, XML or text, gzipped or not. The types are wide: narrow them as you see fit.%n",
        sortOptions = false,
        footer = """

                Examples:
                  pumphouse discover trips.csv --name trips --rowtime pickup_time > source.sql
                  pumphouse discover feed.xml --with row_path=/feed/item
                  pumphouse discover export.csv --with date_order=dmy""")
final class DiscoverCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "The sample; - is standard input.")
    String file = "";

    @Option(names = "--name", paramLabel = "NAME", description = "The source's name. Default: SOURCE_SQL_STREAM_001.")
    String name = "SOURCE_SQL_STREAM_001";

    @Mixin
    SourceOptions sourceOptions = new SourceOptions();

    @Override
    protected int run(Terminal terminal) throws IOException {
        Input input = new FileArgument(null, file).toInput(terminal);
        Options given = new Options(
                sourceOptions.stated(), new Span(new SqlText(FileOptions.COMMAND_LINE, file), 0, file.length()));
        terminal.print(Sample.of(input, given).declaration(name));
        return ExitStatus.DONE;
    }
}
