package pumphouse.engine.state;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.GeoPoint;

/** Reads what a {@link StateOutput} wrote. */
public final class StateInput {
    private final byte[] bytes;
    private final int end;
    private int position;

    public StateInput(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.position = from;
        this.end = to;
    }

    public boolean hasMore() {
        return position < end;
    }

    public long readLong() {
        long zigzag = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes[position++];
            zigzag |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
    }

    public int readInt() {
        return Math.toIntExact(readLong());
    }

    public boolean readBoolean() {
        return readLong() != 0;
    }

    public double readDouble() {
        return Double.longBitsToDouble(readLong());
    }

    public byte[] readBytes() {
        StateInput nested = readNested();
        return Arrays.copyOfRange(bytes, nested.position, nested.end);
    }

    /** Steps over what {@link StateOutput#writeNested} wrote, and returns a reader of it. */
    public StateInput readNested() {
        int length = readInt();
        position += length;
        return new StateInput(bytes, position - length, position);
    }

    public @Nullable Object readValue() {
        int tag = readInt();
        return switch (tag) {
            case StateOutput.NULL -> null;
            case StateOutput.WORD -> readLong();
            case StateOutput.TEXT -> readText();
            case StateOutput.BYTES -> readBytes();
            case StateOutput.POINT -> new GeoPoint(readDouble(), readDouble());
            default -> throw new IllegalStateException("unknown kind of value in saved state: " + tag);
        };
    }

    /** Another reader from the same position. */
    StateInput duplicate() {
        return new StateInput(bytes, position, end);
    }

    private String readText() {
        char[] text = new char[readInt()];
        for (int index = 0; index < text.length; index++) {
            text[index] = (char) (readLong() + 64);
        }
        return new String(text);
    }
}
