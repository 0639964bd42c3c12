package pumphouse.engine.graph;
import pumphouse.formats.JsonRows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Step;
import pumphouse.engine.operator.Rejections;
import pumphouse.engine.operator.Slice;
import pumphouse.formats.Decoded;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.RowException;
import pumphouse.rows.Schema;
import pumphouse.sql.plan.Plan;

/** Gathers the rows of {@code error_stream} during a step, from every operator, and counts them. */
public final class ErrorLog {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    /** What KDA wrote as the pump of an input's error: the text, not NULL. */
    static final String NO_PUMP = "null";

    private final StepContext context;
    private final Set<String> partlyDecodedSources;
    private final List<Entry> entries = new ArrayList<>();
    private long errorCount;
    private long lateCount;

    private record Entry(int cause, RowException.Kind kind, String message, long rowtime, byte[] data, String pump) {}

    private record Origin(String source, Decoded.Origins records, int row) {}

    ErrorLog(StepContext context, Set<String> partlyDecodedSources) {
        this.context = context;
        this.partlyDecodedSources = partlyDecodedSources;
    }

    public long errorCount() {
        return errorCount;
    }

    public long lateCount() {
        return lateCount;
    }

    public void restoreCounts(long errors, long late) {
        errorCount = errors;
        lateCount = late;
    }

    void addBadRecord(int position, Decoded.BadRecord record) {
        long logTime = context.step().logTimes()[position];
        entries.add(new Entry(position, record.kind(), record.message(), logTime, record.bytes(), NO_PUMP));
    }

    /**
     * Takes the rows of {@code schema} that fail in {@code pump}. Each is quoted as JSON. But where its record is still
     * at hand, the message gains the record's place, and the record itself is quoted if the row is less than whole.
     */
    Rejections rejections(String pump, Schema schema, boolean onArrival) {
        return (slice, row, error) -> {
            int cause = slice.causes()[row];
            Origin origin = onArrival ? originOf(cause) : null;
            String message = error.getMessage();
            byte[] data = null;
            if (origin != null) {
                message = origin.records.place(origin.row) + ": " + message;
                if (pump.equals(NO_PUMP)
                        || error.kind() == RowException.Kind.LATE
                        || partlyDecodedSources.contains(origin.source)) {
                    data = origin.records.record(origin.row);
                }
            }
            data = data != null ? data : JsonRows.toBytes(schema, slice.rows(), row);
            entries.add(new Entry(cause, error.kind(), message, slice.times()[row], data, pump));
        };
    }

    private @Nullable Origin originOf(int position) {
        for (Step.Arrivals arrivals : context.step().arrivals()) {
            int row = Arrays.binarySearch(arrivals.positions(), 0, arrivals.records().rows().size(), position);
            if (row >= 0) {
                return new Origin(arrivals.source(), arrivals.records().origins(), row);
            }
        }
        return null;
    }

    /** The step's errors so far: by cause, and for one cause in the order of the graph. Their time is the log's. */
    Slice soFar() {
        entries.sort(Comparator.comparingInt(Entry::cause));
        BatchBuilder rows = new BatchBuilder(Plan.ERROR_SCHEMA, entries.size());
        long[] times = new long[entries.size()];
        int[] causes = new int[entries.size()];
        for (int row = 0; row < times.length; row++) {
            Entry entry = entries.get(row);
            times[row] = context.step().logTimes()[entry.cause];
            causes[row] = entry.cause;
            rows.add(times[row], "WARNING", entry.kind.label(), entry.message, entry.rowtime, HEX.formatHex(entry.data), entry.pump);
        }
        return new Slice(rows.build(), times, causes, context.logBounds());
    }

    /** Ends the step, and returns its errors. */
    Slice take() {
        Slice errors = soFar();
        errorCount += entries.size();
        lateCount += entries.stream().filter(entry -> entry.kind == RowException.Kind.LATE).count();
        entries.clear();
        return errors;
    }

    /** Drops what evaluating the finite relations gave, which a restored application has reported before. */
    void discard() {
        entries.clear();
    }
}
