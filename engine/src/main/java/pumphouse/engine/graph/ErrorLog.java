package pumphouse.engine.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.ErrorOrigin;
import pumphouse.engine.Fault;
import pumphouse.engine.Output;
import pumphouse.engine.Step;
import pumphouse.engine.operator.Rejections;
import pumphouse.engine.operator.Slice;
import pumphouse.formats.Decoded;
import pumphouse.formats.JsonRows;
import pumphouse.formats.Portion;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.RowException;
import pumphouse.rows.Schema;
import pumphouse.sql.plan.Plan;

/** Gathers the rows of {@code error_stream} during a step, from every operator. */
final class ErrorLog {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final int QUOTED_OF_OVERSIZE = 1024;

    /** What KDA wrote as the pump of an input's error: the text, not NULL. */
    static final String NO_PUMP = "null";

    private final StepContext context;
    private final Set<String> partlyDecodedSources;
    private final List<Entry> entries = new ArrayList<>();

    /**
     * Who rejects rows.
     *
     * @param origin the stream of their {@link ErrorOrigin}, or empty
     */
    record Reporter(String pump, Tallies tallies, String origin) {}

    private record Entry(
            Reporter reporter,
            int cause,
            int label,
            RowException.Kind kind,
            String message,
            long rowtime,
            byte[] data,
            @Nullable Portion ofRecord) {}

    /** {@code entry} counts the bad records before the row too. */
    private record Arrival(String source, Decoded.Origins records, int row, int entry) {}

    ErrorLog(StepContext context, Set<String> partlyDecodedSources) {
        this.context = context;
        this.partlyDecodedSources = partlyDecodedSources;
    }

    void add(Reporter reporter, Fault fault) {
        entries.add(new Entry(
                reporter,
                0,
                OpenGraph.NO_LABEL,
                RowException.Kind.REFUSED,
                fault.message(),
                fault.rowtime(),
                fault.data(),
                null));
    }

    void addBadRecord(Reporter reporter, int position, Decoded.BadRecord record, Portion portion) {
        entries.add(new Entry(
                reporter,
                position,
                OpenGraph.NO_LABEL,
                record.kind(),
                record.message(),
                context.step().logTimes()[position],
                record.bytes(),
                portion));
    }

    /** Only the start of the row is quoted, and its number is its label. */
    void addOversize(Reporter reporter, Schema schema, Slice slice, int row, String message) {
        byte[] json = JsonRows.toBytes(schema, slice.rows(), row);
        entries.add(new Entry(
                reporter,
                slice.causes()[row],
                row,
                RowException.Kind.LIMIT,
                message,
                slice.times()[row],
                Arrays.copyOf(json, Math.min(json.length, QUOTED_OF_OVERSIZE)),
                null));
    }

    /**
     * Takes rows of {@code schema} that fail. Each is quoted as JSON. But where its record is still at hand, the message
     * gains the record's place, and the record itself is quoted if the row is late, or is less than the whole of it.
     */
    Rejections rejections(Reporter reporter, Schema schema, boolean onArrival) {
        return (slice, row, error) -> {
            int cause = slice.causes()[row];
            Arrival arrival = onArrival ? arrivalAt(cause) : null;
            String message = error.getMessage();
            byte[] data = null;
            if (arrival != null) {
                message = arrival.records.place(arrival.row) + ": " + message;
                data = quotesRecord(reporter, arrival.source, error) ? arrival.records.record(arrival.row) : null;
            }
            byte[] quoted = data != null ? data : JsonRows.toBytes(schema, slice.rows(), row);
            int[] labels = slice.labels();
            int label = labels == null ? OpenGraph.NO_LABEL : labels[row];
            entries.add(new Entry(
                    reporter,
                    cause,
                    label,
                    error.kind(),
                    message,
                    slice.times()[row],
                    quoted,
                    arrival == null || data == null ? null : arrival.records.portion(arrival.entry)));
        };
    }

    private boolean quotesRecord(Reporter reporter, String source, RowException error) {
        if (reporter.pump.equals(NO_PUMP) || error.kind() == RowException.Kind.LATE) {
            return true;
        }
        return partlyDecodedSources.contains(source) && (reporter.origin.isEmpty() || reporter.origin.equals(source));
    }

    private @Nullable Arrival arrivalAt(int position) {
        for (Step.Arrivals arrivals : context.step().arrivals()) {
            int row = Arrays.binarySearch(
                    arrivals.positions(), 0, arrivals.records().rows().size(), position);
            if (row >= 0) {
                int badBefore = ~Arrays.binarySearch(
                        arrivals.badPositions(),
                        0,
                        arrivals.records().badRecords().size(),
                        position);
                return new Arrival(arrivals.source(), arrivals.records().origins(), row, row + badBefore);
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
        int[] labels = new int[entries.size()];
        for (int row = 0; row < times.length; row++) {
            Entry entry = entries.get(row);
            times[row] = context.step().logTimes()[entry.cause];
            causes[row] = entry.cause;
            labels[row] = entry.label;
            rows.add(
                    times[row],
                    "WARNING",
                    entry.kind.label(),
                    entry.message,
                    entry.rowtime,
                    HEX.formatHex(entry.data),
                    entry.reporter.pump);
        }
        return new Slice(rows.build(), times, causes, context.logBounds(), labels);
    }

    /** Ends the step: counts its errors and hands them on. */
    void flushTo(Output output) {
        if (!entries.isEmpty()) {
            Slice errors = soFar();
            output.acceptErrors(errors.rows(), errors.times(), settle());
        }
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Counts and forgets the errors that {@link #soFar} has just given, and returns the origin of each. */
    List<Optional<ErrorOrigin>> settle() {
        List<Optional<ErrorOrigin>> origins = new ArrayList<>();
        for (Entry entry : entries) {
            boolean late = entry.kind == RowException.Kind.LATE;
            entry.reporter.tallies.errors++;
            entry.reporter.tallies.late += late ? 1 : 0;
            String origin = entry.reporter.origin;
            origins.add(
                    late || origin.isEmpty()
                            ? Optional.empty()
                            : Optional.of(new ErrorOrigin(
                                    origin,
                                    entry.ofRecord != null,
                                    Objects.requireNonNullElse(entry.ofRecord, Portion.WHOLE))));
        }
        entries.clear();
        return origins;
    }

    /** Drops what evaluating the finite relations gave, which a restored application has reported before. */
    void discard() {
        entries.clear();
    }
}
