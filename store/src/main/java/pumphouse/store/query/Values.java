package pumphouse.store.query;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns what either driver gives into the classes of {@link ResultType}. */
final class Values {
    private Values() {}

    static @Nullable Object read(ResultSet rows, int index, ResultColumn column) throws SQLException {
        if (column.isArray()) {
            return convert(rows.getObject(index), column.type());
        }
        return switch (column.type()) {
            case TEXT, INTERVAL, JSON -> rows.getString(index);
            case BINARY -> rows.getBytes(index);
            case DATE, TIME, TIMESTAMP -> rows.getObject(index, column.type().valueClass());
            case TIMESTAMP_TZ -> convert(rows.getObject(index, OffsetDateTime.class), column.type());
            default -> convert(rows.getObject(index), column.type());
        };
    }

    private static @Nullable Object convert(@Nullable Object value, ResultType type) throws SQLException {
        if (value == null) {
            return null;
        }
        if ((value instanceof Array array ? array.getArray() : value) instanceof Object[] elements) {
            List<@Nullable Object> list = new ArrayList<>(elements.length);
            for (Object element : elements) {
                list.add(convert(element, type));
            }
            return list;
        }
        return switch (type) {
            case BOOLEAN, REAL, DOUBLE, UUID -> value;
            case SMALLINT -> (Object) ((Number) value).shortValue();
            case INTEGER -> (Object) ((Number) value).intValue();
            case BIGINT -> (Object) ((Number) value).longValue();
            case DECIMAL -> decimal(value);
            case TEXT, INTERVAL, JSON -> value.toString();
            case BINARY -> value instanceof Blob blob ? blob.getBytes(1, (int) blob.length()) : value;
            case DATE -> value instanceof java.sql.Date date ? date.toLocalDate() : value;
            case TIME -> value instanceof Time time ? time.toLocalTime() : value;
            case TIMESTAMP -> value instanceof Timestamp time ? time.toLocalDateTime() : value;
            case TIMESTAMP_TZ -> atUtc(value);
        };
    }

    private static BigDecimal decimal(Object value) {
        if (value instanceof BigInteger whole) {
            return new BigDecimal(whole);
        } else if (value instanceof BigDecimal exact) {
            return exact;
        }
        throw new QueryException("22003", "The numeric value " + value + " cannot be sent. Cast it to float8");
    }

    /** PostgreSQL's infinities are the ends of Java's range, and cannot be moved. */
    private static OffsetDateTime atUtc(Object value) {
        if (value instanceof OffsetDateTime time) {
            return time.equals(OffsetDateTime.MAX) || time.equals(OffsetDateTime.MIN)
                    ? time.withOffsetSameLocal(ZoneOffset.UTC)
                    : time.withOffsetSameInstant(ZoneOffset.UTC);
        }
        return ((Timestamp) value).toInstant().atOffset(ZoneOffset.UTC);
    }
}
