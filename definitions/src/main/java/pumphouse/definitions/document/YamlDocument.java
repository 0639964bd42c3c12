package pumphouse.definitions.document;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlText;

/**
 * Builds the tree of a YAML document from the parser's events. A short tag such as {@code !Sub} becomes its long form.
 *
 * <p>An alias shares its anchor's node and an anchor counts only once its node is complete, so aliases can neither
 * multiply the tree nor make a cycle in it.
 */
final class YamlDocument {
    private static final int MOST_MERGED_ENTRIES = 100_000;
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
    private static final Pattern LITERAL_HEADER = Pattern.compile("\\|[-+\\d]*+[ \\t]*+(?:#.*+)?\\R");

    private final SqlText text;
    private final Parser parser;
    private final Map<String, Node> anchors = new HashMap<>();

    /** The {@code String} index of each code point, which is what the parser counts. */
    private final int[] offsets;

    private int mergedEntries;

    private YamlDocument(SqlText text) {
        this.text = text;
        String content = text.content();
        offsets = new int[content.codePointCount(0, content.length()) + 1];
        for (int index = 0, offset = 0; offset < content.length(); ) {
            int character = content.codePointAt(offset);
            if (!StreamReader.isPrintable(character)) {
                throw Faults.invalid(
                        new Span(text, offset, offset + 1),
                        String.format(Locale.ROOT, "YAML does not allow the character U+%04X", character),
                        "Remove it, or write it as an escape inside double quotes.");
            }
            offset += Character.charCount(character);
            offsets[++index] = offset;
        }
        parser = new ParserImpl(new StreamReader(content), new LoaderOptions());
    }

    static Node parse(SqlText text) {
        return new YamlDocument(text).document();
    }

    private Node document() {
        try {
            Node root = new Node.Absent(new Span(text, 0, 0));
            parser.getEvent();
            while (!parser.checkEvent(Event.ID.StreamEnd)) {
                parser.getEvent();
                Node next = value(1);
                parser.getEvent();
                if (root instanceof Node.Absent) {
                    root = next;
                } else if (!(next instanceof Node.Absent)) {
                    throw Faults.invalid(
                            next.span(), "A second YAML document starts here", "Keep one definition in a file.");
                }
            }
            return root;
        } catch (MarkedYAMLException e) {
            int start = offset(e.getProblemMark().getIndex());
            throw Faults.invalid(
                    Documents.span(text, start, start + 1L),
                    "This is not valid YAML: " + e.getProblem(),
                    "Check the indentation and the quotes, here and just above.");
        }
    }

    private Node value(int depth) {
        NodeEvent event = (NodeEvent) parser.getEvent();
        Span span = Documents.span(
                text,
                offset(event.getStartMark().getIndex()),
                offset(event.getEndMark().getIndex()));
        Documents.checkDepth(depth, span);
        if (event instanceof AliasEvent) {
            return aliased(event.getAnchor(), span);
        }
        Node node = event instanceof ScalarEvent scalar
                ? tagged(scalar.getTag(), scalar(scalar, span))
                : tagged(
                        ((CollectionStartEvent) event).getTag(),
                        event.is(Event.ID.SequenceStart) ? sequence(span, depth) : mapping(span, depth));
        if (event.getAnchor() != null) {
            anchors.put(event.getAnchor(), node);
        }
        return node;
    }

    private Node aliased(String anchor, Span span) {
        Node node = anchors.get(anchor);
        if (node == null) {
            throw Faults.invalid(
                    span,
                    "No value above is marked &" + anchor,
                    "An alias must follow the whole of its anchor's value. Quote text that starts with *.");
        }
        return node;
    }

    private static Node tagged(@Nullable String tag, Node node) {
        if (tag == null || !tag.startsWith("!") || tag.equals("!")) {
            return node;
        }
        String name = tag.substring(1);
        String key = name.equals("Ref") || name.equals("Condition") ? name : "Fn::" + name;
        return new Node.Mapping(node.span(), Map.of(key, node));
    }

    private Node scalar(ScalarEvent event, Span span) {
        String value = event.getValue();
        if (event.isPlain() && event.getTag() == null && NULLS.contains(value)) {
            return new Node.Absent(span);
        }
        return new Node.Scalar(span, value, event.getScalarStyle() == ScalarStyle.LITERAL ? margin(event, span) : null);
    }

    private Node.@Nullable Margin margin(ScalarEvent block, Span span) {
        String source = text.content().substring(span.start(), span.end());
        Matcher header = LITERAL_HEADER.matcher(source);
        if (!header.find()) {
            return null;
        }
        int headerLines = (int) source.substring(0, header.end()).lines().count();
        int columns = indentation(source.substring(header.end())) - indentation(block.getValue());
        return new Node.Margin(block.getStartMark().getLine() + headerLines, Math.max(0, columns));
    }

    private static int indentation(String lines) {
        String first = lines.lines().filter(line -> !line.isBlank()).findFirst().orElse("");
        return first.length() - first.stripLeading().length();
    }

    private Node sequence(Span span, int depth) {
        List<Node> items = new ArrayList<>();
        while (!parser.checkEvent(Event.ID.SequenceEnd)) {
            items.add(value(depth + 1));
        }
        parser.getEvent();
        return new Node.Sequence(span, items);
    }

    private Node mapping(Span span, int depth) {
        Map<String, Node> entries = new LinkedHashMap<>();
        while (!parser.checkEvent(Event.ID.MappingEnd)) {
            Node key = value(depth + 1);
            Node value = value(depth + 1);
            // A key that is not text names nothing that an application could ask for.
            if (key instanceof Node.Scalar name) {
                if (name.text().equals("<<")) {
                    merge(value, name.span(), entries);
                } else {
                    entries.put(name.text(), value);
                }
            }
        }
        parser.getEvent();
        return new Node.Mapping(span, entries);
    }

    private void merge(Node value, Span span, Map<String, Node> entries) {
        for (Node source : value instanceof Node.Sequence several ? several.items() : List.of(value)) {
            if (!(source instanceof Node.Mapping mapping)) {
                throw Faults.invalid(span, "<< merges only mappings", "Give it the alias of a mapping.");
            }
            mergedEntries += 1 + mapping.entries().size();
            if (mergedEntries > MOST_MERGED_ENTRIES) {
                throw Faults.of(
                        ErrorCode.LIMIT_EXCEEDED,
                        span,
                        "<< copies more than " + MOST_MERGED_ENTRIES + " entries in this file",
                        "Merge fewer or smaller mappings.");
            }
            mapping.entries().forEach(entries::putIfAbsent);
        }
    }

    private int offset(int codePoint) {
        return offsets[Math.min(codePoint, offsets.length - 1)];
    }
}
