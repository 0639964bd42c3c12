package pumphouse.engine.state;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;

/** One row for each slot, stored by column. */
public final class RowStore implements MovableState {
    private final Column[] columns;
    private final int[] objectColumns;
    private int capacity;

    public RowStore(Schema schema) {
        columns = new Column[schema.size()];
        Arrays.setAll(columns, index -> Column.of(schema.type(index), 0));
        objectColumns = IntStream.range(0, columns.length)
                .filter(index -> schema.type(index).kind().isObject())
                .toArray();
    }

    public static RowStore of(SqlType... types) {
        return new RowStore(
                new Schema(Stream.of(types).map(type -> new Field("", type)).toList()));
    }

    /** The column as it is now: {@link #ensureCapacity} may replace it. */
    public Column column(int index) {
        return columns[index];
    }

    /** A view of every slot, valid until the next change. */
    public Batch view() {
        return new Batch(capacity, List.of(columns));
    }

    /** Stores a row of {@code source}, whose first columns are this store's. */
    public void put(int slot, Batch source, int row) {
        for (int index = 0; index < columns.length; index++) {
            columns[index].copy(slot, source.column(index), row);
        }
    }

    @Override
    public void ensureCapacity(int slots) {
        if (slots > capacity) {
            capacity = SlotState.grown(capacity, slots);
            Arrays.setAll(columns, index -> columns[index].resized(capacity));
        }
    }

    /** Lets go of the slot's objects. Its words are left, since a slot is always written before it is read. */
    @Override
    public void clear(int slot) {
        for (int index : objectColumns) {
            columns[index].setNull(slot);
        }
    }

    @Override
    public void move(int from, int to) {
        for (Column column : columns) {
            column.copy(to, column, from);
        }
        clear(from);
    }

    /** A copy of every slot. */
    public Batch copy() {
        return new Batch(
                capacity,
                Stream.of(columns).map(column -> column.resized(capacity)).toList());
    }

    @Override
    public SlotWriter freeze() {
        return writerOf(copy());
    }

    /** Writes rows of a batch in the form that {@link #restore} reads. */
    public static SlotWriter writerOf(Batch rows) {
        return (slot, output) -> rows.columns().forEach(column -> output.writeValue(column.get(slot)));
    }

    @Override
    public void restore(int slot, StateInput input) {
        for (Column column : columns) {
            column.set(slot, input.readValue());
        }
    }
}
