package pumphouse.rows;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A column of text, bytes or points, where {@code null} is NULL. The objects themselves are never changed. */
public record ObjectColumn(@Nullable Object[] values) implements Column {
    public ObjectColumn(int capacity) {
        this(new Object[capacity]);
    }

    @Override
    public int capacity() {
        return values.length;
    }

    @Override
    public boolean isNull(int row) {
        return values[row] == null;
    }

    @Override
    public void setNull(int row) {
        values[row] = null;
    }

    @Override
    public @Nullable Object get(int row) {
        return values[row];
    }

    @Override
    public void set(int row, @Nullable Object value) {
        values[row] = value;
    }

    @Override
    public void copy(int row, Column source, int sourceRow) {
        values[row] = ((ObjectColumn) source).values[sourceRow];
    }

    @Override
    public void copyRange(int row, Column source, int sourceRow, int count) {
        System.arraycopy(((ObjectColumn) source).values, sourceRow, values, row, count);
    }

    @Override
    public ObjectColumn gather(int[] rows, int count) {
        @Nullable Object[] gathered = new Object[count];
        for (int index = 0; index < count; index++) {
            int row = rows[index];
            gathered[index] = row < 0 ? null : values[row];
        }
        return new ObjectColumn(gathered);
    }

    @Override
    public ObjectColumn resized(int capacity) {
        return new ObjectColumn(Arrays.copyOf(values, capacity));
    }
}
