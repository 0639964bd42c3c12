package pumphouse.sql.text;

/** A run of characters in a text: from {@code start} up to, but without, {@code end}, as {@code String} indexes. */
public record Span(SqlText text, int start, int end) {
    /** The line of the first character, from 1. */
    public int line() {
        return 1
                + (int) text.content()
                        .chars()
                        .limit(start)
                        .filter(c -> c == '\n')
                        .count();
    }

    /** The column of the first character, from 1. */
    public int column() {
        return 1 + text.content().codePointCount(lineStart(), start);
    }

    int lineStart() {
        return text.content().lastIndexOf('\n', start - 1) + 1;
    }

    /** The place as compilers print it: {@code file:line:column}. */
    @Override
    public String toString() {
        return text.name() + ":" + line() + ":" + column();
    }
}
