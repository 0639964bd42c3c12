package pumphouse.definitions.template;

import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pumphouse.definitions.document.Faults;
import pumphouse.definitions.document.Node;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;

/** Fills the placeholders of a text, keeping track of whether its lines are still those of its file. */
final class Interpolation {
    private Interpolation() {}

    /**
     * Replaces each match of {@code placeholder} by the value of its first group. A text that is one placeholder and
     * nothing else becomes that value itself, which then need not be text.
     */
    static Node fill(Node.Scalar text, Pattern placeholder, Budget budget, Function<Located, Node> values) {
        Matcher match = placeholder.matcher(text.text());
        StringBuilder filled = new StringBuilder();
        boolean linesKept = true;
        int copied = 0;
        int searchFrom = text.span().start();
        while (match.find()) {
            Span span = locate(match.group(), text.span(), searchFrom, budget);
            searchFrom = span.end();
            Node value = values.apply(new Located(match.group(1), span));
            if (match.start() == 0 && match.end() == text.text().length()) {
                return value;
            }
            if (!(value instanceof Node.Scalar piece)) {
                throw Faults.invalid(
                        span, match.group() + " is not text", "Only text and numbers can stand inside a string.");
            }
            budget.spend(span, piece.text().length());
            linesKept &= !piece.text().contains("\n") && !match.group().contains("\n");
            filled.append(text.text(), copied, match.start()).append(piece.text());
            copied = match.end();
        }
        if (copied == 0) {
            return text;
        }
        filled.append(text.text(), copied, text.text().length());
        return new Node.Scalar(text.span(), filled.toString(), linesKept ? text.margin() : null);
    }

    /** Where the placeholder is written, or else the whole text: an escape or an earlier replacement can hide it. */
    private static Span locate(String placeholder, Span whole, int from, Budget budget) {
        String source = whole.text().content();
        for (int start = from; start + placeholder.length() <= whole.end(); start++) {
            if (source.startsWith(placeholder, start)) {
                return new Span(whole.text(), start, start + placeholder.length());
            }
        }
        budget.spend(whole, whole.end() - from);
        return whole;
    }
}
