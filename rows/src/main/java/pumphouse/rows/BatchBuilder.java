package pumphouse.rows;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects rows into a {@link Batch}, growing as needed. Not to be used after {@link #build}. */
public final class BatchBuilder {
    private final Column[] columns;
    private int capacity;
    private int size;

    public BatchBuilder(Schema schema, int expectedRows) {
        capacity = expectedRows;
        columns = new Column[schema.size()];
        Arrays.setAll(columns, index -> Column.of(schema.type(index), expectedRows));
    }

    public int size() {
        return size;
    }

    /** The column as it is now: adding rows may replace it. */
    public Column column(int index) {
        return columns[index];
    }

    /** Adds {@code count} rows, whose every value the caller must then set. Returns the index of the first. */
    public int addRows(int count) {
        int first = size;
        size = Math.addExact(size, count);
        if (size > capacity) {
            capacity = Math.max(size, Math.max(16, capacity * 2));
            Arrays.setAll(columns, index -> columns[index].resized(capacity));
        }
        return first;
    }

    /** Adds one row of values in the form of {@link Column#get}. */
    public BatchBuilder add(@Nullable Object... values) {
        int row = addRows(1);
        for (int index = 0; index < columns.length; index++) {
            columns[index].set(row, values[index]);
        }
        return this;
    }

    /** Adds the rows of {@code source} from {@code from} up to, but without, {@code to}. */
    public BatchBuilder addRange(Batch source, int from, int to) {
        int row = addRows(to - from);
        for (int index = 0; index < columns.length; index++) {
            if (to - from == 1) {
                columns[index].copy(row, source.column(index), from);
            } else {
                columns[index].copyRange(row, source.column(index), from, to - from);
            }
        }
        return this;
    }

    public Batch build() {
        return new Batch(size, List.of(columns));
    }
}
