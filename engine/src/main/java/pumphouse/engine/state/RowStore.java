package pumphouse.engine.state;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Column;
import pumphouse.rows.Field;
import pumphouse.rows.ObjectColumn;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;

/** One row for each slot, stored by column. */
public final class RowStore implements MovableState {
    /** How many values of a column {@link #bytes} looks at. */
    private static final int SAMPLES = 64;

    private final Column[] columns;
    private final int[] objectColumns;
    private final CopyOnWrite<Batch> guard;
    private int capacity;

    private record Rows(Schema schema) implements CopyOnWrite.Arrangement<Batch> {
        @Override
        public int slots(Batch rows) {
            return rows.size();
        }

        @Override
        public Batch allocate(int slots) {
            BatchBuilder rows = new BatchBuilder(schema, slots);
            rows.addRows(slots);
            return rows.build();
        }

        @Override
        public void copy(Batch from, int fromSlot, Batch to, int toSlot, int count) {
            for (int index = 0; index < schema.size(); index++) {
                to.column(index).copyRange(toSlot, from.column(index), fromSlot, count);
            }
        }
    }

    public RowStore(Schema schema) {
        columns = new Column[schema.size()];
        Arrays.setAll(columns, index -> Column.of(schema.type(index), 0));
        objectColumns = IntStream.range(0, columns.length)
                .filter(index -> schema.type(index).kind().isObject())
                .toArray();
        guard = new CopyOnWrite<>(new Rows(schema));
    }

    public static RowStore of(SqlType... types) {
        return new RowStore(
                new Schema(Stream.of(types).map(type -> new Field("", type)).toList()));
    }

    /** The column as it is now, only to be read: {@link #ensureCapacity} may replace it. */
    public Column column(int index) {
        return columns[index];
    }

    /** A view of every slot, only to be read, and valid until the next change. */
    public Batch view() {
        return new Batch(capacity, List.of(columns));
    }

    /** Stores a row of {@code source}, whose first columns are this store's. */
    public void put(int slot, Batch source, int row) {
        guard.beforeWrite(slot);
        for (int index = 0; index < columns.length; index++) {
            columns[index].copy(slot, source.column(index), row);
        }
    }

    /** The column, for a change to that slot alone. */
    public Column changing(int slot, int index) {
        guard.beforeWrite(slot);
        return columns[index];
    }

    @Override
    public void ensureCapacity(int slots) {
        if (slots > capacity) {
            capacity = SlotState.grown(capacity, slots);
            Arrays.setAll(columns, index -> columns[index].resized(capacity));
            guard.replaced();
        }
    }

    /** Lets go of the slot's objects. Its words are left, since a slot is always written before it is read. */
    @Override
    public void clear(int slot) {
        for (int index : objectColumns) {
            changing(slot, index).setNull(slot);
        }
    }

    @Override
    public void move(int from, int to) {
        guard.beforeWrite(to);
        for (Column column : columns) {
            column.copy(to, column, from);
        }
        clear(from);
    }

    @Override
    public long bytes() {
        return bytesOf(view());
    }

    /** About how much memory rows take. It samples their objects, and counts a shared one for each of its rows. */
    public static long bytesOf(Batch rows) {
        long bytes = 0;
        int samples = Math.min(rows.size(), SAMPLES);
        for (Column column : rows.columns()) {
            bytes += (column instanceof WordColumn ? Long.BYTES + 1L : Integer.BYTES) * rows.size();
            for (int sample = 0; sample < samples && column instanceof ObjectColumn; sample++) {
                bytes += bytesOfObject(column.get((int) ((long) sample * rows.size() / samples)))
                        * rows.size()
                        / samples;
            }
        }
        return bytes;
    }

    private static long bytesOfObject(@Nullable Object value) {
        if (value instanceof String text) {
            return 44L + text.length();
        }
        return value instanceof byte[] bytes ? 20L + bytes.length : value == null ? 0 : 32;
    }

    /** Gives every slot as it is now, to any thread that asks later. */
    public Supplier<Batch> freezeRows() {
        return guard.freeze(view());
    }

    @Override
    public SlotWriter freeze() {
        Supplier<Batch> frozen = freezeRows();
        return (slot, output) -> write(frozen.get(), slot, output);
    }

    /** Writes a row of a batch in the form that {@link #restore} reads. */
    public static void write(Batch rows, int row, StateOutput output) {
        for (int index = 0; index < rows.width(); index++) {
            output.writeValue(rows.column(index), row);
        }
    }

    @Override
    public void restore(int slot, StateInput input) {
        guard.beforeWrite(slot);
        for (Column column : columns) {
            column.set(slot, input.readValue());
        }
    }
}
