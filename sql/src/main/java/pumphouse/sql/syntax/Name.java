package pumphouse.sql.syntax;

import pumphouse.sql.text.Span;

/**
 * An identifier.
 *
 * @param value what it means: in upper case unless it was quoted
 * @param spelling as it was typed, without quotes
 */
public record Name(String value, String spelling, Span span) {
    public boolean is(String other) {
        return value.equals(other);
    }

    public boolean isQuoted() {
        return span.text().content().startsWith("\"", span.start());
    }

    /** The user's own words, quotes included. */
    @Override
    public String toString() {
        return Wording.excerpt(span);
    }
}
