package pumphouse.api.postgres;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.math.BigDecimal;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ByteConverter;

/** Values in PostgreSQL's binary format. */
final class BinaryValues {
    private static final int MOST_NUMERIC_BYTES = 512;

    private BinaryValues() {}

    static byte[] write(PgType type, Object value) {
        PgType element = type.element();
        if (element != null) {
            return array(element, (List<?>) value);
        }
        ByteBuffer fixed = ByteBuffer.allocate(Math.max(0, type.length()));
        ByteBuffer bytes = switch (type.values()) {
            case BOOLEAN -> fixed.put((byte) ((Boolean) value ? 1 : 0));
            case SMALLINT -> fixed.putShort((short) value);
            case INTEGER -> fixed.putInt((int) value);
            case BIGINT -> fixed.putLong((long) value);
            case REAL -> fixed.putFloat((float) value);
            case DOUBLE -> fixed.putDouble((double) value);
            case DECIMAL -> ByteBuffer.wrap(ByteConverter.numeric((BigDecimal) value));
            case TEXT, JSON -> ByteBuffer.wrap(((String) value).getBytes(StandardCharsets.UTF_8));
            case BINARY -> ByteBuffer.wrap((byte[]) value);
            case DATE -> fixed.putInt(Times.days((LocalDate) value));
            case TIME -> fixed.putLong(Times.micros((LocalTime) value));
            case TIMESTAMP -> fixed.putLong(Times.micros((LocalDateTime) value));
            case TIMESTAMP_TZ -> fixed.putLong(Times.micros(((OffsetDateTime) value).toLocalDateTime()));
            case INTERVAL -> {
                Interval interval = Interval.parse((String) value);
                yield fixed.putLong(interval.micros()).putInt(interval.days()).putInt(interval.months());
            }
            case UUID ->
                fixed.putLong(((UUID) value).getMostSignificantBits())
                        .putLong(((UUID) value).getLeastSignificantBits());
        };
        return bytes.array();
    }

    static Object read(PgType type, byte[] bytes) {
        if (type.isForeign()) {
            throw new PgException(PgException.NOT_SUPPORTED, "Send a parameter of type " + type.oid() + " as text");
        }
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        try {
            PgType element = type.element();
            Object value = element == null ? scalar(type, buffer) : array(element, buffer);
            if (buffer.hasRemaining()) {
                throw malformed(type);
            }
            return value;
        } catch (BufferUnderflowException
                | IllegalArgumentException
                | IndexOutOfBoundsException
                | ArithmeticException
                | DateTimeException wrong) {
            throw malformed(type);
        }
    }

    private static Object scalar(PgType type, ByteBuffer buffer) {
        return switch (type.values()) {
            case BOOLEAN -> buffer.get() != 0;
            case SMALLINT -> buffer.getShort();
            case INTEGER -> buffer.getInt();
            case BIGINT -> buffer.getLong();
            case REAL -> buffer.getFloat();
            case DOUBLE -> buffer.getDouble();
            case DECIMAL -> decimal(type, take(buffer, buffer.remaining()));
            case TEXT -> Message.text(take(buffer, buffer.remaining()));
            case JSON -> {
                int versionBytes = type.name().equals("jsonb") ? 1 : 0;
                yield Message.text(take(buffer.position(versionBytes), buffer.remaining()));
            }
            case BINARY -> take(buffer, buffer.remaining());
            case DATE -> Times.date(buffer.getInt());
            case TIME -> Times.time(buffer.getLong());
            case TIMESTAMP -> Times.timestamp(buffer.getLong());
            case TIMESTAMP_TZ -> Times.timestamp(buffer.getLong()).atOffset(ZoneOffset.UTC);
            case INTERVAL -> {
                long micros = buffer.getLong();
                int days = buffer.getInt();
                yield new Interval(buffer.getInt(), days, micros).toString().replace("+", "");
            }
            case UUID -> new UUID(buffer.getLong(), buffer.getLong());
        };
    }

    private static BigDecimal decimal(PgType type, byte[] bytes) {
        if (bytes.length <= MOST_NUMERIC_BYTES && ByteConverter.numeric(bytes) instanceof BigDecimal number) {
            return number.setScale(Math.max(0, number.scale()));
        }
        throw malformed(type);
    }

    private static byte[] array(PgType element, List<?> outermost) {
        List<Integer> sizes = new ArrayList<>(List.of(outermost.size()));
        List<?> items = outermost;
        while (items.stream().anyMatch(List.class::isInstance)) {
            int size = items.get(0) instanceof List<?> first ? first.size() : -1;
            List<@Nullable Object> inner = new ArrayList<>();
            for (Object item : items) {
                if (!(item instanceof List<?> list) || list.size() != size) {
                    throw new PgException(
                            PgException.NOT_SUPPORTED,
                            "Nested lists of unequal lengths cannot be sent. Cast them to text");
                }
                inner.addAll(list);
            }
            sizes.add(size);
            items = inner;
        }
        ByteBuf bytes = Unpooled.buffer();
        List<Integer> dimensions = items.isEmpty() ? List.of() : sizes;
        bytes.writeInt(dimensions.size()).writeInt(items.stream().anyMatch(Objects::isNull) ? 1 : 0);
        bytes.writeInt(element.oid());
        dimensions.forEach(size -> bytes.writeInt(size).writeInt(1));
        for (Object item : items) {
            if (item == null) {
                bytes.writeInt(-1);
            } else {
                byte[] value = write(element, item);
                bytes.writeInt(value.length).writeBytes(value);
            }
        }
        return ByteBufUtil.getBytes(bytes);
    }

    /** Of one dimension. The header has the dimensions, a flag and the type, then each one's size and lower bound. */
    private static List<@Nullable Object> array(PgType element, ByteBuffer buffer) {
        int dimensions = buffer.getInt();
        if (dimensions != 0 && dimensions != 1) {
            throw new PgException(PgException.NOT_SUPPORTED, "An array parameter can have only one dimension");
        }
        int size = dimensions == 0 ? 0 : buffer.getInt(3 * Integer.BYTES);
        buffer.position((3 + 2 * dimensions) * Integer.BYTES);
        List<@Nullable Object> items = new ArrayList<>();
        while (items.size() < size) {
            int length = buffer.getInt();
            items.add(length == -1 ? null : read(element, take(buffer, length)));
        }
        return items;
    }

    private static byte[] take(ByteBuffer buffer, int length) {
        byte[] bytes = new byte[Objects.checkIndex(length, buffer.remaining() + 1)];
        buffer.get(bytes);
        return bytes;
    }

    private static PgException malformed(PgType type) {
        return new PgException(
                PgException.BAD_BINARY, "The bytes of a parameter are not a value of type " + type.sqlName());
    }
}
