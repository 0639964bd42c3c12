package pumphouse.connectors.folder;

import static java.util.Objects.requireNonNull;

import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.lambda.Preprocessing;
import pumphouse.engine.EventTimes;
import pumphouse.formats.Cut;
import pumphouse.formats.Decoded;
import pumphouse.formats.RecordCutter;
import pumphouse.formats.RecordDecoder;
import pumphouse.formats.input.Format;
import pumphouse.formats.input.FormatOptions;
import pumphouse.formats.input.Mark;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.Source;
import pumphouse.sql.text.Located;

/** How one source's files become records, and when those happened. */
final class Cutting {
    private final Source source;
    private final Cut cut;
    private final long startTime;
    private @Nullable RecordDecoder decoder;
    private @Nullable EventTimes eventTimes;

    Cutting(Source source, long startTime) {
        this.source = source;
        this.startTime = startTime;
        Options options = source.layout().options();
        cut = Preprocessing.isAskedBy(options)
                ? Cut.untouched(options.owner())
                : Cut.forSource(source.layout(), sorts());
    }

    /** The columns of a source that preprocesses are not those of its files. */
    static boolean hasTimes(Source source) {
        return source.eventTime() != null
                && !Preprocessing.isAskedBy(source.layout().options());
    }

    /** The column that gives times, or empty. */
    String rowtime() {
        return source.layout()
                .options()
                .find("rowtime")
                .filter(any -> hasTimes(source))
                .map(Located::value)
                .orElse("");
    }

    boolean sorts() {
        return hasTimes(source) && !requireNonNull(source.eventTime()).latenessStated();
    }

    boolean readsText() {
        return FormatOptions.of(cut.file().options()).format() == Format.TEXT;
    }

    RecordCutter open(String name, InputStream bytes, Mark start, boolean finished) {
        return RecordCutter.open(name, bytes, cut, start, finished);
    }

    /** For each record, the earliest time of the rows that the application will read from it. */
    long[] timesOf(List<RecordCutter.Piece> pieces) {
        if (decoder == null || eventTimes == null) {
            decoder = RecordDecoder.of(source.layout(), source.readFields());
            eventTimes = new EventTimes(source, startTime);
        }
        RecordDecoder.Result result = decoder.decode(
                pieces.stream()
                        .map(piece -> piece.isRecord() ? piece.data() : new byte[0])
                        .toList(),
                index -> "");
        List<Decoded.BadRecord> bad = result.records().badRecords();
        WordColumn rowTimes = eventTimes.of(result.records().rows());
        long[] times = new long[pieces.size()];
        int row = 0;
        int badSeen = 0;
        for (int piece = 0; piece < times.length; piece++) {
            long earliest = Long.MAX_VALUE;
            for (int left = result.entries()[piece]; left > 0; left--) {
                if (badSeen < bad.size() && bad.get(badSeen).rowsBefore() == row) {
                    badSeen++;
                } else {
                    earliest = rowTimes.isNull(row) ? earliest : Math.min(earliest, rowTimes.values()[row]);
                    row++;
                }
            }
            times[piece] = earliest == Long.MAX_VALUE ? Item.NO_TIME : earliest;
        }
        return times;
    }
}
