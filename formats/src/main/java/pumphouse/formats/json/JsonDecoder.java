package pumphouse.formats.json;

import org.jspecify.annotations.Nullable;
import pumphouse.formats.input.Block;
import pumphouse.formats.input.BlockDecoder;
import pumphouse.formats.input.Limits;
import pumphouse.formats.input.RowCollector;
import pumphouse.formats.json.JsonExtent.Outcome;
import pumphouse.formats.value.Utf8;
import pumphouse.rows.RowException;

/**
 * Finds the records in a stretch of JSON and decodes them. A record is a document at the top level, or an element of a
 * top-level array. In a document that is too long to hold, it is an element of the array at the row path.
 */
public final class JsonDecoder implements BlockDecoder {
    private static final int UNKNOWN = JsonExtent.UNKNOWN;

    // The state between blocks is these flags, below the suspended scan of a record that is being passed over.
    private static final int IN_ARRAY = 1;
    private static final int AT_ROW_PATH = 2;
    private static final int SKIPPING_RECORD = 4;
    private static final int SKIPPING_LINE = 8;
    private static final int FLAG_BITS = 4;

    private final JsonLayout layout;
    private final RowCollector rows;
    private final @Nullable ShapeScanner scanner;
    private final JsonExtent extent = new JsonExtent();
    private @Nullable JsonMapper mapper;
    private int flags;
    private int line;

    public JsonDecoder(JsonLayout layout, RowCollector rows) {
        this(layout, rows, new ShapeSampler(ShapeSampler.USUAL_PATIENCE));
    }

    /** With no {@code sampler} there is no fast path. */
    JsonDecoder(JsonLayout layout, RowCollector rows, @Nullable ShapeSampler sampler) {
        this.layout = layout;
        this.rows = rows;
        this.scanner = sampler != null && ShapeScanner.suits(layout) ? new ShapeScanner(layout, rows, sampler) : null;
    }

    @Override
    public RowCollector rows() {
        return rows;
    }

    @Override
    public Progress decode(Block block, long state) {
        flags = (int) state & ((1 << FLAG_BITS) - 1);
        extent.resume(state >>> FLAG_BITS);
        line = 0;
        int position = block.from();
        while (position < block.to()) {
            if (!has(SKIPPING_RECORD | SKIPPING_LINE)) {
                position = decodeUsual(block.bytes(), position, block.to());
            }
            int end = position == block.to() ? UNKNOWN : decodeUnusual(block, position);
            if (end == UNKNOWN) {
                break;
            }
            line += block.countLines(position, end);
            position = end;
        }
        if (block.last() && has(IN_ARRAY)) {
            rows.reject(parseError("the input ends before its array is closed"), position, position, line);
        }
        if (!block.last() && !has(SKIPPING_RECORD | SKIPPING_LINE)) {
            // The next record's indent is left with it, because it shows where a broken one ends.
            position -= JsonExtent.indentBefore(block.bytes(), block.from(), position);
        }
        return new Progress(position, line, has(SKIPPING_RECORD) ? extent.suspend() << FLAG_BITS | flags : flags);
    }

    /** Takes separators, and the records that the fast path can. Returns where it stopped. */
    private int decodeUsual(byte[] bytes, int from, int to) {
        int position = from;
        while (position < to) {
            byte next = bytes[position];
            if (next == '{' && scanner != null) {
                int end = scanner.scan(bytes, position, Math.min(to, position + Limits.RECORD_BYTES));
                if (end == ShapeScanner.GAVE_UP) {
                    rows.clearRow();
                    break;
                }
                rows.accept(position, end, line);
                line += scanner.lines();
                position = end;
            } else if (next == '\n') {
                line++;
                position++;
            } else if (next == ',' || JsonTokens.isBlank(next)) {
                position++;
            } else {
                break;
            }
        }
        return position;
    }

    /** Takes one record or bracket. Returns where it ends, or {@link #UNKNOWN}. */
    private int decodeUnusual(Block block, int from) {
        byte[] bytes = block.bytes();
        if (has(SKIPPING_RECORD | SKIPPING_LINE)) {
            return skip(block, from);
        }
        int limit = Math.min(block.to(), from + Limits.RECORD_BYTES);
        int afterMark = Utf8.skipByteOrderMark(bytes, from, limit);
        if (afterMark > from) {
            return afterMark;
        }
        if (bytes[from] == ']' && has(IN_ARRAY)) {
            extent.start(layout.rowPath().size());
            flags = has(AT_ROW_PATH) ? SKIPPING_RECORD : 0;
            return from + 1;
        }
        if (bytes[from] == '[' && !has(IN_ARRAY) && opensRecords(bytes, from, limit)) {
            flags = IN_ARRAY;
            return from + 1;
        }
        return bytes[from] == '{' || bytes[from] == '['
                ? decodeDocument(block, from, limit)
                : decodeBare(block, from, limit);
    }

