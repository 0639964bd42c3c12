package pumphouse.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.Decoded;
import pumphouse.formats.InputException;
import pumphouse.formats.input.FormatOptions;
import pumphouse.formats.survey.Findings;
import pumphouse.formats.survey.TypeTally;
import pumphouse.formats.value.Conventions;

/** Discovers the columns of JSON. Nested objects are flattened, and so is the first array of objects. */
public final class JsonSurvey {
    /** An object with more keys than this is a map whose keys are data, and is kept whole. */
    private static final int MOST_NESTED_KEYS = 256;

    private static final int DEEPEST = 32;

    /** All the values that were seen at one path. */
    private final class Node {
        final Map<String, Node> members = new LinkedHashMap<>();
        final TypeTally values = new TypeTally(conventions);
        boolean hasObjects;
        boolean hasScalars;

        @Nullable
        Node elements;

        void add(JsonParser parser, int depth) throws IOException {
            JsonToken token = parser.currentToken();
            if (token == JsonToken.VALUE_NULL) {
                return;
            }
            values.add(Jackson.kind(token), parser.getText());
            if (token == JsonToken.START_OBJECT && depth < DEEPEST) {
                hasObjects = true;
                for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                    parser.nextToken();
                    members.computeIfAbsent(key, unused -> new Node()).add(parser, depth + 1);
                }
            } else if (token == JsonToken.START_ARRAY && depth < DEEPEST) {
                Node each = elements == null ? new Node() : elements;
                elements = each;
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    each.add(parser, depth + 1);
                }
            } else {
                hasScalars = true;
                parser.skipChildren();
            }
        }

        boolean isObject() {
            return !hasScalars && elements == null && !members.isEmpty() && members.size() <= MOST_NESTED_KEYS;
        }
    }

    private final Conventions conventions;
    private final Findings findings;
    private final Node root;
    private boolean flattened;

    private JsonSurvey(Conventions conventions, Findings findings) {
        this.conventions = conventions;
        this.findings = findings;
        this.root = new Node();
    }

    /** Surveys a sample whose one column is the source text of each row. */
    public static void survey(Supplier<@Nullable Decoded> sample, FormatOptions options, Findings findings) {
        JsonSurvey survey = new JsonSurvey(options.conventions(), findings);
        survey.read(sample);
        survey.root.members.forEach((key, node) -> survey.report(key, "$", node));
    }

    private void read(Supplier<@Nullable Decoded> sample) {
        int rows = 0;
        long characters = 0;
        String firstProblem = null;
        try {
            for (Decoded run = sample.get(); run != null; run = sample.get()) {
                if (firstProblem == null && !run.badRecords().isEmpty()) {
                    firstProblem = run.badRecords().get(0).message();
                }
                for (int row = 0; row < run.rows().size(); row++) {
                    String text = String.valueOf(run.rows().column(0).get(row));
                    add(text);
                    characters += text.length();
                    if (++rows == Findings.SAMPLE_ROWS || characters >= Findings.SAMPLE_BYTES) {
                        return;
                    }
                }
            }
        } catch (InputException e) {
            // A sample may be cut anywhere, even inside its compression.
            if (rows == 0) {
                throw e;
            }
        }
        if (root.members.isEmpty() && firstProblem != null) {
            throw findings.failure(
                    "there is no valid record to discover columns from. The first problem: " + firstProblem);
        }
    }

    private void add(String text) {
        if (text.startsWith("{")) {
            try (JsonParser parser = Jackson.open(text)) {
                root.add(parser, 0);
            } catch (IOException e) {
                // The row was a string that merely starts like an object, and shows no column.
                root.hasScalars = true;
            }
        }
    }

    private void report(String key, String parentPath, Node node) {
        String path = parentPath + JsonPath.spell(key);
        Node each = node.elements;
        if (node.isObject()) {
            node.members.forEach((inner, member) -> report(inner, path, member));
        } else if (!flattened && each != null && each.isObject() && !node.hasScalars && !node.hasObjects) {
            flattened = true;
            each.members.forEach((inner, member) -> report(inner, path + "[*]", member));
        } else if (parentPath.equals("$")) {
            findings.column(key, path, node.values);
        } else {
            findings.nestedColumn(key, path, node.values);
        }
    }
}
