package pumphouse.engine.operator;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.RowException;
import pumphouse.rows.Schema;

/** Collects what the partitions of a keyed operator emit in one step. Rows and their stamps are given separately. */
public final class KeyedOutput {
    private final List<Batch> pieces = new ArrayList<>();
    private final LongArrayList times = new LongArrayList();
    private final IntArrayList causes = new IntArrayList();
    private final LongArrayList ordinals = new LongArrayList();
    private final Map<Integer, RowException> failures = new HashMap<>();
    private int rowCount;

    /** Makes room for that many more stamps at once. */
    public void expect(int count) {
        times.ensureCapacity(times.size() + count);
        causes.ensureCapacity(causes.size() + count);
        ordinals.ensureCapacity(ordinals.size() + count);
    }

    /** Stamps the next row. {@code ordinal} is that of the input row that decides its place among equal times. */
    public void stamp(long time, int cause, long ordinal) {
        times.add(time);
        causes.add(cause);
        ordinals.add(ordinal);
    }

    /** Stamps one row for each row of {@code input}. */
    public void stampLike(KeyedOperator.Input input) {
        Slice slice = input.slice();
        times.add(slice.times(), 0, slice.size());
        causes.add(slice.causes(), 0, slice.size());
        ordinals.add(input.ordinals(), 0, slice.size());
    }

    /** Sends a row of the batch that will be added next to {@code error_stream} instead. The first error stands. */
    public void fail(int row, RowException error) {
        failures.putIfAbsent(rowCount + row, error);
    }

    /** Adds the values of the next rows. */
    public void add(Batch rows) {
        if (rows.size() > 0) {
            pieces.add(rows);
            rowCount += rows.size();
        }
    }

    /** Every row, failed or not, in the order of its stamp. */
    Slice all(Schema schema, Bounds bounds) {
        return new Slice(concatenated(schema), times.buffer, causes.buffer, bounds);
    }

    long[] ordinals() {
        return ordinals.buffer;
    }

    /** The rows of {@link #all} that did not fail, in order. */
    Slice settle(Slice all, boolean severalPartitions, Rejections rejections) {
        if (!severalPartitions && failures.isEmpty()) {
            return all;
        }
        int[] order = IndirectSort.mergesort(0, rowCount, (a, b) -> {
            if (causes.get(a) != causes.get(b)) {
                return Integer.compare(causes.get(a), causes.get(b));
            }
            int byTime = Long.compare(times.get(a), times.get(b));
            return byTime != 0 ? byTime : Long.compare(ordinals.get(a), ordinals.get(b));
        });
        int kept = 0;
        for (int row : order) {
            RowException failure = failures.get(row);
            if (failure == null) {
                order[kept++] = row;
            } else {
                rejections.reject(all, row, failure);
            }
        }
        return all.gather(order, kept);
    }

    private Batch concatenated(Schema schema) {
        if (pieces.size() == 1) {
            return pieces.get(0);
        }
        BatchBuilder rows = new BatchBuilder(schema, rowCount);
        pieces.forEach(piece -> rows.addRange(piece, 0, piece.size()));
        return rows.build();
    }
}
