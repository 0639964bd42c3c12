package pumphouse.rows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A run of rows, stored by column. Immutable, so it may be kept, shared and handed to another thread.
 */
public final class Batch {
    private final int size;

    /** An array, since loops over rows fetch from it, and the JIT makes poor code of a list that may be of several classes. */
    private final Column[] columns;

    /** {@code size} is the number of rows in use. Each column's capacity is at least that. */
    public Batch(int size, List<? extends Column> columns) {
        this(size, columns.toArray(new Column[0]));
    }

    private Batch(int size, Column[] columns) {
        this.size = size;
        this.columns = columns;
    }

    public static Batch empty(Schema schema) {
        return new BatchBuilder(schema, 0).build();
    }

    public int size() {
        return size;
    }

    /** The number of columns. */
    public int width() {
        return columns.length;
    }

    public List<Column> columns() {
        return Collections.unmodifiableList(Arrays.asList(columns));
    }

    public Column column(int index) {
        return columns[index];
    }

    public WordColumn words(int index) {
        return (WordColumn) columns[index];
    }

    /** The columns at {@code indexes}, shared rather than copied. */
    public Batch select(List<Integer> indexes) {
        Column[] selected = new Column[indexes.size()];
        Arrays.setAll(selected, index -> columns[indexes.get(index)]);
        return new Batch(size, selected);
    }

    /** These rows with further columns, shared rather than copied. */
    public Batch with(List<? extends Column> more) {
        List<Column> all = new ArrayList<>(columns());
        all.addAll(more);
        return new Batch(size, all);
    }

    /** The rows at the first {@code count} of {@code rows}. A negative row gives NULLs. */
    public Batch gather(int[] rows, int count) {
        Column[] gathered = new Column[columns.length];
        Arrays.setAll(gathered, index -> columns[index].gather(rows, count));
        return new Batch(count, gathered);
    }

    /** The rows from {@code from} up to, but without, {@code to}. */
    public Batch range(int from, int to) {
        return from == 0
                ? new Batch(to, columns)
                : gather(IntStream.range(from, to).toArray(), to - from);
    }
}
