package pumphouse.formats;

import pumphouse.formats.output.JsonPrinter;
import pumphouse.formats.output.OutputBuffer;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;

/** Single rows as JSON. {@link RowWriter} is much faster for many. */
public final class JsonRows {
    private JsonRows() {}

    /** One compact object in UTF-8, with a key for each column and no line end. */
    public static byte[] toBytes(Schema schema, Batch batch, int row) {
        OutputBuffer buffer = new OutputBuffer();
        new JsonPrinter(schema).print(batch, row, buffer);
        return buffer.toBytes();
    }
}
