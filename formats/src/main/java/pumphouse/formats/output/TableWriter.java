package pumphouse.formats.output;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import pumphouse.formats.RowWriter;
import pumphouse.formats.ValueText;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;

/**
 * Aligned columns for a terminal, with numbers to the right.
 *
 * <p>Rows are held until a flush, or until there are a thousand, and the columns are then made wide enough for them.
 * So a short result is aligned exactly, and an endless one needs no memory. No value is ever cut: one that is very long
 * pushes the rest of its own line aside.
 */
public final class TableWriter implements RowWriter {
    private static final int MOST_HELD_ROWS = 1000;
    private static final int MOST_HELD_CHARACTERS = 1 << 20;
    private static final int WIDEST_COLUMN = 100;
    private static final String GAP = "  ";

    private final OutputBuffer buffer = new OutputBuffer();
    private final List<String[]> held = new ArrayList<>();
    private final Schema schema;
    private final OutputStream out;
    private final String[] names;
    private final int[] widths;
    private long heldCharacters;
    private boolean headed;

    public TableWriter(Schema schema, OutputStream out) {
        this.schema = schema;
        this.out = out;
        names = schema.names().stream().map(Visible::of).toArray(String[]::new);
        widths = Arrays.stream(names).mapToInt(TableWriter::width).toArray();
    }

    @Override
    public void write(Batch batch) throws IOException {
        for (int row = 0; row < batch.size(); row++) {
            String[] cells = new String[widths.length];
            for (int index = 0; index < cells.length; index++) {
                cells[index] = Visible.of(ValueText.of(schema.type(index), batch.column(index), row));
                widths[index] = Math.max(widths[index], Math.min(WIDEST_COLUMN, width(cells[index])));
                heldCharacters += cells[index].length();
            }
            held.add(cells);
            if (held.size() == MOST_HELD_ROWS || heldCharacters > MOST_HELD_CHARACTERS) {
                finish();
            }
        }
    }

    @Override
    public void flush() throws IOException {
        if (!held.isEmpty()) {
            finish();
        }
    }

    @Override
    public void finish() throws IOException {
        if (!headed) {
            headed = true;
            printLine(names);
            printLine(Arrays.stream(widths).mapToObj("-"::repeat).toArray(String[]::new));
        }
        held.forEach(this::printLine);
        held.clear();
        heldCharacters = 0;
        buffer.flush(out);
    }

    private void printLine(String[] cells) {
        for (int index = 0; index < cells.length; index++) {
            String padding = " ".repeat(Math.max(0, widths[index] - width(cells[index])));
            boolean last = index == cells.length - 1;
            if (schema.type(index).kind().isNumber()) {
                buffer.add(padding + cells[index]);
            } else {
                buffer.add(last ? cells[index] : cells[index] + padding);
            }
            buffer.add(last ? "\n" : GAP);
        }
    }

    /** The cells of a terminal that {@code text} takes. */
    private static int width(String text) {
        return text.codePoints().map(TableWriter::codePointWidth).sum();
    }

    private static int codePointWidth(int codePoint) {
        int category = Character.getType(codePoint);
        if (category == Character.NON_SPACING_MARK || category == Character.FORMAT) {
            return 0;
        }
        boolean eastAsian = (codePoint >= 0x2e80 && codePoint <= 0xa4cf)
                || (codePoint >= 0xac00 && codePoint <= 0xd7a3)
                || (codePoint >= 0xff01 && codePoint <= 0xff60)
                || Character.isIdeographic(codePoint);
        boolean emoji = codePoint >= 0x1f300 && codePoint <= 0x1faff;
        return eastAsian || emoji ? 2 : 1;
    }
}
