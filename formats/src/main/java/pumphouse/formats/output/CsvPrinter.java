package pumphouse.formats.output;

import pumphouse.formats.ValueText;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Schema;
import pumphouse.rows.WordColumn;

/** Prints the rows of one schema as lines of CSV. NULL is an empty cell, and empty text is {@code ""}. */
public record CsvPrinter(Schema schema) {
    private static final boolean[] QUOTED = new boolean[0x80];

    static {
        ",\"\r\n".chars().forEach(special -> QUOTED[special] = true);
    }

    void printHeader(OutputBuffer buffer) {
        for (int index = 0; index < schema.size(); index++) {
            separate(index, buffer);
            printText(schema.field(index).name(), buffer);
        }
        buffer.add('\n');
    }

    public void print(Batch batch, int row, OutputBuffer buffer) {
        for (int index = 0; index < schema.size(); index++) {
            separate(index, buffer);
            Column column = batch.column(index);
            if (column.isNull(row)) {
                continue;
            }
            if (column instanceof WordColumn words) {
                ValuePrinter.printWord(schema.type(index), words.values()[row], buffer);
            } else {
                printText(ValueText.of(schema.type(index), column, row), buffer);
            }
        }
        buffer.add('\n');
    }

    private static void separate(int index, OutputBuffer buffer) {
        if (index > 0) {
            buffer.add(',');
        }
    }

    /** Blanks at either end are quoted too, since readers take bare ones for padding. */
    private static void printText(String text, OutputBuffer buffer) {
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
