package pumphouse.definitions.document;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.text.Span;

/** A value in a document. Numbers and booleans are scalars that keep their spelling. */
public sealed interface Node {
    Span span();

    /**
     * Text.
     *
     * @param margin null unless the lines of {@code text} are, one for one, lines of the span's file
     */
    record Scalar(Span span, String text, @Nullable Margin margin) implements Node {
        public Scalar(Span span, String text) {
            this(span, text, null);
        }
    }

    /** How many lines of its file lie above a text, and how many columns to its left. */
    record Margin(int lines, int columns) {}

    record Sequence(Span span, List<Node> items) implements Node {}

    /** Entries in the order written. Of two with one key the later counts, as it does in CloudFormation. */
    record Mapping(Span span, Map<String, Node> entries) implements Node {}

    /** A null, or {@code AWS::NoValue}: the same as leaving the value out. */
    record Absent(Span span) implements Node {}
}
