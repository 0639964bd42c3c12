package pumphouse.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.input.RowCollector;
import pumphouse.formats.json.JsonPath.Step;
import pumphouse.formats.json.RowWalk.Found;
import pumphouse.formats.json.RowWalk.Value;
import pumphouse.formats.output.Visible;
import pumphouse.formats.value.FieldBuilder;
import pumphouse.formats.value.Utf8;
import pumphouse.formats.value.ValueKind;
import pumphouse.rows.RowException;

/** Turns any JSON document into its rows. */
final class JsonMapper {
    private final JsonLayout layout;
    private final RowCollector rows;

    JsonMapper(JsonLayout layout, RowCollector rows) {
        this.layout = layout;
        this.rows = rows;
    }

    /**
     * Accepts or rejects each row of a document.
     *
     * @param followRowPath false if the document is itself an element of the array at the row path
     * @throws RowException if it is not JSON. Nothing has then been added.
     */
    void map(byte[] bytes, int from, int to, int line, boolean followRowPath) {
        String text = Utf8.decode(bytes, from, to);
        List<@Nullable Found> found = new ArrayList<>();
        boolean reached;
        try (JsonParser parser = Jackson.open(text)) {
            boolean wrapped = followRowPath && !layout.rowPath().isEmpty();
            reached = parser.hasCurrentToken() && (!wrapped || seekRows(parser));
            if (reached) {
                readRows(parser, new RowWalk(layout, text, parser), wrapped, found);
            }
            while (!parser.getParsingContext().inRoot()) {
                parser.nextToken();
            }
            if (parser.nextToken() != null) {
                throw new RowException(RowException.Kind.PARSE, "invalid JSON: more follows the value");
            }
        } catch (IOException e) {
            throw new RowException(RowException.Kind.PARSE, "invalid JSON: " + describe(e));
        }
        if (!reached) {
            rows.reject(
                    new RowException(RowException.Kind.PARSE, "the record has nothing at row_path"), from, to, line);
        }
        for (Found row : found) {
            if (row == null) {
                rows.reject(new RowException(RowException.Kind.PARSE, "the row is not a JSON object"), from, to, line);
            } else {
                for (Found element : row.elements.isEmpty() ? List.of(row) : row.elements) {
                    add(row, element, from, to, line);
                }
            }
        }
    }

    /** The position after the opening bracket of the array at the row path, in the start of a document; or -1. */
    int findRowArray(byte[] bytes, int from, int to) {
        String start = new String(bytes, from, to - from, StandardCharsets.UTF_8);
        try (JsonParser parser = Jackson.open(start)) {
            if (!seekRows(parser) || !parser.isExpectedStartArrayToken()) {
                return -1;
            }
            byte[] before = start.substring(0, Jackson.tokenOffset(parser) + 1).getBytes(StandardCharsets.UTF_8);
            int end = from + before.length;
            return end <= to && Arrays.equals(before, 0, before.length, bytes, from, end) ? end : -1;
        } catch (IOException e) {
            return -1;
        }
    }

    /** Moves to the first value that the row path leads to. */
    private boolean seekRows(JsonParser parser) throws IOException {
        for (Step step : layout.rowPath()) {
            if (!seek(parser, step)) {
                return false;
            }
        }
        return true;
    }

    private boolean seek(JsonParser parser, Step step) throws IOException {
        if (step instanceof JsonPath.Member member && parser.isExpectedStartObjectToken()) {
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                parser.nextToken();
                if (layout.exactNames() ? key.equals(member.name()) : key.equalsIgnoreCase(member.name())) {
                    return true;
                }
                parser.skipChildren();
            }
        } else if (step instanceof JsonPath.Element element && parser.isExpectedStartArrayToken()) {
            for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
                if (index == element.index()) {
                    return true;
                }
                parser.skipChildren();
            }
        }
        return false;
    }

    /** Adds the value at the parser, or each of its elements. Null stands for a value that cannot be a row. */
    private void readRows(JsonParser parser, RowWalk walk, boolean atRowPath, List<@Nullable Found> found)
            throws IOException {
        PathNode root = layout.root();
        if (parser.isExpectedStartArrayToken() && (atRowPath || root.elements.isEmpty())) {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                readRows(parser, walk, false, found);
            }
        } else if (parser.currentToken().isStructStart() || !root.fields.isEmpty()) {
            Found row = new Found(layout.fieldCount());
            walk.read(root, row);
            found.add(row);
        } else {
            found.add(null);
        }
    }

    private void add(Found row, Found element, int from, int to, int line) {
        try {
            for (int index = 0; index < row.values.length; index++) {
                Value value = row.values[index] == null ? element.values[index] : row.values[index];
                FieldBuilder field = rows.field(index);
                if (value == null || field == null) {
                    continue;
                }
                ValueKind kind = value.kind();
                if (kind == null) {
                    throw field.failure(RowException.Kind.COERCION, "several keys fit its name when case is ignored");
                }
                field.set(rows.row(), kind, value.text());
            }
            rows.accept(from, to, line);
        } catch (RowException e) {
            rows.reject(e, from, to, line);
        }
    }

    /** Jackson's first clause. The rest is advice for programmers. */
    private static String describe(IOException failure) {
        String message =
                failure instanceof JsonProcessingException json ? json.getOriginalMessage() : failure.toString();
        return Visible.of(
                message.replaceAll("(?s)(?:: enable | \\(not recognized| \\(for |: was expecting \\(JSON).*", "")
                        .replaceAll(" \\(code \\d+[^)]*\\)", ""));
    }
}
