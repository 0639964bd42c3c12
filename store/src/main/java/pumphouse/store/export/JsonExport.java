package pumphouse.store.export;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.store.query.QueryException;
import pumphouse.store.query.ResultColumn;
import pumphouse.store.query.ResultType;
import pumphouse.store.query.Rows;
import pumphouse.store.rollup.Box;
import pumphouse.store.rollup.Extent;
import pumphouse.store.rollup.Geohash;

/** Rows as one JSON object. If the query fails, a member {@code error} follows the rows so far, and the object is left open. */
public final class JsonExport {
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            .build();

    private interface RowWriter {
        void write(@Nullable Object[] row) throws IOException;
    }

    private JsonExport() {}

    /** {@code {"columns":["a","b"],"rows":[[1,2]]}} */
    public static void arrays(Rows rows, OutputStream out) throws IOException {
        try (JsonGenerator json = JSON.createGenerator(out)) {
            json.writeStartObject();
            json.writeFieldName("columns");
            write(json, rows.columns().stream().map(ResultColumn::name).toList());
            finish(json, "rows", rows, row -> write(json, Arrays.asList(row)));
        }
    }

    /** As {@link #arrays}, with the {@code types} of the columns, no more than {@code mostRows}, and whether there are {@code more}. */
    public static void grid(Rows rows, long mostRows, OutputStream out) throws IOException {
        try (JsonGenerator json = JSON.createGenerator(out)) {
            json.writeStartObject();
            json.writeFieldName("columns");
            write(json, rows.columns().stream().map(ResultColumn::name).toList());
            json.writeFieldName("types");
            write(json, rows.columns().stream().map(JsonExport::typeOf).toList());
            json.writeBooleanField(
                    "more", writeRows(json, "rows", rows, mostRows, row -> write(json, Arrays.asList(row))));
            end(json);
        }
    }

    /** {@code {"rows":[{"a":1,"b":2}]}} */
    public static void objects(Rows rows, OutputStream out) throws IOException {
        try (JsonGenerator json = JSON.createGenerator(out)) {
            json.writeStartObject();
            finish(json, "rows", rows, row -> writeObject(json, rows.columns(), row));
        }
    }

    /** GeoJSON: for each row a feature, with the outline of the geohash in its column {@code cellName}. */
    public static void cells(Rows rows, String cellName, OutputStream out) throws IOException {
        int cellIndex = rows.columns().stream().map(ResultColumn::name).toList().indexOf(cellName);
        try (JsonGenerator json = JSON.createGenerator(out)) {
            json.writeStartObject();
            json.writeStringField("type", "FeatureCollection");
            finish(json, "features", rows, row -> {
                String cell = String.valueOf(row[cellIndex]);
                json.writeStartObject();
                json.writeStringField("type", "Feature");
                json.writeStringField("id", cell);
                json.writeFieldName("geometry");
                writeOutline(json, Geohash.parse(cell).map(Geohash::bounds).orElse(null));
                json.writeFieldName("properties");
                writeObject(json, rows.columns(), row);
                json.writeEndObject();
            });
        }
    }

    /** {@code {"rows":2,"from":"…","to":"…","precision":5,"bbox":[west,south,east,north]}} */
    public static void extent(Extent extent, OutputStream out) throws IOException {
        Box box = extent.box();
        try (JsonGenerator json = JSON.createGenerator(out)) {
            json.writeStartObject();
            json.writeNumberField("rows", extent.rows());
            json.writeFieldName("from");
            write(json, extent.from());
            json.writeFieldName("to");
            write(json, extent.to());
            json.writeFieldName("precision");
            write(json, extent.precision());
            json.writeFieldName("bbox");
            write(json, box == null ? null : List.of(box.west(), box.south(), box.east(), box.north()));
            end(json);
        }
    }

    static String textOf(List<?> list) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            write(json, list);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return text.toString();
    }

    private static void finish(JsonGenerator json, String member, Rows rows, RowWriter writer) throws IOException {
        writeRows(json, member, rows, Long.MAX_VALUE, writer);
        end(json);
    }

    /** Returns whether rows were left. */
    private static boolean writeRows(JsonGenerator json, String member, Rows rows, long most, RowWriter writer)
            throws IOException {
        json.writeArrayFieldStart(member);
        @Nullable Object[] row;
        try {
            for (long written = 0; (row = rows.next()) != null && written < most; written++) {
                writer.write(row);
            }
        } catch (QueryException failure) {
            json.writeEndArray();
            json.writeStringField("error", failure.getMessage());
            throw failure;
        }
        json.writeEndArray();
        return row != null;
    }

    private static void end(JsonGenerator json) throws IOException {
        json.writeEndObject();
        json.writeRaw('\n');
    }

    private static String typeOf(ResultColumn column) {
        return (column.type() == ResultType.TEXT ? "VARCHAR" : column.type().name()) + (column.isArray() ? "[]" : "");
    }

    private static void writeOutline(JsonGenerator json, @Nullable Box box) throws IOException {
        if (box == null) {
            json.writeNull();
            return;
        }
        json.writeStartObject();
        json.writeStringField("type", "Polygon");
        json.writeFieldName("coordinates");
        write(
                json,
                List.of(List.of(
                        List.of(box.west(), box.south()),
                        List.of(box.east(), box.south()),
                        List.of(box.east(), box.north()),
                        List.of(box.west(), box.north()),
                        List.of(box.west(), box.south()))));
        json.writeEndObject();
    }

    private static void writeObject(JsonGenerator json, List<ResultColumn> columns, @Nullable Object[] row)
            throws IOException {
        json.writeStartObject();
        for (int index = 0; index < row.length; index++) {
            json.writeFieldName(columns.get(index).name());
            write(json, row[index]);
        }
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof Boolean truth) {
            json.writeBoolean(truth);
        } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
            json.writeNumber(ResultText.of(number));
        } else if (value instanceof List<?> list) {
            json.writeStartArray();
            for (Object element : list) {
                write(json, element);
            }
            json.writeEndArray();
        } else {
            json.writeString(ResultText.of(value));
        }
    }
}
