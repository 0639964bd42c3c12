package pumphouse.formats.csv;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.IntStream;
import pumphouse.formats.input.Block;
import pumphouse.formats.input.BlockDecoder;
import pumphouse.formats.input.Limits;
import pumphouse.formats.input.RowCollector;
import pumphouse.formats.value.AmbiguityException;
import pumphouse.formats.value.FieldBuilder;
import pumphouse.formats.value.Utf8;
import pumphouse.formats.value.ValueKind;
import pumphouse.rows.RowException;

/** Decodes the rows of CSV, or lines of text. Blank rows, and repeats of the header, are passed over. */
public final class CsvDecoder implements BlockDecoder {
    /** The state in the rest of a row that is too long. */
    private static final long SKIPPING = 1;

    private final CsvTable table;
    private final RowCollector rows;
    private final RowSplitter splitter;
    private final FieldBuilder[] fields;
    private final int[] cells;
    private final int leastCells;
    private final int mostCells;
    private final byte[] firstName;

    public CsvDecoder(CsvTable table, RowCollector rows) {
        this.table = table;
        this.rows = rows;
        splitter = new RowSplitter(table.dialect);
        int[] read = IntStream.range(0, table.cells.length)
                .filter(field -> rows.field(field) != null)
                .toArray();
        fields = Arrays.stream(read).mapToObj(rows::field).toArray(FieldBuilder[]::new);
        cells = Arrays.stream(read).map(field -> table.cells[field]).toArray();
        int named = table.header.size();
        while (named > 0 && table.header.get(named - 1).isEmpty()) {
            named--;
        }
        boolean exact = table.dialect.exact();
        leastCells =
                exact ? 0 : Math.max(named, Arrays.stream(table.cells).max().orElse(-1) + 1);
        mostCells = exact || named == 0 ? Integer.MAX_VALUE : table.header.size();
        firstName = (named == 0 ? "" : table.header.get(0)).getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public RowCollector rows() {
        return rows;
    }

    @Override
    public Progress decode(Block block, long state) {
        byte[] bytes = block.bytes();
        boolean skipping = state == SKIPPING;
        int position = block.from();
        int line = 0;
        while (position < block.to()) {
            int limit = Math.min(block.to(), position + Limits.RECORD_BYTES + 1);
            boolean atLimit = limit < block.to();
            int next = skipping
                    ? splitter.skipRow(bytes, position, block.to())
                    : splitter.split(bytes, position, limit, block.last() && !atLimit, atLimit);
            if (next != RowSplitter.UNKNOWN) {
                if (!skipping && !add(bytes, position, line)) {
                    break;
                }
                line += splitter.lines(position, next);
                position = next;
                skipping = false;
            } else if (atLimit && !skipping) {
                rows.reject(Limits.tooLong(""), position, position + Limits.KEPT_BYTES, line);
                skipping = true;
            } else {
                // The last bytes of a row that is being skipped may be the first of its delimiter.
                int kept = skipping ? Math.max(position, block.to() - Limits.KEPT_BYTES) : position;
                return new Progress(kept, line + block.countLines(position, kept), skipping ? SKIPPING : START);
            }
        }
        return new Progress(position, line, START);
    }

    /** Adds the row just split. Returns whether to go on. */
    private boolean add(byte[] bytes, int from, int line) {
        int to = splitter.rowEnd();
        RowException problem = splitter.problem();
        int filled = splitter.filledCount();
        if (problem == null
                && (isBlank(bytes, from, to) || (filled == 0 && !table.dialect.exact()) || repeatsHeader(bytes))) {
            return true;
        }
        if (problem == null && (splitter.count() < leastCells || filled > mostCells)) {
            problem = wrongWidth();
        }
        try {
            if (problem == null) {
                fill(bytes, Utf8.isAscii(bytes, from, to));
                rows.accept(from, to, line);
            } else {
                rows.reject(problem, from, to, line);
            }
        } catch (RowException e) {
            rows.reject(e, from, to, line);
        } catch (AmbiguityException e) {
            rows.stopAt(e, line);
            return false;
        }
        return true;
    }

    private void fill(byte[] bytes, boolean ascii) {
        int row = rows.row();
        for (int index = 0; index < cells.length; index++) {
            int cell = cells[index];
            if (cell >= splitter.count()) {
                continue;
            }
            FieldBuilder field = fields[index];
            int start = splitter.start(cell);
            int end = splitter.end(cell);
            if (splitter.isEscaped(cell) || !(ascii || Utf8.isAscii(bytes, start, end))) {
                String text = Utf8.decode(bytes, start, end);
                field.set(row, ValueKind.STRING, splitter.isEscaped(cell) ? text.replace("\"\"", "\"") : text);
            } else if (field.isText() || !isBlank(bytes, start, end)) {
                field.setString(row, bytes, start, end);
            }
        }
    }

    private static boolean isBlank(byte[] bytes, int from, int to) {
        int position = from;
        while (position < to && bytes[position] == ' ') {
            position++;
        }
        return position == to;
    }

    /** Files that were joined end to end have a header each. With one column, it cannot be told from data. */
    private boolean repeatsHeader(byte[] bytes) {
        return table.header.size() > 1
                && Arrays.equals(firstName, 0, firstName.length, bytes, splitter.start(0), splitter.end(0))
                && splitter.cells().equals(table.header);
    }

    private RowException wrongWidth() {
        int count = splitter.count();
        String expected = table.header.isEmpty() ? leastCells + " are needed" : "the header has " + mostCells;
        return new RowException(
                RowException.Kind.PARSE,
                "the row has " + count + (count == 1 ? " cell, but " : " cells, but ") + expected);
    }
}
