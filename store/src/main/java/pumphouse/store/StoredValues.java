package pumphouse.store;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Field;
import pumphouse.rows.GeoPoint;
import pumphouse.rows.ObjectColumn;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;

/** Between values in the form of {@link Column#get}, and what a store takes and gives. */
final class StoredValues {
    static final long DAY = 86_400_000;

    private static final long NANOS_PER_MILLI = 1_000_000;

    /** Both stores hold the times between these. */
    private static final long EARLIEST = LocalDate.of(-4000, 1, 1).toEpochDay() * DAY;

    private static final long LATEST = LocalDate.of(200_000, 1, 1).toEpochDay() * DAY;

    private StoredValues() {}

    /** The nearest date or timestamp that a store can hold. */
    static long storable(long millis) {
        return Math.max(EARLIEST, Math.min(LATEST, millis));
    }

    private static String date(long millis) {
        LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(storable(millis), DAY));
        return date.getYear() > 0
                ? date.toString().replace("+", "")
                : String.format(Locale.ROOT, "%04d-%2$tm-%2$td (BC)", 1 - date.getYear(), date);
    }

    /** PostgreSQL's text cannot hold U+0000, and both stores are to give the same answers. */
    static String storable(String text) {
        return text.replace('\0', '\uFFFD');
    }

    /** What either store casts to the value. Not for binary. */
    static String text(SqlType type, Object value) {
        if (value instanceof String text) {
            return storable(text);
        }
        if (value instanceof GeoPoint point) {
            return "{\"lat\":" + point.latitude() + ",\"lon\":" + point.longitude() + "}";
        }
        long word = (Long) value;
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.toString(word != 0);
            case DECIMAL -> BigDecimal.valueOf(word, type.scale()).toPlainString();
            case REAL -> Float.toString((float) Double.longBitsToDouble(word));
            case DOUBLE -> Double.toString(Double.longBitsToDouble(word));
            case DATE -> date(word);
            case TIME -> DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(word * NANOS_PER_MILLI));
            case TIMESTAMP -> date(word) + " " + text(SqlType.TIME, Math.floorMod(storable(word), DAY));
            default -> Long.toString(word);
        };
    }

    static String literal(Dialect dialect, SqlType type, @Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return (dialect == Dialect.DUCKDB ? "unhex('%s')" : "decode('%s', 'hex')")
                    .formatted(HexFormat.of().formatHex(bytes));
        }
        return "CAST(" + (value == null ? "NULL" : Dialect.literal(text(type, value))) + " AS " + dialect.typeOf(type)
                + ")";
    }

    /** An object that equals another exactly where the store finds the two values equal. */
    static @Nullable Object comparable(SqlType type, @Nullable Object value) {
        if (value instanceof String text) {
            return storable(text);
        }
        if (value instanceof byte[] bytes) {
            return ByteBuffer.wrap(bytes);
        }
        if (value instanceof Long word && (type.kind() == TypeKind.TIMESTAMP || type.kind() == TypeKind.DATE)) {
            return storable(word);
        }
        boolean negativeZero = type.kind().isFloating() && value instanceof Long word && word == Long.MIN_VALUE;
        return negativeZero ? (Object) 0L : value;
    }

    /** The {@link #comparable} values of some columns of a row. */
    static List<@Nullable Object> key(Schema schema, List<Integer> columns, Batch rows, int row) {
        @Nullable Object[] values = new Object[columns.size()];
        for (int index = 0; index < values.length; index++) {
            int column = columns.get(index);
            values[index] = comparable(schema.type(column), rows.column(column).get(row));
        }
        return Arrays.asList(values);
    }

    /** A row as the store would give it back. */
    static @Nullable Object[] row(Batch rows, int row) {
        @Nullable Object[] values = new Object[rows.width()];
        for (int column = 0; column < values.length; column++) {
            Object value = rows.column(column).get(row);
            values[column] = value instanceof String text ? storable(text) : value;
        }
        return values;
    }

    /** About how much memory the text and binary of the rows take. */
    static long objectBytes(Batch rows) {
        long bytes = 0;
        for (Column column : rows.columns()) {
            for (int row = 0; column instanceof ObjectColumn && row < rows.size(); row++) {
                bytes += objectBytes(column.get(row));
            }
        }
        return bytes;
    }

    static long objectBytes(@Nullable Object value) {
        if (value instanceof String text) {
            return 2L * text.length();
        }
        if (value instanceof ByteBuffer binary) {
            return binary.capacity();
        }
        return value instanceof byte[] binary ? binary.length : 0;
    }

    static @Nullable Object read(ResultSet results, int column, SqlType type) throws SQLException {
        if (results.getObject(column) == null) {
            return null;
        }
        return switch (type.kind()) {
            case BOOLEAN -> results.getBoolean(column) ? 1L : 0L;
            case DECIMAL -> unscaled(type, results.getBigDecimal(column));
            case REAL -> Double.doubleToRawLongBits(results.getFloat(column));
            case DOUBLE -> Double.doubleToRawLongBits(results.getDouble(column));
            case CHAR, VARCHAR -> results.getString(column);
            case GEO_POINT -> point(results.getString(column));
            case BINARY, VARBINARY -> results.getBytes(column);
            case DATE -> results.getObject(column, LocalDate.class).toEpochDay() * DAY;
            case TIME -> results.getObject(column, LocalTime.class).toNanoOfDay() / NANOS_PER_MILLI;
            case TIMESTAMP ->
                results.getObject(column, LocalDateTime.class)
                        .toInstant(ZoneOffset.UTC)
                        .toEpochMilli();
            default -> results.getLong(column);
        };
    }

    /**
     * Reads a value as results show it. A TIMESTAMP may also have a T and an offset.
     *
     * @throws IllegalArgumentException if no value of the field's type reads so
     */
    static Object parse(Field field, String text) {
        SqlType type = field.type();
        try {
            return switch (type.kind()) {
                case BOOLEAN ->
                    (long) Objects.checkIndex(List.of("false", "true").indexOf(text.toLowerCase(Locale.ROOT)), 2);
                case TINYINT, SMALLINT -> (long) Short.parseShort(text);
                case INTEGER -> (long) Integer.parseInt(text);
                case DECIMAL -> decimal(type, text);
                case REAL -> Double.doubleToRawLongBits(Float.parseFloat(text));
                case DOUBLE -> Double.doubleToRawLongBits(Double.parseDouble(text));
                case CHAR -> text + " ".repeat(Math.max(0, type.precision() - text.codePointCount(0, text.length())));
                case VARCHAR -> text;
                case GEO_POINT -> point(text);
                case BINARY, VARBINARY -> Base64.getDecoder().decode(text);
                case DATE -> LocalDate.parse(text).toEpochDay() * DAY;
                case TIME -> LocalTime.parse(text).toNanoOfDay() / NANOS_PER_MILLI;
                case TIMESTAMP ->
                    OffsetDateTime.parse(text.replace(' ', 'T') + (text.matches(".*(Z|[+-]\\d\\d:\\d\\d)") ? "" : "Z"))
                            .toInstant()
                            .toEpochMilli();
                default -> Long.parseLong(text);
            };
        } catch (IllegalArgumentException
                | IndexOutOfBoundsException
                | ArithmeticException
                | DateTimeException unreadable) {
            throw new IllegalArgumentException(
                    "The key's column " + field.name() + " takes a value of type " + type, unreadable);
        }
    }

    private static long decimal(SqlType type, String text) {
        if (!text.matches("[+-]?\\d{0," + (type.precision() - type.scale() + 1) + "}(\\.\\d{0,40})?")) {
            throw new NumberFormatException();
        }
        long word = unscaled(type, new BigDecimal(text));
        if (BigDecimal.valueOf(word).precision() > type.precision()) {
            throw new NumberFormatException();
        }
        return word;
    }

    private static long unscaled(SqlType type, BigDecimal value) {
        return value.movePointRight(type.scale()).longValueExact();
    }

    private static GeoPoint point(String json) {
        String[] parts = json.split("[:,}]", -1);
        return new GeoPoint(Double.parseDouble(parts[1]), Double.parseDouble(parts[3]));
    }
}
