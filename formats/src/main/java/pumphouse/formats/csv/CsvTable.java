package pumphouse.formats.csv;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import pumphouse.formats.Decoded;
import pumphouse.formats.input.Format;
import pumphouse.formats.input.FormatOptions;
import pumphouse.formats.input.Projection;
import pumphouse.formats.value.Words;
import pumphouse.sql.plan.RecordField;

/** Where the rows of a file start, how they are split, and which cell each field takes. Immutable. */
public final class CsvTable {
    final Dialect dialect;

    /** The cell of each field, from 0. */
    final int[] cells;

    /** Empty if there is none. */
    final List<String> header;

    private final int bodyOffset;
    private final int bodyLine;

    CsvTable(Dialect dialect, int[] cells, List<String> header, int bodyOffset, int bodyLine) {
        this.dialect = dialect;
        this.cells = cells;
        this.header = List.copyOf(header);
        this.bodyOffset = bodyOffset;
        this.bodyLine = bodyLine;
    }

    /** The format text: one cell a line. */
    public static CsvTable ofLines(FormatOptions options) {
        return new CsvTable(new Dialect(null, options.rowDelimiter(), true), new int[] {0}, List.of(), 0, 1);
    }

    /** Rows without a header, written as the options say. */
    public static CsvTable byPosition(Format format, Projection projection) {
        return new CsvTable(Dialect.stated(format, projection.options()), positions(projection), List.of(), 0, 1);
    }

    static int[] positions(Projection projection) {
        return IntStream.range(0, projection.fields().size())
                .map(index -> statedCell(projection.fields().get(index)).orElse(index))
                .toArray();
    }

    /** The cell that a path such as {@code #3} names, from 0. */
    static OptionalInt statedCell(RecordField field) {
        String path = field.path() == null ? "" : field.path().value();
        return path.matches("#[1-9]\\d{0,4}")
                ? OptionalInt.of(Integer.parseInt(path.substring(1)) - 1)
                : OptionalInt.empty();
    }

    /** Empty if there is none. */
    public List<String> header() {
        return header;
    }

    /** The cell that a field takes, from 0. */
    public int cellOf(int field) {
        return cells[field];
    }

    /** Of the first {@code width} cells, those that no field takes. */
    public int[] unreadCells(int width) {
        BitSet unread = new BitSet();
        unread.set(0, width);
        Arrays.stream(cells).forEach(unread::clear);
        return unread.stream().toArray();
    }

    /** The text of every cell of each row, in lists that the caller may change. */
    public List<List<String>> cellsOf(Decoded run) {
        RowSplitter splitter = new RowSplitter(dialect);
        List<List<String>> rows = new ArrayList<>(run.rows().size());
        for (int row = 0; row < run.rows().size(); row++) {
            byte[] bytes = requireNonNull(run.origins().record(row));
            splitter.split(Words.padded(bytes, 0, bytes.length), 0, bytes.length, true, false);
            rows.add(splitter.cells());
        }
        return rows;
    }

    /** The cells of a row, moved to where the fields look for them when there is no header. The others follow. */
    public List<String> byPosition(List<RecordField> fields, List<String> row) {
        if (header.isEmpty()) {
            return row;
        }
        List<String> moved = new ArrayList<>();
        for (int field = 0; field < cells.length; field++) {
            int position = statedCell(fields.get(field)).orElse(field);
            moved.addAll(Collections.nCopies(Math.max(0, position + 1 - moved.size()), ""));
            moved.set(position, row.get(cells[field]));
        }
        Arrays.stream(unreadCells(row.size())).forEach(cell -> moved.add(row.get(cell)));
        return moved;
    }

    /** The position of the first byte after the header. */
    public int bodyOffset() {
        return bodyOffset;
    }

    public int bodyLine() {
        return bodyLine;
    }
}
