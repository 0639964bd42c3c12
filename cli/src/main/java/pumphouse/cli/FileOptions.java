package pumphouse.cli;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import pumphouse.formats.Layouts;
import pumphouse.runtime.application.UsageException;
import pumphouse.sql.plan.Options;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlText;

/** Options of the command line that say how a file is written. They stand for those in a source's {@code WITH} list. */
public final class FileOptions {
    /** What an error in one of these options gives as its file. */
    static final String COMMAND_LINE = "command line";

    @Option(
            names = "--input-format",
            paramLabel = "FORMAT",
            description = "json, csv, tsv, xml or text. Default: by the file's name, or else its content.")
    @Nullable
    String format;

    @Option(
            names = "--with",
            paramLabel = "OPTION=VALUE",
            description = "Another option of the input: row_path, header, delimiter, row_delimiter, decimal_mark,"
                    + " date_order, encoding, time_zone, mapping or idle.")
    Map<String, String> others = new LinkedHashMap<>();

    public Options toOptions() {
        return new Options(stated(), new Span(new SqlText(COMMAND_LINE, ""), 0, 0));
    }

    /** The options that were given, by their names in SQL. */
    Map<String, Located> stated() {
        Map<String, Located> stated = new LinkedHashMap<>();
        Set<String> known = new TreeSet<>(Layouts.OPTION_NAMES);
        known.addAll(List.of("rowtime", "rowtime_unit", "lateness", "idle"));
        others.forEach((name, value) -> {
            if (!known.contains(name)) {
                throw new UsageException("An input has no option " + name + "." + Failures.suggestion(name, known));
            }
            state(stated, name, "--with " + name + "=", value);
        });
        state(stated, "format", "--input-format ", format);
        return stated;
    }

    /** Adds the option {@code name} if it has a value, which was given after {@code typed}. */
    static void state(Map<String, Located> stated, String name, String typed, @Nullable String value) {
        if (value != null) {
            SqlText text = new SqlText(COMMAND_LINE, typed + value);
            stated.put(
                    name,
                    new Located(
                            value, new Span(text, typed.length(), text.content().length())));
        }
    }
}
