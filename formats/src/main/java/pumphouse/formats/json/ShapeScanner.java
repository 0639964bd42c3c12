package pumphouse.formats.json;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.input.Block;
import pumphouse.formats.input.RowCollector;
import pumphouse.formats.value.FieldBuilder;
import pumphouse.formats.value.ValueKind;
import pumphouse.rows.RowException;

/**
 * The fast path: from the bytes of a JSON object straight into columns, allocating nothing.
 *
 * <p>Records repeat their keys, so the text between two values is parsed only the first time, into a {@link Link}.
 * After that it is recognised eight bytes at a time. Each key remembers what has followed it, so optional keys, nested
 * objects and shapes that alternate all stay on this path. In a long input, the commonest shapes get a
 * {@link CompiledShape}, which is tried first.
 *
 * <p>Every byte is checked. It gives up on whatever is invalid or does not fit its column, and on a key that repeats;
 * {@link JsonMapper} then decides. Confined to one thread.
 */
final class ShapeScanner {
    static final int GAVE_UP = JsonTokens.INVALID;

    private final RowCollector rows;
    private final LinkLearner learner;
    private final ShapeSampler sampler;

    /** For each path node, the last record that had its key. */
    private final long[] claimedBy;

    private long record;
    private int lines;

    ShapeScanner(JsonLayout layout, RowCollector rows, ShapeSampler sampler) {
        this.rows = rows;
        this.sampler = sampler;
        this.learner = new LinkLearner(layout.root(), rows);
        this.claimedBy = new long[layout.nodeCount()];
    }

    /** Whether each object is exactly one row. */
    static boolean suits(JsonLayout layout) {
        return layout.rowPath().isEmpty()
                && !layout.root().flattens
                && layout.root().fields.isEmpty();
    }

    /** The line ends within the record just scanned. */
    int lines() {
        return lines;
    }

    /** Fills the collector's row from the object at {@code from}. Returns where it ends, or {@link #GAVE_UP}. */
    int scan(byte[] bytes, int from, int limit) {
        try {
            for (CompiledShape shape : sampler.shapes()) {
                int end = shape.scan(bytes, from, limit, rows.row());
                if (end >= 0 && end <= limit) {
                    lines = shape.lines(bytes, from, end);
                    return end;
                }
            }
            return interpret(bytes, from, limit);
        } catch (RowException e) {
            return GAVE_UP;
        }
    }

    private int interpret(byte[] bytes, int from, int limit) {
        List<Link> trail = sampler.isSampling() ? new ArrayList<>() : null;
        int end = follow(bytes, from, limit, trail);
        if (end != GAVE_UP && trail != null) {
            sampler.sample(trail);
        } else if (end != GAVE_UP) {
            sampler.missed(end - from);
        }
        return end;
    }

    /** Adds the record's links to {@code trail}, if there is one. */
    private int follow(byte[] bytes, int from, int limit, @Nullable List<Link> trail) {
        record++;
        int row = rows.row();
        int position = from;
        Place place = learner.root();
        lines = 0;
        while (true) {
            Link link = place.link;
            while (trail == null && link != null && link.passesString && link.isAt(bytes, position, limit)) {
                int end = JsonTokens.endOfPlain(bytes, position + link.length);
                if (bytes[end] != '"') {
                    break;
                }
                position = end + 1;
                place = link.target;
                link = place.link;
            }
            while (link != null && !link.matches(bytes, position, limit)) {
                link = link.alternative;
            }
            if (link == null) {
                link = learner.learn(place, bytes, position, limit);
                if (link == null) {
                    return GAVE_UP;
                }
            }
            if ((link.claim >= 0 && !claim(link.claim)) || (link.outerClaims != null && !claimAll(link.outerClaims))) {
                return GAVE_UP;
            }
            if (trail != null) {
                trail.add(link);
            }
            lines += link.lines;
            position += link.length;
            if (link.kind == Link.Kind.STRING) {
                position = string(bytes, position, link.field, row);
            } else if (link.kind == Link.Kind.SCALAR) {
                position = scalar(bytes, position, link.field, row);
            } else if (link.kind == Link.Kind.STRUCTURE) {
                int start = position;
                position = structure(bytes, position, limit, link.field, row);
                lines += position == GAVE_UP ? 0 : new Block(bytes, start, position, false).countLines(start, position);
            } else {
                return position;
            }
            if (position == GAVE_UP) {
                return GAVE_UP;
            }
            place = link.target;
        }
    }

    /** Returns whether this is the first key of the record for that path node. */
    private boolean claim(int node) {
        boolean first = claimedBy[node] != record;
        claimedBy[node] = record;
        return first;
    }

    private boolean claimAll(int[] nodes) {
        boolean first = true;
        for (int node : nodes) {
            first &= claim(node);
        }
        return first;
    }

    private static int string(byte[] bytes, int from, @Nullable FieldBuilder field, int row) {
        int end = JsonTokens.endOfPlain(bytes, from);
        if (bytes[end] != '"') {
            return richString(bytes, from, field, row);
        }
        if (field != null) {
            field.setAscii(row, bytes, from, end);
        }
        return end + 1;
    }

    /** A string with escapes, or with characters outside ASCII. */
    static int richString(byte[] bytes, int from, @Nullable FieldBuilder field, int row) {
        int end = JsonTokens.endOfString(bytes, from);
        if (end == GAVE_UP) {
            return GAVE_UP;
        }
        if (field != null) {
            int escape = from;
            while (escape < end && bytes[escape] != '\\') {
                escape++;
            }
            if (escape == end) {
                field.setString(row, bytes, from, end);
            } else {
                field.set(row, ValueKind.STRING, JsonTokens.unescape(bytes, from, end));
            }
        }
        return end + 1;
    }

    static int scalar(byte[] bytes, int from, @Nullable FieldBuilder field, int row) {
        int end = field == null ? FieldBuilder.NOT_NATURAL : field.setLeadingNatural(row, bytes, from);
        if (end != FieldBuilder.NOT_NATURAL && bytes[end] != '.' && (bytes[end] | 0x20) != 'e') {
            return end;
        }
        end = JsonTokens.endOfScalar(bytes, from);
        if (field != null && end != GAVE_UP) {
            byte first = bytes[from];
            if (first <= '9') {
                field.setNumber(row, bytes, from, end);
            } else if (first != 'n') {
                field.setBoolean(row, first == 't');
            }
        }
        return end;
    }

    static int structure(byte[] bytes, int from, int limit, @Nullable FieldBuilder field, int row) {
        int end = JsonTokens.endOfStructure(bytes, from, limit);
        if (end != GAVE_UP && field != null) {
            field.set(row, ValueKind.STRUCTURE, bytes, from, end);
        }
        return end;
    }
}
