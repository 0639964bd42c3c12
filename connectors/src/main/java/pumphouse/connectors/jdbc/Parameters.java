package pumphouse.connectors.jdbc;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import pumphouse.formats.ValueText;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.GeoPoint;
import pumphouse.rows.ObjectColumn;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;

/** Hands rows to a statement. Times go as text, which no driver's calendar or time zone can shift. */
final class Parameters {
    /** More than any number, time or point takes, or the framing of any other value. */
    private static final int SMALL_VALUE_BYTES = 80;

    private Parameters() {}

    static void set(PreparedStatement statement, Schema schema, Batch rows, int row) throws SQLException {
        for (int column = 0; column < schema.size(); column++) {
            int index = column + 1;
            SqlType type = schema.type(column);
            Object value = rows.column(column).get(row);
            if (value == null) {
                statement.setNull(index, Types.NULL);
                continue;
            }
            switch (type.kind()) {
                case BOOLEAN -> statement.setBoolean(index, (Long) value != 0);
                case DECIMAL -> statement.setBigDecimal(index, BigDecimal.valueOf((Long) value, type.scale()));
                case REAL -> statement.setFloat(index, (float) Double.longBitsToDouble((Long) value));
                case DOUBLE -> statement.setDouble(index, Double.longBitsToDouble((Long) value));
                case BINARY, VARBINARY -> statement.setBytes(index, (byte[]) value);
                case CHAR, VARCHAR, DATE, TIME, TIMESTAMP ->
                    statement.setString(index, ValueText.of(type, rows.column(column), row));
                case GEO_POINT -> statement.setString(index, json((GeoPoint) value));
                default -> statement.setLong(index, (Long) value);
            }
        }
    }

    /** At least what the row takes on the wire. */
    static long bytes(Batch rows, int row) {
        long bytes = 0;
        for (Column column : rows.columns()) {
            Object value = column instanceof ObjectColumn ? column.get(row) : null;
            bytes += SMALL_VALUE_BYTES;
            if (value instanceof String text) {
                bytes += text.getBytes(StandardCharsets.UTF_8).length;
            } else if (value instanceof byte[] binary) {
                bytes += binary.length;
            }
        }
        return bytes;
    }

    private static String json(GeoPoint point) {
        return "{\"lat\": " + point.latitude() + ", \"lon\": " + point.longitude() + "}";
    }
}
