package pumphouse.formats.sort;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Field;
import pumphouse.rows.GeoPoint;
import pumphouse.rows.ObjectColumn;
import pumphouse.rows.Schema;
import pumphouse.rows.TypeKind;
import pumphouse.rows.WordColumn;

/** Batches as bytes, column by column, for a {@link SpillFile} and for the feeds of tables, whose format's version covers it. */
public final class BatchCodec {
    private static final int ABSENT = -1;
    private static final int POINT_BYTES = 2 * Double.BYTES;
    private static final int OBJECT_OVERHEAD = 48;

    private final Schema schema;
    private ByteBuffer out = ByteBuffer.allocate(0);

    /** Makes something of a run of rows, whose bytes last only until it returns. */
    @FunctionalInterface
    public interface Framing<T> {
        T frame(int rowCount, ByteBuffer run);
    }

    public BatchCodec(Schema schema) {
        this.schema = schema;
    }

    /** About how many bytes of heap the rows take. */
    public static long weight(Batch rows) {
        long bytes = 0;
        for (Column column : rows.columns()) {
            bytes += (Long.BYTES + 1L) * rows.size();
            if (column instanceof ObjectColumn objects) {
                for (int row = 0; row < rows.size(); row++) {
                    bytes += weight(objects.values()[row]);
                }
            }
        }
        return bytes;
    }

    /** One row's share of {@link #weight(Batch)}. */
    public static long weight(Batch rows, int row) {
        long bytes = (Long.BYTES + 1L) * rows.width();
        for (int column = 0; column < rows.width(); column++) {
            if (rows.column(column) instanceof ObjectColumn objects) {
                bytes += weight(objects.values()[row]);
            }
        }
        return bytes;
    }

    private static long weight(@Nullable Object value) {
        if (value instanceof String text) {
            return OBJECT_OVERHEAD + 2L * text.length();
        }
        if (value instanceof byte[] bytes) {
            return OBJECT_OVERHEAD + (long) bytes.length;
        }
        return value == null ? 0 : OBJECT_OVERHEAD;
    }

    /** Encodes the rows in runs of at most that weight, or of one heavier row, and gives what {@code framing} makes of each. */
    public <T> List<T> encodeInRuns(Batch rows, long bytesEach, Framing<T> framing) {
        List<T> runs = new ArrayList<>();
        for (int from = 0, to = 0; from < rows.size(); from = to) {
            long room = bytesEach - weight(rows, to++);
            while (to < rows.size() && (room -= weight(rows, to)) >= 0) {
                to++;
            }
            runs.add(framing.frame(to - from, encode(rows, from, to)));
        }
        return runs;
    }

    /** The bytes of the rows from {@code from} up to, but without, {@code to}. They last until the next call. */
    public ByteBuffer encode(Batch rows, int from, int to) {
        int size = to - from;
        out.clear();
        reserve(Integer.BYTES).putInt(size);
        for (Column column : rows.columns()) {
            if (column instanceof WordColumn words) {
                reserve(size * (Long.BYTES + 1)).asLongBuffer().put(words.values(), from, size);
                byte[] bytes = out.array();
                int flags = out.position() + size * Long.BYTES;
                for (int row = 0; row < size; row++) {
                    bytes[flags + row] = (byte) (words.nulls()[from + row] ? 1 : 0);
                }
                out.position(flags + size);
            } else {
                for (int row = from; row < to; row++) {
                    putObject(column.get(row));
                }
            }
        }
        return out.flip();
    }

    private void putObject(@Nullable Object value) {
        if (value == null) {
            reserve(Integer.BYTES).putInt(ABSENT);
        } else if (value instanceof GeoPoint point) {
            reserve(Integer.BYTES + POINT_BYTES)
                    .putInt(POINT_BYTES)
                    .putDouble(point.latitude())
                    .putDouble(point.longitude());
        } else {
            byte[] bytes = value instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : (byte[]) value;
            reserve(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
        }
    }

    private ByteBuffer reserve(int length) {
        if (out.remaining() < length) {
            out = ByteBuffer.allocate(2 * out.position() + length)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(out.flip());
        }
        return out;
    }

    public Batch decode(ByteBuffer in) {
        int size = in.order(ByteOrder.LITTLE_ENDIAN).getInt();
        List<Column> columns = new ArrayList<>();
        for (Field field : schema.fields()) {
            Column column = Column.of(field.type(), size);
            if (column instanceof WordColumn words) {
                in.asLongBuffer().get(words.values());
                byte[] bytes = in.array();
                int flags = in.position() + size * Long.BYTES;
                int offset = in.arrayOffset() + flags;
                for (int row = 0; row < size; row++) {
                    words.nulls()[row] = bytes[offset + row] != 0;
                }
                in.position(flags + size);
            } else {
                for (int row = 0; row < size; row++) {
                    column.set(row, getObject(field.type().kind(), in));
                }
            }
            columns.add(column);
        }
        return new Batch(size, columns);
    }

    private static @Nullable Object getObject(TypeKind kind, ByteBuffer in) {
        int length = in.getInt();
        if (length == ABSENT) {
            return null;
        }
        if (kind == TypeKind.GEO_POINT) {
            return new GeoPoint(in.getDouble(), in.getDouble());
        }
        int start = in.arrayOffset() + in.position();
        in.position(in.position() + length);
        return kind.isText()
                ? new String(in.array(), start, length, StandardCharsets.UTF_8)
                : Arrays.copyOfRange(in.array(), start, start + length);
    }
}
