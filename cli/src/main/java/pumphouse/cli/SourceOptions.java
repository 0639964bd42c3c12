package pumphouse.cli;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import pumphouse.sql.text.Located;

/** Options of the command line that stand for those in a source's {@code WITH} list. */
final class SourceOptions {
    @Option(names = "--rowtime", paramLabel = "COLUMN", description = "Take each row's time from this column.")
    @Nullable
    String rowtime;

    @Option(names = "--rowtime-unit", paramLabel = "ms|s", description = "The unit of that column, if it is a number.")
    @Nullable
    String rowtimeUnit;

    @Option(
            names = "--lateness",
            paramLabel = "LENGTH",
            description = "How late a row may be, as in 30s. Without it, a file is put in time order first.")
    @Nullable
    String lateness;

    @Mixin
    FileOptions file = new FileOptions();

    /** The options that were given, by their names in SQL. */
    Map<String, Located> stated() {
        Map<String, Located> stated = file.stated();
        FileOptions.state(stated, "rowtime", "--rowtime ", rowtime);
        FileOptions.state(stated, "rowtime_unit", "--rowtime-unit ", rowtimeUnit);
        FileOptions.state(stated, "lateness", "--lateness ", lateness);
        return stated;
    }
}
