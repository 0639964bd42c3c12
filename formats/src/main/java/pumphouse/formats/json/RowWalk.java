package pumphouse.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.value.ValueKind;

/** Follows the paths of a layout through one document, and notes the values that they lead to. */
final class RowWalk {
    /** Stands for a value whose name fits several keys, and none of them exactly. */
    static final Value AMBIGUOUS = new Value(null, "");

    record Value(@Nullable ValueKind kind, String text) {}

    /** The values of a row, by field, and those of each element of its flattened array. */
    static final class Found {
        final @Nullable Value[] values;
        final List<Found> elements = new ArrayList<>(0);

        Found(int fieldCount) {
            values = new Value[fieldCount];
        }
    }

    private final JsonLayout layout;
    private final String text;
    private final JsonParser parser;

    RowWalk(JsonLayout layout, String text, JsonParser parser) {
        this.layout = layout;
        this.text = text;
        this.parser = parser;
    }

    /** Reads the value that starts at the parser's token, as the place {@code node}. */
    void read(PathNode node, Found found) throws IOException {
        JsonToken token = parser.currentToken();
        Value value = null;
        if (token.isStructStart()) {
            int start = node.fields.isEmpty() ? 0 : Jackson.tokenOffset(parser);
            if (!node.hasChildren()) {
                parser.skipChildren();
            } else if (token == JsonToken.START_OBJECT) {
                readMembers(node, found);
            } else {
                readElements(node, found);
            }
            value = node.fields.isEmpty() ? null : new Value(ValueKind.STRUCTURE, textFrom(start));
        } else if (token != JsonToken.VALUE_NULL) {
            value = new Value(Jackson.kind(token), parser.getText());
        }
        for (int field : node.fields) {
            found.values[field] = value;
        }
    }

    /** Of keys that repeat, the last counts. An exact name wins over one in another case. */
    private void readMembers(PathNode node, Found found) throws IOException {
        @Nullable String[] takenBy = new String[layout.nodeCount()];
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            parser.nextToken();
            PathNode member = node.member(key);
            String earlier = member == null ? null : takenBy[member.id];
            if (member == null) {
                parser.skipChildren();
            } else if (earlier == null || earlier.equals(key) || key.equals(member.name)) {
                if (earlier != null) {
                    reset(member, found, null);
                }
                takenBy[member.id] = key;
                read(member, found);
            } else {
                if (!earlier.equals(member.name)) {
                    takenBy[member.id] = "";
                    reset(member, found, AMBIGUOUS);
                }
                parser.skipChildren();
            }
        }
    }

    private void readElements(PathNode node, Found found) throws IOException {
        for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
            PathNode picked = node.elements.get(index);
            if (node.each != null) {
                boolean structure = parser.currentToken().isStructStart();
                int start = picked == null ? 0 : Jackson.tokenOffset(parser);
                Found element = new Found(layout.fieldCount());
                read(node.each, element);
                found.elements.add(element);
                if (picked != null && structure) {
                    readAgain(textFrom(start), picked, found);
                    continue;
                }
            }
            if (picked != null) {
                read(picked, found);
            } else {
                parser.skipChildren();
            }
        }
    }

    private void readAgain(String source, PathNode node, Found found) throws IOException {
        try (JsonParser again = Jackson.open(source)) {
            new RowWalk(layout, source, again).read(node, found);
        }
    }

    /** The source text from {@code start} through the closing bracket at the parser. */
    private String textFrom(int start) {
        return text.substring(start, Jackson.tokenOffset(parser) + 1);
    }

    private static void reset(PathNode node, Found found, @Nullable Value value) {
        node.fieldsWithin.forEach(field -> found.values[field] = value);
        if (node.flattens) {
            found.elements.clear();
        }
    }
}
