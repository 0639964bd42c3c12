package pumphouse.connectors.folder;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.time.Duration;
import java.util.List;
import pumphouse.connectors.Option;
import pumphouse.connectors.OptionType;
import pumphouse.connectors.RecordSource;
import pumphouse.connectors.Settings;
import pumphouse.connectors.SourceConnector;
import pumphouse.connectors.lambda.Preprocessing;
import pumphouse.formats.Layouts;
import pumphouse.sql.plan.Source;

/** The source {@code folder}: files that are dropped in, appended to or rotated. */
public final class FolderConnector implements SourceConnector {
    static final Option<String> PATH = Option.required("path", OptionType.PATH, "The folder, or one file.");

    static final Option<String> PATTERN = Option.withDefault(
            "pattern",
            OptionType.TEXT.where("a glob", FolderConnector::isGlob),
            "*",
            "Which files to read, as in `*.csv`, `access.log*` or, with those of all folders below, `**.{json,gz}`.");

    static final Option<Duration> SETTLE = Option.withDefault(
            "settle",
            OptionType.LENGTH,
            "5 seconds",
            "How long a new file must be unchanged to count as finished. `0` says that files are whole when they appear.");

    static final Option<Pace> PACE = Option.optional(
            "pace",
            new OptionType<>("a speed such as 60x or 100/s", Pace::parse),
            "Replays files at a multiple of their `rowtime`, or at that many records a second.");

    @Override
    public String name() {
        return "folder";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(PATH, PATTERN, SETTLE, PACE);
    }

    /** A wider pattern only adds files, so it starts nothing afresh. */
    @Override
    public List<Option<?>> identity() {
        return List.of(PATH);
    }

    @Override
    public boolean keysArePlaces() {
        return true;
    }

    @Override
    public void check(Settings settings, Source source) {
        if (Layouts.isRaw(source.layout())
                && !Preprocessing.isAskedBy(source.layout().options())) {
            throw settings.invalid(
                    PATH,
                    "The format bytes reads the records of a stream, not files",
                    "Read lines with format = 'text'.");
        }
        boolean undiscovered = source.layout().fields().isEmpty();
        if (settings.find(PACE).filter(Pace::byEventTime).isPresent() && !undiscovered && !Cutting.hasTimes(source)) {
            throw settings.invalid(
                    PACE,
                    "A pace such as 60x needs a rowtime, in records that are not preprocessed",
                    "Name the column that holds the time, or give records a second, as in '100/s'.");
        }
    }

    @Override
    public RecordSource open(Context context) throws IOException {
        return new FolderSource(context);
    }

    private static boolean isGlob(String pattern) {
        try {
            var unused = FileSystems.getDefault().getPathMatcher("glob:" + pattern);
            return !pattern.startsWith("/") && !pattern.contains("../");
        } catch (IllegalArgumentException malformed) {
            return false;
        }
    }
}
