package pumphouse.formats.output;

import java.io.IOException;
import java.io.OutputStream;
import pumphouse.formats.RowWriter;
import pumphouse.formats.ValueText;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Schema;
import pumphouse.rows.WordColumn;

/** A header, then one line a row. NULL is an empty cell, and empty text is {@code ""}. */
public final class CsvWriter implements RowWriter {
    private static final boolean[] QUOTED = new boolean[0x80];

    static {
        ",\"\r\n".chars().forEach(special -> QUOTED[special] = true);
    }

    private final OutputBuffer buffer = new OutputBuffer();
    private final Schema schema;
    private final OutputStream out;

    public CsvWriter(Schema schema, OutputStream out) {
        this.schema = schema;
        this.out = out;
        for (int index = 0; index < schema.size(); index++) {
            separate(index);
            printText(schema.field(index).name());
        }
        buffer.add('\n');
    }

    @Override
    public void write(Batch batch) throws IOException {
        for (int row = 0; row < batch.size(); row++) {
            for (int index = 0; index < schema.size(); index++) {
                separate(index);
                Column column = batch.column(index);
                if (column.isNull(row)) {
                    continue;
                }
                if (column instanceof WordColumn words) {
                    ValuePrinter.printWord(schema.type(index), words.values()[row], buffer);
                } else {
                    printText(ValueText.of(schema.type(index), column, row));
                }
            }
            buffer.add('\n');
            buffer.drainIfFull(out);
        }
    }

    @Override
    public void flush() throws IOException {
        buffer.flush(out);
    }

    private void separate(int index) {
        if (index > 0) {
            buffer.add(',');
        }
    }

    /** Blanks at either end are quoted too, since readers take bare ones for padding. */
    private void printText(String text) {
        boolean bare = !text.isEmpty() && text.charAt(0) > ' ' && text.charAt(text.length() - 1) > ' ';
        if (bare && buffer.addIfPlain(text, QUOTED)) {
            return;
        }
        for (int index = 0; bare && index < text.length(); index++) {
            bare = text.charAt(index) >= QUOTED.length || !QUOTED[text.charAt(index)];
        }
        buffer.add(bare ? text : '"' + text.replace("\"", "\"\"") + '"');
    }
}
