package pumphouse.formats.output;

import java.io.IOException;
import java.io.OutputStream;
import pumphouse.formats.RowWriter;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;

/** One JSON object a line. */
public final class JsonLinesWriter implements RowWriter {
    private final OutputBuffer buffer = new OutputBuffer();
    private final JsonPrinter printer;
    private final OutputStream out;

    public JsonLinesWriter(Schema schema, OutputStream out) {
        this.printer = new JsonPrinter(schema);
        this.out = out;
    }

    @Override
    public void write(Batch batch) throws IOException {
        for (int row = 0; row < batch.size(); row++) {
            printer.print(batch, row, buffer);
            buffer.add('\n');
            buffer.drainIfFull(out);
        }
    }

    @Override
    public void flush() throws IOException {
        buffer.flush(out);
    }
}
