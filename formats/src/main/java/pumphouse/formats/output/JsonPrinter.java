package pumphouse.formats.output;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.GeoPoint;
import pumphouse.rows.ObjectColumn;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.rows.WordColumn;

/** Prints the rows of one schema as compact JSON objects. */
public final class JsonPrinter {
    private static final byte[] NULL = "null".getBytes(StandardCharsets.UTF_8);
    private static final byte[] LATITUDE = "{\"lat\":".getBytes(StandardCharsets.UTF_8);
    private static final byte[] LONGITUDE = ",\"lon\":".getBytes(StandardCharsets.UTF_8);
    private static final boolean[] ESCAPED = new boolean[0x7f];

    static {
        Arrays.fill(ESCAPED, 0, ' ', true);
        ESCAPED['"'] = true;
        ESCAPED['\\'] = true;
    }

    private final SqlType[] types;
    private final boolean[] bare;
    private final byte[][] keys;

    public JsonPrinter(Schema schema) {
        types = new SqlType[schema.size()];
        bare = new boolean[types.length];
        keys = new byte[types.length][];
        for (int index = 0; index < types.length; index++) {
            types[index] = schema.type(index);
            bare[index] = types[index].kind().isNumber() || types[index].kind() == TypeKind.BOOLEAN;
            OutputBuffer key = new OutputBuffer();
            if (index > 0) {
                key.add(',');
            }
            printString(schema.field(index).name(), key);
            key.add(':');
            keys[index] = key.toBytes();
        }
    }

    public void print(Batch batch, int row, OutputBuffer out) {
        out.add('{');
        for (int index = 0; index < types.length; index++) {
            out.add(keys[index]);
            Column column = batch.column(index);
            if (column.isNull(row)) {
                out.add(NULL);
            } else if (bare[index]) {
                ValuePrinter.printWord(types[index], ((WordColumn) column).values()[row], out);
            } else if (column instanceof ObjectColumn objects && objects.get(row) instanceof String text) {
                printString(text, out);
            } else if (column instanceof ObjectColumn objects && objects.get(row) instanceof GeoPoint point) {
                printPoint(point, out);
            } else {
                out.add('"');
                ValuePrinter.print(types[index], column, row, out);
                out.add('"');
            }
        }
        out.add('}');
    }

    private static void printPoint(GeoPoint point, OutputBuffer out) {
        out.add(LATITUDE);
        ValuePrinter.printDouble(point.latitude(), out);
        out.add(LONGITUDE);
        ValuePrinter.printDouble(point.longitude(), out);
        out.add('}');
    }

    private static void printString(String text, OutputBuffer out) {
        out.add('"');
        if (!out.addIfPlain(text, ESCAPED)) {
            out.add(Visible.of(text.replace("\\", "\\\\").replace("\"", "\\\"")));
        }
        out.add('"');
    }
}
