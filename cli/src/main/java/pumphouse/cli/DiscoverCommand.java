package pumphouse.cli;

import java.io.IOException;
import java.util.Locale;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import pumphouse.runtime.files.Input;
import pumphouse.runtime.files.Sample;
import pumphouse.sql.Names;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.text.Located;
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
                sourceOptions.stated(), new Span(new SqlText(SourceOptions.COMMAND_LINE, file), 0, file.length()));
        Sample sample = Sample.of(input, given);
        String columns = sample.fields().stream().map(DiscoverCommand::column).collect(Collectors.joining(",\n    "));
        String options = sample.options().values().entrySet().stream()
                .map(option -> option.getKey() + " = "
                        + Names.literal(option.getValue().value()))
                .collect(Collectors.joining(", "));
        terminal.print("CREATE SOURCE %s (\n    %s)\n  WITH (%s);".formatted(identifier(name), columns, options));
        return ExitStatus.DONE;
    }

    private static String column(RecordField field) {
        Located path = field.path();
        return Names.quote(field.field().name()) + " " + field.field().type()
                + (path == null ? "" : " PATH " + Names.literal(path.value()));
    }

    /** A plain name stays as it was typed, and so means what it would mean in SQL. */
    private static String identifier(String name) {
        String folded = name.toUpperCase(Locale.ROOT);
        return Names.quote(folded).equals(folded) ? name : Names.quote(name);
    }
}
