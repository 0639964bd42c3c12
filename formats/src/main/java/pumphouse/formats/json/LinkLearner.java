package pumphouse.formats.json;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.input.Block;
import pumphouse.formats.input.RowCollector;

/** Parses the text between two values, once, and adds it to the links that are known. */
final class LinkLearner {
    private static final int LONGEST_LINK = 4096;
    private static final int MOST_ALTERNATIVES = 32;

    /** Where keys are data there is no end to them, so everything is forgotten after this many lessons. */
    private static final int MOST_LESSONS = 8192;

    private final PathNode rootNode;
    private final RowCollector rows;
    private Place root;
    private int lessons;

    // The parse in progress.
    private final List<PathNode> claims = new ArrayList<>();
    private Place place;
    private int position;

    LinkLearner(PathNode rootNode, RowCollector rows) {
        this.rootNode = rootNode;
        this.rows = rows;
        this.root = new Place(null, rootNode, -1);
        this.place = root;
    }

    /** The place at which a record starts. */
    Place root() {
        return root;
    }

    /** The link at {@code from}, which follows the value at {@code origin}; null if the text is unusual or invalid. */
    @Nullable
    Link learn(Place origin, byte[] bytes, int from, int recordLimit) {
        if (++lessons > MOST_LESSONS) {
            lessons = 0;
            root = new Place(null, rootNode, -1);
        }
        claims.clear();
        place = origin;
        position = from;
        int limit = Math.min(recordLimit, from + LONGEST_LINK);
        Link.Kind kind = parse(bytes, limit);
        PathNode node = kind == Link.Kind.END ? null : place.node;
        List<Integer> fields = node == null ? List.of() : node.fields;
        if (kind == null || position > limit || fields.size() > 1) {
            return null;
        }
        Link link = new Link(
                kind,
                new Block(bytes, from, position, false),
                fields.isEmpty() ? null : rows.field(fields.get(0)),
                claims.stream().mapToInt(claim -> claim.id).toArray(),
                place);
        append(origin, link);
        return link;
    }

    /** Moves to the next value that no path enters, or past the end of the record. */
    private Link.@Nullable Kind parse(byte[] bytes, int limit) {
        boolean beforeValue = place.parent == null;
        while (true) {
            Place parent = place.parent;
            if (parent == null && !beforeValue) {
                return Link.Kind.END;
            }
            position = JsonTokens.skipBlanks(bytes, position, limit);
            if (position >= limit) {
                return null;
            }
            byte next = bytes[position];
            if (parent != null && !beforeValue) {
                position++;
                if (next == (place.index < 0 ? '}' : ']')) {
                    place = parent;
                    continue;
                }
                if (next != ',' || !enter(parent, place.index < 0 ? -1 : place.index + 1, bytes, limit)) {
                    return null;
                }
                beforeValue = true;
                continue;
            }
            Link.Kind kind = Link.kindOf(next);
            PathNode node = place.node;
            if (kind != Link.Kind.STRUCTURE || node == null || !(node.hasChildren() || parent == null)) {
                position += kind == Link.Kind.STRING ? 1 : 0;
                return kind;
            }
            position = JsonTokens.skipBlanks(bytes, position + 1, limit);
            beforeValue = bytes[position] != (next == '{' ? '}' : ']');
            position += beforeValue ? 0 : 1;
            if (!node.fields.isEmpty() || (beforeValue && !enter(place, next == '{' ? -1 : 0, bytes, limit))) {
                return null;
            }
        }
    }

    /** Moves to the element at {@code index} of {@code container}, or past the key of its next member. */
    private boolean enter(Place container, int index, byte[] bytes, int limit) {
        if (index >= 0) {
            place = container.element(index);
        } else {
            int quote = JsonTokens.skipBlanks(bytes, position, limit);
            position = JsonTokens.afterKey(bytes, quote, limit);
            if (position == JsonTokens.INVALID) {
                return false;
            }
            place = container.member(JsonTokens.unescape(bytes, quote + 1, JsonTokens.endOfString(bytes, quote + 1)));
        }
        if (place.node != null) {
            claims.add(place.node);
        }
        return true;
    }

    private static void append(Place origin, Link link) {
        Link last = origin.link;
        int count = 1;
        for (; last != null && last.alternative != null; count++) {
            last = last.alternative;
        }
        if (last == null || count == MOST_ALTERNATIVES) {
            origin.link = link;
        } else {
            last.alternative = link;
        }
    }
}
