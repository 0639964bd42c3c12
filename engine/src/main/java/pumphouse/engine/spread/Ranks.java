package pumphouse.engine.spread;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ranks of some rows, as columns of numbers that are compared from the first on. Columns are shared, never changed. */
final class Ranks {
    private Ranks() {}

    static long[][] join(long[][]... parts) {
        return Stream.of(parts).flatMap(Stream::of).toArray(long[][]::new);
    }

    static long[][] causes(long[][] ranks) {
        return Arrays.copyOf(ranks, Cause.WIDTH);
    }

    /** What orders the rows of one cause, filled up with zeros to {@code width} columns. */
    static long[][] ties(long[][] ranks, int size, int width) {
        long[] zeros = new long[size];
        long[][] ties = new long[width][];
        Arrays.setAll(ties, column -> Cause.WIDTH + column < ranks.length ? ranks[Cause.WIDTH + column] : zeros);
        return ties;
    }

    static long[][] constant(int size, long value) {
        long[] column = new long[size];
        Arrays.fill(column, value);
        return new long[][] {column};
    }

    /** Keeps rows that are otherwise equal in the order that they have now. */
    static long[][] counting(int size) {
        long[] column = new long[size];
        Arrays.setAll(column, row -> row);
        return new long[][] {column};
    }

    static long[][] gather(long[][] ranks, int[] rows, int count) {
        long[][] gathered = new long[ranks.length][];
        Arrays.setAll(gathered, column -> gather(ranks[column], rows, count));
        return gathered;
    }

    static long[] gather(long[] values, int[] rows, int count) {
        long[] gathered = new long[count];
        for (int index = 0; index < count; index++) {
            gathered[index] = values[rows[index]];
        }
        return gathered;
    }

    /** Compares the first {@code width} columns of two rows. */
    static int compare(long[][] first, int firstRow, long[][] second, int secondRow, int width) {
        for (int column = 0; column < width; column++) {
            int order = Long.compare(first[column][firstRow], second[column][secondRow]);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    /** The rows by rising rank, or null if they are so already. Merges the rising runs, of which there are few. */
    static int @Nullable [] order(long[][] ranks, int size) {
        IntArrayList starts = IntArrayList.from(0);
        for (int row = 1; row < size; row++) {
            if (compare(ranks, row - 1, ranks, row, ranks.length) > 0) {
                starts.add(row);
            }
        }
        int runs = starts.size();
        if (runs == 1) {
            return null;
        }
        starts.add(size);
        int[] order = IntStream.range(0, size).toArray();
        for (int span = 1; span < runs; span *= 2) {
            int[] merged = new int[size];
            for (int run = 0; run < runs; run += 2 * span) {
                int middle = starts.get(Math.min(run + span, runs));
                merge(ranks, order, starts.get(run), middle, starts.get(Math.min(run + 2 * span, runs)), merged);
            }
            order = merged;
        }
        return order;
    }

    private static void merge(long[][] ranks, int[] order, int from, int middle, int to, int[] merged) {
        for (int next = from, left = from, right = middle; next < to; next++) {
            boolean takeLeft = right == to
                    || (left < middle && compare(ranks, order[left], ranks, order[right], ranks.length) <= 0);
            merged[next] = order[takeLeft ? left++ : right++];
        }
    }
}