    /** Whether the elements of this array are taken one by one. A log line may start with a bracket too. */
    private boolean opensRecords(byte[] bytes, int from, int limit) {
        int first = JsonTokens.skipBlanks(bytes, from + 1, limit);
        boolean arrays = !layout.root().elements.isEmpty();
        boolean indexed = !layout.rowPath().isEmpty() && layout.rowPath().get(0) instanceof JsonPath.Element;
        return first < limit && !indexed && (bytes[first] == '{' || (arrays && bytes[first] == '['));
    }

    private int decodeDocument(Block block, int from, int limit) {
        byte[] bytes = block.bytes();
        extent.start(0);
        int stop = extent.scan(bytes, from, limit, Limits.NESTING);
        Outcome outcome = extent.outcome();
        if (outcome == Outcome.OPEN && limit < block.to()) {
            return decodeLongDocument(bytes, from, limit);
        }
        if (outcome == Outcome.OPEN && !block.last()) {
            return UNKNOWN;
        }
        if (outcome == Outcome.BALANCED && map(bytes, from, stop) == null) {
            return stop;
        }
        int indent = JsonExtent.indentBefore(bytes, block.from(), from);
        int end = settle(block, from, limit, JsonExtent.endOfBroken(bytes, from, stop, limit, indent));
        if (end != UNKNOWN && !has(SKIPPING_LINE)) {
            int textEnd = JsonTokens.trimEnd(bytes, from, end);
            RowException problem =
                    outcome == Outcome.TOO_DEEP && stop < end ? Limits.tooDeep() : map(bytes, from, textEnd);
            if (problem != null) {
                rows.reject(problem, from, textEnd, line);
            }
        }
        return end;
    }

    private int decodeLongDocument(byte[] bytes, int from, int limit) {
        int rowsStart = flags == 0 && !layout.rowPath().isEmpty() ? mapper().findRowArray(bytes, from, limit) : -1;
        if (rowsStart >= 0) {
            flags = IN_ARRAY | AT_ROW_PATH;
            return rowsStart;
        }
        rows.reject(
                Limits.tooLong("; if it holds an array of rows, set row_path"), from, from + Limits.KEPT_BYTES, line);
        flags |= SKIPPING_RECORD;
        return limit;
    }

    private int decodeBare(Block block, int from, int limit) {
        byte[] bytes = block.bytes();
        int end = settle(block, from, limit, JsonExtent.endOfBare(bytes, from, limit, has(IN_ARRAY)));
        if (end != UNKNOWN && !has(SKIPPING_LINE)) {
            int textEnd = JsonTokens.trimEnd(bytes, from, end);
            RowException problem = map(bytes, from, textEnd);
            if (problem != null) {
                rows.reject(problem, from, textEnd, line);
            }
        }
        return end;
    }

    /** The end of a record, where the search for it may have run into the limit or the end of the input. */
    private int settle(Block block, int from, int limit, int found) {
        if (found == UNKNOWN && limit < block.to()) {
            rows.reject(Limits.tooLong(""), from, from + Limits.KEPT_BYTES, line);
            flags |= SKIPPING_LINE;
            return limit;
        }
        return found == UNKNOWN && block.last() ? limit : found;
    }

    private int skip(Block block, int from) {
        if (has(SKIPPING_LINE)) {
            int end = JsonExtent.endOfBare(block.bytes(), from, block.to(), false);
            flags &= end == UNKNOWN ? -1 : ~SKIPPING_LINE;
            return end == UNKNOWN ? block.to() : end;
        }
        int end = extent.scan(block.bytes(), from, block.to(), Long.MAX_VALUE);
        flags &= extent.outcome() == Outcome.OPEN ? -1 : ~SKIPPING_RECORD;
        return end;
    }

    /** Adds the rows of a document, or returns why it is none. */
    private @Nullable RowException map(byte[] bytes, int from, int to) {
        try {
            mapper().map(bytes, from, to, line, !has(AT_ROW_PATH));
            return null;
        } catch (RowException e) {
            return e;
        }
    }

    private JsonMapper mapper() {
        if (mapper == null) {
            mapper = new JsonMapper(layout, rows);
        }
        return mapper;
    }

    private boolean has(int anyOf) {
        return (flags & anyOf) != 0;
    }

    private static RowException parseError(String message) {
        return new RowException(RowException.Kind.PARSE, message);
    }
}
