package pumphouse.engine.window;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.ValueOrder;
import pumphouse.sql.plan.SortKey;

/** A stable ORDER BY with a LIMIT. */
public record RowSorter(Schema schema, List<SortKey> keys, long limit, boolean withTies) {
    /** Sorting fewer rows than this, only to drop some, does not pay. */
    private static final int FEWEST_CANDIDATES = 64;

    /** With no limit. */
    public RowSorter(Schema schema, List<SortKey> keys) {
        this(schema, keys, Long.MAX_VALUE, false);
    }

    /**
     * The rows from {@code from} up to {@code to} that the limit keeps, in order. Once enough rows are known to come first,
     * each that comes after them costs one comparison.
     */
    public int[] sort(Batch rows, int from, int to) {
        IntArrayList candidates = new IntArrayList();
        IntBinaryOperator order = between(rows, rows);
        int last = -1;
        long crowd = crowd(0);
        for (int row = from; row < to && limit > 0; row++) {
            if (last < 0 || order.applyAsInt(row, last) < (withTies ? 1 : 0)) {
                candidates.add(row);
            }
            if (candidates.size() >= crowd) {
                candidates = IntArrayList.from(best(candidates, order));
                last = candidates.get(candidates.size() - 1);
                crowd = crowd(candidates.size());
            }
        }
        return best(candidates, order);
    }

    /** How many rows are worth sorting in order to drop some, when the last sort kept {@code kept}. */
    long crowd(int kept) {
        return Math.max(FEWEST_CANDIDATES, 2 * Math.max(kept, Math.min(limit, Integer.MAX_VALUE)));
    }

    private int[] best(IntArrayList candidates, IntBinaryOperator order) {
        int[] sorted = IndirectSort.mergesort(candidates.toArray(), order);
        int count = (int) Math.min(limit, sorted.length);
        while (withTies && count < sorted.length && order.applyAsInt(sorted[count - 1], sorted[count]) == 0) {
            count++;
        }
        return count < sorted.length ? Arrays.copyOf(sorted, count) : sorted;
    }

    /** Compares a row of one batch with a row of another. Their columns are looked up once, and not for each pair. */
    public IntBinaryOperator between(Batch left, Batch right) {
        IntBinaryOperator order = (one, other) -> 0;
        for (int index = keys.size() - 1; index >= 0; index--) {
            SortKey key = keys.get(index);
            IntBinaryOperator byKey = by(key, left.column(key.column()), right.column(key.column()));
            order = index == keys.size() - 1 ? byKey : then(byKey, order);
        }
        return order;
    }

    private IntBinaryOperator by(SortKey key, Column left, Column right) {
        SqlType type = schema.type(key.column());
        return (one, other) -> {
            int ascending = ValueOrder.compare(type, left, one, right, other);
            boolean reversed = (left.isNull(one) || right.isNull(other)) ? !key.nullsFirst() : key.descending();
            return reversed ? -ascending : ascending;
        };
    }

    private static IntBinaryOperator then(IntBinaryOperator first, IntBinaryOperator second) {
        return (one, other) -> {
            int order = first.applyAsInt(one, other);
            return order != 0 ? order : second.applyAsInt(one, other);
        };
    }
}
