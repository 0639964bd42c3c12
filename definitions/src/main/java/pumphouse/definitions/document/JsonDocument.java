package pumphouse.definitions.document;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlText;

/** Builds the tree of a JSON document. Line breaks inside strings are allowed, since people paste SQL into them. */
final class JsonDocument {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .build();

    private final SqlText text;
    private final JsonParser parser;

    private JsonDocument(SqlText text, JsonParser parser) {
        this.text = text;
        this.parser = parser;
    }

    static Node parse(SqlText text) {
        try (JsonParser parser = FACTORY.createParser(text.content().toCharArray())) {
            return new JsonDocument(text, parser).document();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Node document() throws IOException {
        try {
            parser.nextToken();
            Node root = value(1);
            if (parser.nextToken() != null) {
                throw Faults.invalid(
                        token(), "There is more text after the definition", "Keep one definition in a file.");
            }
            return root;
        } catch (JsonProcessingException e) {
            JsonLocation location = e.getLocation() == null ? parser.currentLocation() : e.getLocation();
            // Jackson's own account of the place would only repeat ours.
            String cause = e.getOriginalMessage().replaceFirst("(?s) \\([^(]*\\[Source:.*", "");
            throw Faults.invalid(
                    Documents.span(text, location.getCharOffset(), location.getCharOffset() + 1),
                    "This is not valid JSON: " + cause,
                    "Look for a missing comma, quote or bracket here or just before.");
        }
    }

    private Node value(int depth) throws IOException {
        String spelling = parser.getText();
        Span span = token();
        Documents.checkDepth(depth, span);
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                Map<String, Node> entries = new LinkedHashMap<>();
                while (parser.nextToken() != JsonToken.END_OBJECT) {
                    String key = parser.currentName();
                    parser.nextToken();
                    entries.put(key, value(depth + 1));
                }
                yield new Node.Mapping(span, entries);
            }
            case START_ARRAY -> {
                List<Node> items = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    items.add(value(depth + 1));
                }
                yield new Node.Sequence(span, items);
            }
            case VALUE_NULL -> new Node.Absent(span);
            default -> new Node.Scalar(span, spelling);
        };
    }

    private Span token() {
        return Documents.span(
                text,
                parser.currentTokenLocation().getCharOffset(),
                parser.currentLocation().getCharOffset());
    }
}
