package pumphouse.engine.spread;

import java.util.List;
import java.util.stream.IntStream;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Schema;

/** Rows on their way between tasks, each with its ROWTIME and its rank. Immutable; arrays may be longer than their use. */
record RankedRows(Batch rows, long[] times, long[][] ranks) {
    private static final Batch NO_COLUMNS = new Batch(0, List.of());

    static RankedRows empty(Schema schema, int width) {
        return new RankedRows(Batch.empty(schema), new long[0], new long[width][0]);
    }

    /** Rows that are only a number, in place of a time, and a rank. */
    static RankedRows ofNumbers(int size, long[] numbers, long[][] ranks) {
        return new RankedRows(NO_COLUMNS.range(0, size), numbers, ranks);
    }

    /** All the rows of {@code pieces}, of which there is at least one, by rank. */
    static RankedRows merge(List<RankedRows> pieces) {
        RankedRows first = pieces.get(0);
        if (pieces.size() == 1) {
            return first.sorted();
        }
        int size = pieces.stream().mapToInt(RankedRows::size).sum();
        List<Column> columns = first.rows.columns().stream()
                .map(column -> column.resized(size))
                .toList();
        long[] times = new long[size];
        long[][] ranks = new long[first.ranks.length][size];
        int row = 0;
        for (RankedRows piece : pieces) {
            for (int column = 0; column < columns.size(); column++) {
                columns.get(column).copyRange(row, piece.rows.column(column), 0, piece.size());
            }
            System.arraycopy(piece.times, 0, times, row, piece.size());
            for (int column = 0; column < ranks.length; column++) {
                System.arraycopy(piece.ranks[column], 0, ranks[column], row, piece.size());
            }
            row += piece.size();
        }
        return new RankedRows(new Batch(size, columns), times, ranks).sorted();
    }

    int size() {
        return rows.size();
    }

    RankedRows withRows(Batch other) {
        return new RankedRows(other, times, ranks);
    }

    RankedRows sorted() {
        int[] order = Ranks.order(ranks, size());
        return order == null ? this : gather(order, size());
    }

    RankedRows gather(int[] selected, int count) {
        return new RankedRows(
                rows.gather(selected, count),
                Ranks.gather(times, selected, count),
                Ranks.gather(ranks, selected, count));
    }

    RankedRows range(int from, int to) {
        return from == 0
                ? withRows(rows.range(0, to))
                : gather(IntStream.range(from, to).toArray(), to - from);
    }

    /** How many rows have a cause up to and with {@code last}. They must be sorted. */
    int countThrough(Cause last) {
        int low = 0;
        for (int high = size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (Cause.at(ranks, middle).isAfter(last)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
