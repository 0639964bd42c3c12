package pumphouse.formats.csv;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.input.Block;
import pumphouse.rows.RowException;

/** Splits one row of bytes into cells, and holds them until the next. Confined to one thread. */
final class RowSplitter {
    /** Further bytes are needed to tell where the row ends. */
    static final int UNKNOWN = -1;

    private static final int MOST_CELLS = 16_384;
    private static final int NOT_QUOTED = -2;

    private final byte[] delimiter;
    private final byte[] rowDelimiter;
    private final boolean trims;
    private final boolean[] stops = new boolean[256];

    private byte[] bytes = {};
    private int limit;
    private boolean last;
    private int[] starts = new int[16];
    private int[] ends = new int[16];
    private boolean[] escaped = new boolean[16];
    private int count;
    private int rowEnd;
    private boolean spansLines;
    private @Nullable RowException problem;

    RowSplitter(Dialect dialect) {
        delimiter = Objects.requireNonNullElse(dialect.delimiter(), "").getBytes(StandardCharsets.UTF_8);
        rowDelimiter = Objects.requireNonNullElse(dialect.rowDelimiter(), "").getBytes(StandardCharsets.UTF_8);
        trims = !dialect.exact();
        if (delimiter.length > 0) {
            stops[delimiter[0] & 0xff] = true;
        }
        if (rowDelimiter.length > 0) {
            stops[rowDelimiter[0] & 0xff] = true;
        } else {
            stops['\n'] = true;
            stops['\r'] = true;
        }
    }

    /**
     * Returns where the next row starts, or {@link #UNKNOWN}. A quote that is not closed spoils only its own line.
     *
     * @param to where the bytes end, or where the row would be too long
     * @param atEnd whether the input ends there
     * @param atLimit whether the row must end before there
     */
    int split(byte[] source, int from, int to, boolean atEnd, boolean atLimit) {
        bytes = source;
        limit = to;
        last = atEnd;
        count = 0;
        spansLines = false;
        problem = null;
        int position = from;
        while (count < MOST_CELLS) {
            int start = skipPadding(position);
            boolean quoted = start < limit && bytes[start] == '"' && delimiter.length > 0;
            int end = quoted ? quotedCell(start) : NOT_QUOTED;
            if (end == UNKNOWN && !last && !atLimit) {
                return UNKNOWN;
            }
            if (end == UNKNOWN || (end == NOT_QUOTED && quoted && spansLines)) {
                return breakRow(from, RowException.Kind.PARSE, "a quote is not closed");
            }
            end = end == NOT_QUOTED ? bareCell(start) : end;
            if (!isAt(delimiter, end)) {
                return endRow(end);
            }
            position = end + delimiter.length;
        }
        return breakRow(from, RowException.Kind.LIMIT, "the row has more than " + MOST_CELLS + " cells");
    }

    /** Where the row after {@code from} starts, with no regard to quotes; or {@link #UNKNOWN}. */
    int skipRow(byte[] source, int from, int to) {
        bytes = source;
        limit = to;
        last = false;
        spansLines = false;
        return endRow(findRowEnd(from));
    }

    int count() {
        return count;
    }

    int start(int cell) {
        return starts[cell];
    }

    int end(int cell) {
        return ends[cell];
    }

    /** Whether the cell has doubled quotes. */
    boolean isEscaped(int cell) {
        return escaped[cell];
    }

    /** Where the row's text ends, before its delimiter. */
    int rowEnd() {
        return rowEnd;
    }

    /** Why the row has no cells. */
    @Nullable
    RowException problem() {
        return problem;
    }

    /** How many cells there are up to the last that is not empty. */
    int filledCount() {
        int filled = count;
        while (filled > 0 && starts[filled - 1] == ends[filled - 1]) {
            filled--;
        }
        return filled;
    }

    /** The lines that the row and its delimiter take. */
    int lines(int from, int next) {
        if (rowDelimiter.length == 0 && !spansLines) {
            return 1;
        }
        return new Block(bytes, from, next, false).countLines(from, next);
    }

    /** The text of every cell, with bad bytes replaced. */
    List<String> cells() {
        List<String> cells = new ArrayList<>(count);
        for (int cell = 0; cell < count; cell++) {
            String text = new String(bytes, starts[cell], ends[cell] - starts[cell], StandardCharsets.UTF_8);
            cells.add(escaped[cell] ? text.replace("\"\"", "\"") : text);
        }
        return cells;
    }

    private int bareCell(int start) {
        byte[] source = bytes;
        int position = start;
        while (position < limit && !(stops[source[position] & 0xff] && isCellEnd(position))) {
            position++;
        }
        int end = position;
        while (end > start && isPadding(source[end - 1])) {
            end--;
        }
        add(start, end, false);
        return position;
    }

    /** A cell such as {@code "Jaws" 2} only starts with a quote, and is {@link #NOT_QUOTED}. */
    private int quotedCell(int quote) {
        boolean doubled = false;
        for (int position = quote + 1; position < limit; position++) {
            byte next = bytes[position];
            if (next != '"') {
                spansLines |= next == '\n' || next == '\r';
            } else if (position + 1 < limit && bytes[position + 1] == '"') {
                doubled = true;
                position++;
            } else {
                int end = skipPadding(position + 1);
                if (!last
                        && limit - end < Math.max(1, Math.max(delimiter.length, rowDelimiter.length))
                        && !isCellEnd(end)) {
                    return UNKNOWN;
                }
                if (end < limit && !isCellEnd(end)) {
                    return NOT_QUOTED;
                }
                add(quote + 1, position, doubled);
                return end;
            }
        }
        return UNKNOWN;
    }

    private int breakRow(int from, RowException.Kind kind, String message) {
        problem = new RowException(kind, message);
        count = 0;
        spansLines = false;
        return endRow(findRowEnd(from));
    }

    private int findRowEnd(int from) {
        int position = from;
        while (position < limit && !isRowEnd(position)) {
            position++;
        }
        return position;
    }

    private int endRow(int end) {
        rowEnd = end;
        if (end == limit) {
            return last ? limit : UNKNOWN;
        }
        if (rowDelimiter.length > 0 || bytes[end] == '\n') {
            return end + Math.max(1, rowDelimiter.length);
        }
        if (end + 1 == limit) {
            return last ? limit : UNKNOWN;
        }
        return bytes[end + 1] == '\n' ? end + 2 : end + 1;
    }

    private boolean isCellEnd(int position) {
        return isAt(delimiter, position) || (position < limit && isRowEnd(position));
    }

    private boolean isRowEnd(int position) {
        return rowDelimiter.length == 0
                ? bytes[position] == '\n' || bytes[position] == '\r'
                : isAt(rowDelimiter, position);
    }

    private boolean isAt(byte[] text, int position) {
        return text.length > 0
                && text.length <= limit - position
                && bytes[position] == text[0]
                && (text.length == 1 || Arrays.equals(text, 0, text.length, bytes, position, position + text.length));
    }

    private int skipPadding(int from) {
        int position = from;
        while (position < limit && isPadding(bytes[position])) {
            position++;
        }
        return position;
    }

    private boolean isPadding(byte next) {
        return next <= ' ' && trims && (next == ' ' || next == '\t' || next == '\r' || next == '\n') && !stops[next];
    }

    private void add(int start, int end, boolean doubled) {
        if (count == starts.length) {
            starts = Arrays.copyOf(starts, 2 * count);
            ends = Arrays.copyOf(ends, 2 * count);
            escaped = Arrays.copyOf(escaped, 2 * count);
        }
        starts[count] = start;
        ends[count] = end;
        escaped[count++] = doubled;
    }
}
