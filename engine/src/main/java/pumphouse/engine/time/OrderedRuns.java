package pumphouse.engine.time;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.KeyHashes;
import pumphouse.engine.state.RowStore;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Schema;

/**
 * Rows that wait, and that came in time order. They stay in the batches that brought them, so holding one costs nothing
 * and letting it go is part of a copy in bulk.
 */
final class OrderedRuns {
    private final Schema schema;
    private final Deque<Run> runs = new ArrayDeque<>();
    private long bytes;

    /**
     * The rows of a slice from {@code from} on.
     *
     * @param numberOfRowZero added to a row's index, it gives the row's place in the order of arrival
     */
    private record Run(Batch rows, long[] times, int from, long numberOfRowZero, long bytes) {}

    OrderedRuns(Schema schema) {
        this.schema = schema;
    }

    /** The time of the last row, or {@link Bounds#NONE}. */
    long latestTime() {
        return runs.isEmpty()
                ? Bounds.NONE
                : runs.getLast().times[runs.getLast().rows.size() - 1];
    }

    long bytes() {
        return bytes;
    }

    /**
     * Holds the rows of {@code input} from {@code from} on, which follow those held, and then lets go of all that its
     * bounds reach.
     *
     * @param firstNumber the place of the first of those rows in the order of arrival
     */
    Slice pass(Slice input, int from, long firstNumber) {
        boolean adds = from < input.size();
        if (adds) {
            runs.addLast(new Run(input.rows(), input.times(), from, firstNumber - from, estimate(input)));
            bytes += runs.getLast().bytes;
        }
        Bounds bounds = input.bounds();
        int count = countDue(bounds.last());
        BatchBuilder rows = new BatchBuilder(schema, count);
        long[] times = new long[count];
        int[] causes = new int[count];
        while (rows.size() < count) {
            Run run = runs.removeFirst();
            int place = rows.size();
            int to = Math.min(run.rows.size(), run.from + count - place);
            System.arraycopy(run.times, run.from, times, place, to - run.from);
            if (adds && runs.isEmpty()) {
                System.arraycopy(input.causes(), run.from, causes, place, to - run.from);
            }
            rows.addRange(run.rows, run.from, to);
            if (to < run.rows.size()) {
                runs.addFirst(new Run(run.rows, run.times, to, run.numberOfRowZero, run.bytes));
            } else {
                bytes -= run.bytes;
            }
        }
        delayUntilDue(causes, times, bounds.after());
        return new Slice(rows.build(), times, causes, bounds);
    }

    /** Moves each cause on to the first position whose bound reaches the row's time. */
    private static void delayUntilDue(int[] causes, long[] times, long[] bounds) {
        for (int row = 0, position = 0; row < causes.length; row++) {
            while (bounds[position] < times[row]) {
                position++;
            }
            causes[row] = Math.max(position, causes[row]);
        }
    }

    /** Saves entries as {@link HeldRows} does, which is where they are restored. */
    Frozen freeze(List<Integer> keys) {
        List<Run> frozen = List.copyOf(runs);
        return sink -> {
            for (Run run : frozen) {
                long[] hashes = KeyHashes.of(schema.select(keys), run.rows.select(keys));
                for (int row = run.from; row < hashes.length; row++) {
                    HeldRows.save(run.rows, row, hashes[row], run.times[row], run.numberOfRowZero + row, sink);
                }
            }
        };
    }

    private int countDue(long bound) {
        int count = 0;
        for (Run run : runs) {
            int to = run.times[run.rows.size() - 1] <= bound ? run.rows.size() : run.from;
            while (to < run.rows.size() && run.times[to] <= bound) {
                to++;
            }
            count += to - run.from;
            if (to < run.rows.size()) {
                break;
            }
        }
        return count;
    }

    private static long estimate(Slice input) {
        return RowStore.bytesOf(input.rows()) + (long) Long.BYTES * input.size();
    }
}
