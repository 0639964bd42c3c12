package pumphouse.engine.expression.library;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.expression.notation.WordText;

/**
 * A value found in a JSON document.
 *
 * @param json without blanks, and with numbers as they were written
 * @param text the same, but for a string its content and for JSON's null, null
 * @param size the items of an array
 */
record JsonValue(String json, @Nullable String text, int size) {
    private static final JsonFactory FACTORY = new JsonFactory();

    /** The value at the end of {@code steps}, or null if there is none. The whole document must be valid. */
    static @Nullable JsonValue find(String document, List<String> steps, boolean nullIfInvalid) {
        try (JsonParser parser = FACTORY.createParser(document)) {
            if (parser.nextToken() == null) {
                throw new JsonParseException("no value");
            }
            JsonValue found = search(parser, steps);
            if (parser.nextToken() != null) {
                throw new JsonParseException("more than one value");
            }
            return found;
        } catch (IOException error) {
            if (nullIfInvalid) {
                return null;
            }
            throw WordText.unreadable(document, "JSON");
        }
    }

    boolean isObject() {
        return json.startsWith("{");
    }

    boolean isArray() {
        return json.startsWith("[");
    }

    /** Reads all of the value at which the parser stands. */
    private static @Nullable JsonValue search(JsonParser parser, List<String> steps) throws IOException {
        if (steps.isEmpty()) {
            return copy(parser);
        } else if (parser.currentToken().isScalarValue()) {
            return null;
        }
        boolean array = parser.hasToken(JsonToken.START_ARRAY);
        JsonValue found = null;
        for (int index = 0; !parser.nextValue().isStructEnd(); index++) {
            if (steps.get(0).equals(array ? Integer.toString(index) : parser.currentName())) {
                found = search(parser, steps.subList(1, steps.size()));
            } else {
                parser.skipChildren();
            }
        }
        return found;
    }

    private static JsonValue copy(JsonParser parser) throws IOException {
        JsonToken first = parser.currentToken();
        StringWriter json = new StringWriter();
        int size = 0;
        try (JsonGenerator generator = FACTORY.createGenerator(json)) {
            int depth = 0;
            for (JsonToken token = first; ; token = parser.nextToken()) {
                size += depth == 1 && !token.isStructEnd() ? 1 : 0;
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                if (token.isNumeric()) {
                    generator.writeNumber(parser.getText());
                } else {
                    generator.copyCurrentEvent(parser);
                }
                if (depth == 0) {
                    break;
                }
            }
        }
        String written = json.toString();
        String text = first == JsonToken.VALUE_NULL ? null : first.isScalarValue() ? parser.getText() : written;
        return new JsonValue(written, text, size);
    }
}
