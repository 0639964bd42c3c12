package pumphouse.engine.window;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.Arrays;
import java.util.List;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Schema;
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
        int last = -1;
        long crowd = crowd(0);
        for (int row = from; row < to && limit > 0; row++) {
            if (last < 0 || compare(rows, row, last) < (withTies ? 1 : 0)) {
                candidates.add(row);
            }
            if (candidates.size() >= crowd) {
                candidates = IntArrayList.from(best(rows, candidates));
                last = candidates.get(candidates.size() - 1);
                crowd = crowd(candidates.size());
            }
        }
        return best(rows, candidates);
    }

    /** How many rows are worth sorting in order to drop some, when the last sort kept {@code kept}. */
    long crowd(int kept) {
        return Math.max(FEWEST_CANDIDATES, 2 * Math.max(kept, Math.min(limit, Integer.MAX_VALUE)));
    }

    private int[] best(Batch rows, IntArrayList candidates) {
        int[] order = IndirectSort.mergesort(candidates.toArray(), (left, right) -> compare(rows, left, right));
        int count = (int) Math.min(limit, order.length);
        while (withTies && count < order.length && compare(rows, order[count - 1], order[count]) == 0) {
            count++;
        }
        return count < order.length ? Arrays.copyOf(order, count) : order;
    }

    public int compare(Batch rows, int left, int right) {
        return compare(rows, left, rows, right);
    }

    public int compare(Batch leftRows, int left, Batch rightRows, int right) {
        for (int index = 0; index < keys.size(); index++) {
            SortKey key = keys.get(index);
            Column column = leftRows.column(key.column());
            Column other = rightRows.column(key.column());
            int ascending = ValueOrder.compare(schema.type(key.column()), column, left, other, right);
            if (ascending != 0) {
                boolean reversed = (column.isNull(left) || other.isNull(right)) ? !key.nullsFirst() : key.descending();
                return reversed ? -ascending : ascending;
            }
        }
        return 0;
    }
}
