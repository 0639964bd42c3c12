package pumphouse.rows;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The values of one field for a run of rows.
 *
 * <p>A column has a capacity but no size: the {@link Batch} that holds it knows how many rows are in use. Its maker
 * fills it; once it is in a batch, nobody writes to it, so batches and threads may share it.
 */
public sealed interface Column permits WordColumn, ObjectColumn {
    /** A column of the storage that {@code type} needs. Its rows must be set before they are read. */
    static Column of(SqlType type, int capacity) {
        return type.kind().isObject() ? new ObjectColumn(capacity) : new WordColumn(capacity);
    }

    /** A column of {@code size} NULLs. */
    static Column ofNulls(SqlType type, int size) {
        Column column = of(type, size);
        if (column instanceof WordColumn words) {
            Arrays.fill(words.nulls(), true);
        }
        return column;
    }

    int capacity();

    boolean isNull(int row);

    void setNull(int row);

    /** The stored value, with a word boxed as a {@code Long}. For cold paths. */
    @Nullable
    Object get(int row);

    /** The inverse of {@link #get}. */
    void set(int row, @Nullable Object value);

    /** Copies one value from a column of the same storage. */
    void copy(int row, Column source, int sourceRow);

    /** Copies {@code count} values from a column of the same storage, which may be this one. */
    void copyRange(int row, Column source, int sourceRow, int count);

    /** A new column of the values at the first {@code count} of {@code rows}. A negative row gives NULL. */
    Column gather(int[] rows, int count);

    /** A copy with another capacity. */
    Column resized(int capacity);
}
