package pumphouse.runtime.sort;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.Decoded;
import pumphouse.formats.sort.Batches;
import pumphouse.formats.sort.TimeSorter;
import pumphouse.rows.Batch;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;
import pumphouse.runtime.arrival.Block;
import pumphouse.runtime.arrival.Feed;
import pumphouse.runtime.arrival.Records;

/**
 * A finished input in the order of its event times, which become its log times. Equal times keep the input's order.
 *
 * <p>Records that have no valid time come first, so that the application can report them. Call {@link #add} for each
 * file of the source, then read the feed.
 */
public final class SortedFeed implements Feed, Closeable {
    /** Follows the source's fields: its line, counted on through all the files, and its event time. */
    private static final Schema KEYS =
            Schema.of(new Field("LINE", SqlType.BIGINT), new Field("TIME", SqlType.TIMESTAMP));

    private final int fieldCount;
    private final Function<Batch, WordColumn> eventTimes;
    private final long startTime;
    private final TimeSorter sorter;
    private final UntimedRecords untimed;
    private final NavigableMap<Long, String> fileByFirstLine = new TreeMap<>();
    private long lastLine;
    private long earliest = Long.MAX_VALUE;
    private @Nullable Records unreported;
    private @Nullable Batches sorted;

    /**
     * @param startTime when the records arrive if none has a valid time
     * @param budget about how many bytes of rows to hold before using the disk
     */
    public SortedFeed(Schema fields, Function<Batch, WordColumn> eventTimes, long startTime, long budget) {
        this.eventTimes = eventTimes;
        this.startTime = startTime;
        fieldCount = fields.size();
        sorter = new TimeSorter(fields.concat(KEYS), budget);
        untimed = new UntimedRecords(fields);
    }

    /** Reads one file to its end. */
    public void add(String fileName, Records records) throws IOException {
        long lineZero = lastLine + 1;
        fileByFirstLine.put(lineZero, fileName);
        for (Decoded decoded = records.next(); decoded != null; decoded = records.next()) {
            add(decoded, lineZero);
        }
    }

    private void add(Decoded decoded, long lineZero) throws IOException {
        int size = decoded.rows().size();
        WordColumn times = eventTimes.apply(decoded.rows());
        long[] lines = new long[size];
        int[] timed = new int[size];
        int timedCount = 0;
        for (int row = 0; row < size; row++) {
            lines[row] = lineZero + decoded.origins().line(row);
            lastLine = Math.max(lastLine, lines[row]);
            if (!times.isNull(row)) {
                earliest = Math.min(earliest, times.values()[row]);
                timed[timedCount++] = row;
            }
        }
        if (timedCount < Block.positionsOf(decoded)) {
            untimed.add(decoded, times);
        }
        Batch keyed = decoded.rows().with(List.of(new WordColumn(lines), times));
        // The sorter weighs rows, not capacity, so it must not be given columns that are mostly unused.
        boolean compact = timedCount == size && keyed.column(0).capacity() <= 2L * size;
        sorter.add(compact ? keyed : keyed.gather(timed, timedCount));
    }

    @Override
    public @Nullable Block next() throws IOException {
        if (unreported == null || sorted == null) {
            unreported = untimed.read();
            sorted = sorter.finish();
        }
        Decoded records = unreported.next();
        if (records != null) {
            return Block.at(earliest == Long.MAX_VALUE ? startTime : earliest, records);
        }
        Batch keyed = sorted.next();
        if (keyed == null) {
            return null;
        }
        Batch rows = new Batch(keyed.size(), keyed.columns().subList(0, fieldCount));
        Places places = new Places(keyed.words(fieldCount).values(), fileByFirstLine);
        return new Block(new Decoded(rows, List.of(), places), TimeSorter.times(keyed));
    }

    @Override
    public void close() throws IOException {
        try (untimed) {
            sorter.close();
        }
    }

    private record Places(long[] lines, NavigableMap<Long, String> files) implements Decoded.Origins {
        @Override
        public byte @Nullable [] record(int row) {
            return null;
        }

        @Override
        public String place(int row) {
            Map.Entry<Long, String> file = requireNonNull(files.floorEntry(lines[row]));
            return file.getValue() + ":" + (lines[row] - file.getKey());
        }
    }
}
