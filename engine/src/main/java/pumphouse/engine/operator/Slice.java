package pumphouse.engine.operator;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Schema;

/**
 * What one stream carries during one step. Immutable; arrays may be longer than their use.
 *
 * <p>Each row names its <em>cause</em>: the position in the step at which an engine that took one record at a time
 * would have produced it. With the bound after each position, that lets an operator work on a whole batch and still do
 * exactly what it would have done row by row, which is why the size of steps changes no result.
 *
 * <p>In a stream that is in time order, {@code times} never falls and a row's time is at most the bound at its cause.
 *
 * @param times the ROWTIME of each row
 * @param causes the cause of each row; it never falls
 * @param labels a number that stays with each row, and with rows derived from it; null unless a runner asks for them
 */
public record Slice(Batch rows, long[] times, int[] causes, Bounds bounds, int @Nullable [] labels) {
    public Slice(Batch rows, long[] times, int[] causes, Bounds bounds) {
        this(rows, times, causes, bounds, null);
    }

    public static Slice empty(Schema schema, Bounds bounds) {
        return new Slice(Batch.empty(schema), new long[0], new int[0], bounds);
    }

    /** Rows that all have one time and one cause. */
    public static Slice at(Batch rows, long time, int cause, Bounds bounds) {
        long[] times = new long[rows.size()];
        int[] causes = new int[rows.size()];
        Arrays.fill(times, time);
        Arrays.fill(causes, cause);
        return new Slice(rows, times, causes, bounds);
    }

    /** The rows of {@code slices}, one slice after another. Their causes may fall, until they are put in order. */
    public static Slice concat(Schema schema, List<Slice> slices, Bounds bounds) {
        if (slices.size() == 1) {
            return slices.get(0).withBounds(bounds);
        }
        int size = slices.stream().mapToInt(Slice::size).sum();
        BatchBuilder rows = new BatchBuilder(schema, size);
        long[] times = new long[size];
        int[] causes = new int[size];
        for (Slice slice : slices) {
            System.arraycopy(slice.times, 0, times, rows.size(), slice.size());
            System.arraycopy(slice.causes, 0, causes, rows.size(), slice.size());
            rows.addRange(slice.rows, 0, slice.size());
        }
        return new Slice(rows.build(), times, causes, bounds);
    }

    public int size() {
        return rows.size();
    }

    /** Other columns for the same rows. */
    public Slice withRows(Batch other) {
        return new Slice(other, times, causes, bounds, labels);
    }

    public Slice withBounds(Bounds other) {
        return new Slice(rows, times, causes, other, labels);
    }

    /** These rows, each labelled with its index. */
    public Slice labelled() {
        int[] indexes = new int[size()];
        Arrays.setAll(indexes, row -> row);
        return new Slice(rows, times, causes, bounds, indexes);
    }

    /** The rows at the first {@code count} of {@code selected}. */
    public Slice gather(int[] selected, int count) {
        return derive(rows.gather(selected, count), selected);
    }

    /** New rows, each with the time and cause of the row of this slice that {@code origins} names. */
    public Slice derive(Batch derived, int[] origins) {
        long[] derivedTimes = new long[derived.size()];
        int[] derivedCauses = new int[derived.size()];
        for (int row = 0; row < derivedTimes.length; row++) {
            derivedTimes[row] = times[origins[row]];
            derivedCauses[row] = causes[origins[row]];
        }
        int[] derivedLabels = null;
        if (labels != null) {
            derivedLabels = new int[derived.size()];
            for (int row = 0; row < derivedLabels.length; row++) {
                derivedLabels[row] = labels[origins[row]];
            }
        }
        return new Slice(derived, derivedTimes, derivedCauses, bounds, derivedLabels);
    }

    /** The first row from {@code from} on whose time is at least {@code time}, in a stream that is in time order. */
    public int firstRowReaching(long time, int from) {
        int row = from;
        while (row < rows.size() && times[row] < time) {
            row++;
        }
        return row;
    }
}
