package pumphouse.engine.window;

import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.Arrays;
import java.util.List;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Schema;
import pumphouse.rows.ValueOrder;
import pumphouse.sql.plan.SortKey;

/** A stable ORDER BY with a LIMIT. */
public record RowSorter(Schema schema, List<SortKey> keys, long limit) {
    /** The rows from {@code from} up to {@code to} that the limit keeps, in order. */
    public int[] sort(Batch rows, int from, int to) {
        int[] order = IndirectSort.mergesort(from, to - from, (left, right) -> compare(rows, left, right));
        return order.length > limit ? Arrays.copyOf(order, (int) limit) : order;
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
