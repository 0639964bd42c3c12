package pumphouse.rows;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A column of 64-bit words. The word of a NULL row is meaningless. The arrays are exposed for hot loops. */
public record WordColumn(long[] values, boolean[] nulls) implements Column {
    public WordColumn(int capacity) {
        this(new long[capacity]);
    }

    /** Wraps words of which none is NULL. */
    public WordColumn(long[] values) {
        this(values, new boolean[values.length]);
    }

    public void setWord(int row, long value) {
        values[row] = value;
        nulls[row] = false;
    }

    public double getDouble(int row) {
        return Double.longBitsToDouble(values[row]);
    }

    public void setDouble(int row, double value) {
        setWord(row, Double.doubleToRawLongBits(value));
    }

    @Override
    public int capacity() {
        return values.length;
    }

    @Override
    public boolean isNull(int row) {
        return nulls[row];
    }

    @Override
    public void setNull(int row) {
        nulls[row] = true;
    }

    @Override
    public @Nullable Object get(int row) {
        return nulls[row] ? null : values[row];
    }

    @Override
    public void set(int row, @Nullable Object value) {
        if (value == null) {
            setNull(row);
        } else {
            setWord(row, (Long) value);
        }
    }

    @Override
    public void copy(int row, Column source, int sourceRow) {
        WordColumn from = (WordColumn) source;
        values[row] = from.values[sourceRow];
        nulls[row] = from.nulls[sourceRow];
    }

    @Override
    public void copyRange(int row, Column source, int sourceRow, int count) {
        WordColumn from = (WordColumn) source;
        System.arraycopy(from.values, sourceRow, values, row, count);
        System.arraycopy(from.nulls, sourceRow, nulls, row, count);
    }

    @Override
    public WordColumn gather(int[] rows, int count) {
        long[] gatheredValues = new long[count];
        boolean[] gatheredNulls = new boolean[count];
        for (int index = 0; index < count; index++) {
            int row = rows[index];
            if (row < 0) {
                gatheredNulls[index] = true;
            } else {
                gatheredValues[index] = values[row];
                gatheredNulls[index] = nulls[row];
            }
        }
        return new WordColumn(gatheredValues, gatheredNulls);
    }

    @Override
    public WordColumn resized(int capacity) {
        return new WordColumn(Arrays.copyOf(values, capacity), Arrays.copyOf(nulls, capacity));
    }
}
