package pumphouse.rows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A run of rows, stored by column. Immutable, so it may be kept, shared and handed to another thread.
 *
 * @param size the rows in use; each column's capacity is at least this
 */
public record Batch(int size, List<Column> columns) {
    public Batch {
        columns = List.copyOf(columns);
    }

    public static Batch empty(Schema schema) {
        return new BatchBuilder(schema, 0).build();
    }

    public Column column(int index) {
        return columns.get(index);
    }

    public WordColumn words(int index) {
        return (WordColumn) columns.get(index);
    }

    /** The columns at {@code indexes}, shared rather than copied. */
    public Batch select(List<Integer> indexes) {
        Column[] selected = new Column[indexes.size()];
        Arrays.setAll(selected, index -> columns.get(indexes.get(index)));
        return new Batch(size, List.of(selected));
    }

    /** These rows with further columns, shared rather than copied. */
    public Batch with(List<? extends Column> more) {
        List<Column> all = new ArrayList<>(columns);
        all.addAll(more);
        return new Batch(size, all);
    }

    /** The rows at the first {@code count} of {@code rows}. A negative row gives NULLs. */
    public Batch gather(int[] rows, int count) {
        Column[] gathered = new Column[columns.size()];
        Arrays.setAll(gathered, index -> columns.get(index).gather(rows, count));
        return new Batch(count, List.of(gathered));
    }

    /** The rows from {@code from} up to, but without, {@code to}. */
    public Batch range(int from, int to) {
        return from == 0
                ? new Batch(to, columns)
                : gather(IntStream.range(from, to).toArray(), to - from);
    }
}
