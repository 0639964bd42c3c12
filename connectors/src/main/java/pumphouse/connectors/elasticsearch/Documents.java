package pumphouse.connectors.elasticsearch;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import pumphouse.formats.ValueText;
import pumphouse.rows.Batch;
import pumphouse.rows.GeoPoint;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;

/** How rows look in an index. A document is the row's JSON, but with times as ISO 8601, which every mapping reads. */
final class Documents {
    /** Lucene refuses a term of more than 32,766 bytes, and a character may take four. */
    private static final int LONGEST_KEYWORD = 8191;

    private Documents() {}

    static Map<String, Object> mappingOf(SqlType type) {
        String field = switch (type.kind()) {
            case NULL, BOOLEAN -> "boolean";
            case TINYINT, SMALLINT, INTEGER -> "integer";
            case BIGINT, DAY_TIME_INTERVAL, YEAR_MONTH_INTERVAL -> "long";
            case REAL -> "float";
            case DECIMAL, DOUBLE -> "double";
            case CHAR, VARCHAR, TIME -> "keyword";
            case BINARY, VARBINARY -> "binary";
            case DATE, TIMESTAMP -> "date";
            case GEO_POINT -> "geo_point";
        };
        return type.kind().isText() ? Map.of("type", field, "ignore_above", LONGEST_KEYWORD) : Map.of("type", field);
    }

    static void write(Schema schema, Batch rows, int row, JsonGenerator out) throws IOException {
        out.writeStartObject();
        for (int column = 0; column < schema.size(); column++) {
            SqlType type = schema.type(column);
            Object value = rows.column(column).get(row);
            out.writeFieldName(schema.field(column).name());
            if (value == null) {
                out.writeNull();
            } else if (value instanceof GeoPoint point) {
                out.writeStartObject();
                out.writeNumberField("lat", point.latitude());
                out.writeNumberField("lon", point.longitude());
                out.writeEndObject();
            } else if (type.kind() == TypeKind.TIMESTAMP) {
                out.writeString(Instant.ofEpochMilli((Long) value).toString());
            } else if (type.kind().isInterval()) {
                out.writeNumber((Long) value);
            } else if (type.kind().isNumber() || type.kind() == TypeKind.BOOLEAN) {
                out.writeRawValue(ValueText.of(type, rows.column(column), row));
            } else {
                out.writeString(ValueText.of(type, rows.column(column), row));
            }
        }
        out.writeEndObject();
    }
}
