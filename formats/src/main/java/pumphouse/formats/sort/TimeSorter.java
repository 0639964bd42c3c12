package pumphouse.formats.sort;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Schema;

/**
 * A stable external sort of rows by the time in their last column.
 *
 * <p>Rows gather in memory up to a budget, and are then written out as a sorted run. Rows that are already in order are
 * neither sorted nor copied, and a run that begins where the one before it ended continues that run, so an ordered
 * input costs one write and one read.
 */
public final class TimeSorter implements Closeable {
    static final int MAX_BATCH_ROWS = 4096;

    /** How many runs are merged at once. Each holds one batch in memory, so a batch gets this share of the budget. */
    private static final int FAN_IN = 128;

    private final Schema schema;
    private final long budget;
    private final SpillFile file;
    private final List<Run> runs = new ArrayList<>();
    private long lastSpilledTime;

    private Deque<Batch> held = new ArrayDeque<>();
    private long heldWeight;
    private int heldRows;
    private boolean heldInOrder = true;
    private long lastHeldTime = Long.MIN_VALUE;

    private record Run(long start, long end) {}

    /** Holds about {@code budget} bytes of rows, and twice that while it sorts them. */
    public TimeSorter(Schema schema, long budget) {
        this.schema = schema;
        this.budget = budget;
        file = new SpillFile(schema);
    }

    public static long[] times(Batch rows) {
        return rows.words(rows.width() - 1).values();
    }

    public void add(Batch rows) throws IOException {
        if (rows.size() == 0) {
            return;
        }
        long[] times = times(rows);
        for (int row = 0; row < rows.size() && heldInOrder; row++) {
            heldInOrder = times[row] >= lastHeldTime;
            lastHeldTime = times[row];
        }
        held.add(rows);
        heldRows += rows.size();
        heldWeight += BatchCodec.weight(rows);
        // Rows that only lengthen the last run gain nothing by waiting, and would cost the garbage collector.
        if (heldWeight > budget || (heldInOrder && continuesLastRun(held.getFirst()))) {
            spill();
        }
    }

    /** All the rows, in order. No more may be added. */
    public Batches finish() throws IOException {
        while (runs.size() > FAN_IN) {
            mergeRuns();
        }
        List<Batches> all = read(runs);
        all.add(takeHeld());
        return new RunMerge(schema, all);
    }

    private void spill() throws IOException {
        Batches sorted = takeHeld();
        Batch first = requireNonNull(sorted.next());
        long start = continuesLastRun(first) ? runs.remove(runs.size() - 1).start() : file.size();
        for (Batch rows = first; rows != null; rows = sorted.next()) {
            append(rows);
            lastSpilledTime = times(rows)[rows.size() - 1];
        }
        runs.add(new Run(start, file.size()));
    }

    private boolean continuesLastRun(Batch sorted) {
        return !runs.isEmpty() && times(sorted)[0] >= lastSpilledTime;
    }

    /** Writes rows in pieces that are light enough to be merged. */
    private void append(Batch rows) throws IOException {
        long pieces = 1 + BatchCodec.weight(rows) * FAN_IN / budget;
        int length = (int) ((rows.size() + pieces - 1) / pieces);
        for (int from = 0; from < rows.size(); from += length) {
            file.append(rows, from, Math.min(rows.size(), from + length));
        }
    }

    private Batches takeHeld() {
        Deque<Batch> taken = held;
        Batches sorted = heldInOrder ? taken::poll : sort(taken, heldRows);
        held = new ArrayDeque<>();
        heldWeight = 0;
        heldRows = 0;
        heldInOrder = true;
        lastHeldTime = Long.MIN_VALUE;
        return sorted;
    }

    private Batches sort(Deque<Batch> parts, int size) {
        BatchBuilder builder = new BatchBuilder(schema, size);
        for (Batch part = parts.poll(); part != null; part = parts.poll()) {
            builder.addRange(part, 0, part.size());
        }
        Batch all = builder.build();
        int[] order = RadixOrder.of(times(all), size);
        return new Batches() {
            private int from;

            @Override
            public @Nullable Batch next() {
                int[] rows = Arrays.copyOfRange(order, from, Math.min(size, from + MAX_BATCH_ROWS));
                from += rows.length;
                return rows.length == 0 ? null : all.gather(rows, rows.length);
            }
        };
    }

    private void mergeRuns() throws IOException {
        List<Run> shorter = List.copyOf(runs);
        runs.clear();
        for (int first = 0; first < shorter.size(); first += FAN_IN) {
            Batches merged =
                    new RunMerge(schema, read(shorter.subList(first, Math.min(shorter.size(), first + FAN_IN))));
            long start = file.size();
            for (Batch rows = merged.next(); rows != null; rows = merged.next()) {
                append(rows);
            }
            runs.add(new Run(start, file.size()));
        }
    }

    private List<Batches> read(List<Run> some) {
        List<Batches> readers = new ArrayList<>();
        some.forEach(run -> readers.add(file.read(run.start(), run.end())));
        return readers;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
