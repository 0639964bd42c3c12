package pumphouse.formats.csv;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.input.Input;

/** Reads the rows at the start of an input without consuming them, waiting for no more bytes than each needs. */
final class HeadRows {
    private final Input input;
    private final RowSplitter splitter;
    private int offset;
    private int line;
    private int rowLine;

    /** Starts at a byte and the number of its line. */
    HeadRows(Input input, Dialect dialect, int offset, int line) {
        this.input = input;
        this.splitter = new RowSplitter(dialect);
        this.offset = offset;
        this.line = line;
    }

    /** The cells of the next row that is not blank or broken, or null at the end of the head. */
    @Nullable
    List<String> next() {
        Input.Head head = input.head(offset + 1);
        while (offset < head.length()) {
            int next = splitter.split(head.bytes(), offset, head.length(), head.whole(), false);
            if (next == RowSplitter.UNKNOWN) {
                if (!head.growing()) {
                    return null;
                }
                head = input.head(head.length() + 1);
                continue;
            }
            rowLine = line;
            line += splitter.lines(offset, next);
            offset = next;
            if (splitter.filledCount() > 0) {
                return splitter.cells();
            }
            head = input.head(offset + 1);
        }
        return null;
    }

    /** Where the row after the last one read starts. */
    int offset() {
        return offset;
    }

    /** The line at {@link #offset}. */
    int line() {
        return line;
    }

    /** The line of the last row read. */
    int rowLine() {
        return rowLine;
    }
}
