package pumphouse.sql.text;

/** Something to tell the author of an application: what, where, and what to do about it. */
public record Diagnostic(ErrorCode code, Span span, String message, String hint) {
    private static final int EXCERPT_REACH = 60;

    /** The place, the message, the line with a caret under the span, and the hint. */
    public String render() {
        String content = span.text().content();
        int lineEnd = content.indexOf('\n', span.start());
        lineEnd = lineEnd < 0 ? content.length() : lineEnd;
        int from = Math.max(span.lineStart(), span.start() - EXCERPT_REACH);
        int to = Math.min(lineEnd, span.start() + 2 * EXCERPT_REACH);
        String excerpt =
                content.substring(from, to).replaceAll("\\p{Cntrl}", " ").stripTrailing();
        int indent = content.codePointCount(from, span.start());
        int width = Math.max(1, content.codePointCount(span.start(), Math.min(span.end(), to)));
        String number = Integer.toString(span.line());
        return span + ": " + code + ": " + message
                + "\n  " + number + " | " + excerpt
                + "\n  " + " ".repeat(number.length()) + " | " + " ".repeat(indent) + "^".repeat(width)
                + "\n  hint: " + hint;
    }
}
