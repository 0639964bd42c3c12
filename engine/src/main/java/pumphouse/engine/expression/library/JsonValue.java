package pumphouse.engine.expression.library;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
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
    private static final JsonFactory WITH_UNIQUE_KEYS = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    /** The value at the end of {@code steps}, or null if there is none. The whole document must be valid. */
    static @Nullable JsonValue find(String document, List<String> steps, boolean nullIfInvalid) {
        return find(FACTORY, document, steps, nullIfInvalid);
    }

    /** The whole document, or null if it is invalid or one of its objects repeats a key. */
    static @Nullable JsonValue withUniqueKeys(String document) {
        return find(WITH_UNIQUE_KEYS, document, List.of(), true);
    }

    private static @Nullable JsonValue find(
            JsonFactory factory, String document, List<String> steps, boolean nullIfInvalid) {
        try (JsonParser parser = factory.createParser(document)) {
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

    /** Whether some key or string in it is longer than {@code bytes} in UTF-8. */
    boolean hasStringOver(int bytes) {
        if (RedshiftFunctions.fits(json, bytes)) {
            return false;
        }
        try (JsonParser parser = FACTORY.createParser(json)) {
            while (parser.nextToken() != null) {
                if (!RedshiftFunctions.fits(parser.getText(), bytes)) {
                    return true;
                }
            }
            return false;
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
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
