package pumphouse.formats.csv;

import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import pumphouse.formats.input.Format;
import pumphouse.formats.input.FormatOptions;
import pumphouse.formats.input.Projection;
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

    /** The position of the first byte after the header. */
    public int bodyOffset() {
        return bodyOffset;
    }

    public int bodyLine() {
        return bodyLine;
    }
}
