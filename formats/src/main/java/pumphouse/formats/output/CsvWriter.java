package pumphouse.formats.output;

import java.io.IOException;
import java.io.OutputStream;
import pumphouse.formats.RowWriter;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;

/** A header, then one line a row. */
public final class CsvWriter implements RowWriter {
    private final OutputBuffer buffer = new OutputBuffer();
    private final CsvPrinter printer;
    private final OutputStream out;

    public CsvWriter(Schema schema, OutputStream out) {
        this.printer = new CsvPrinter(schema);
        this.out = out;
        printer.printHeader(buffer);
    }

    @Override
    public void write(Batch batch) throws IOException {
        for (int row = 0; row < batch.size(); row++) {
            printer.print(batch, row, buffer);
            buffer.drainIfFull(out);
        }
    }

    @Override
    public void flush() throws IOException {
        buffer.flush(out);
    }
}
