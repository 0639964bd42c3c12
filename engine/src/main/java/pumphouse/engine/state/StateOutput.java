package pumphouse.engine.state;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Column;
import pumphouse.rows.GeoPoint;
import pumphouse.rows.WordColumn;

/** Writes state as bytes, for {@link StateInput}. Small numbers take few bytes. */
public final class StateOutput {
    static final int NULL = 0;
    static final int WORD = 1;
    static final int TEXT = 2;
    static final int BYTES = 3;
    static final int POINT = 4;

    private byte[] bytes = new byte[64];
    private int size;

    public void writeLong(long value) {
        reserve(10);
        long rest = (value << 1) ^ (value >> 63);
        while ((rest & ~0x7FL) != 0) {
            bytes[size++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        bytes[size++] = (byte) rest;
    }

    public void writeBoolean(boolean value) {
        writeLong(value ? 1 : 0);
    }

    public void writeDouble(double value) {
        writeLong(Double.doubleToRawLongBits(value));
    }

    public void writeBytes(byte[] value) {
        writeBytes(value, value.length);
    }

    /** Writes what {@code other} holds, as {@link #writeBytes} would. */
    public void writeNested(StateOutput other) {
        writeBytes(other.bytes, other.size);
    }

    /** Writes a value in the form of {@link Column#get}. */
    public void writeValue(@Nullable Object value) {
        if (value == null) {
            writeLong(NULL);
        } else if (value instanceof Long word) {
            writeLong(WORD);
            writeLong(word);
        } else if (value instanceof String text) {
            // By char rather than as UTF-8, which would not give back a lone surrogate.
            writeLong(TEXT);
            writeLong(text.length());
            for (int index = 0; index < text.length(); index++) {
                writeLong(text.charAt(index) - 64L);
            }
        } else if (value instanceof GeoPoint point) {
            writeLong(POINT);
            writeDouble(point.latitude());
            writeDouble(point.longitude());
        } else {
            writeLong(BYTES);
            writeBytes((byte[]) value);
        }
    }

    /** Writes a column's value as {@link #writeValue(Object)} would, without boxing a word. */
    public void writeValue(Column column, int row) {
        if (column instanceof WordColumn words && !words.isNull(row)) {
            writeLong(WORD);
            writeLong(words.values()[row]);
        } else {
            writeValue(column.get(row));
        }
    }

    public byte[] toBytes() {
        return toBytes(0);
    }

    /** With {@code room} for more at the end. */
    public byte[] toBytes(int room) {
        return Arrays.copyOf(bytes, size + room);
    }

    void reset() {
        size = 0;
    }

    private void writeBytes(byte[] source, int length) {
        writeLong(length);
        reserve(length);
        System.arraycopy(source, 0, bytes, size, length);
        size += length;
    }

    private void reserve(int more) {
        int needed = Math.addExact(size, more);
        if (needed > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(needed, bytes.length * 2));
        }
    }
}
