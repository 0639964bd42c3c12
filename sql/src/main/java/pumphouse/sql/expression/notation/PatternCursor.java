package pumphouse.sql.expression.notation;

import pumphouse.rows.RowException;

/** Reads a pattern from left to right, and words what is wrong with it. */
final class PatternCursor {
    private final String kind;
    private final String pattern;
    private int position;

    PatternCursor(String kind, String pattern) {
        this.kind = kind;
        this.pattern = pattern;
    }

    boolean hasNext() {
        return position < pattern.length();
    }

    int next() {
        if (!hasNext()) {
            throw invalid("it ends too early");
        }
        int character = pattern.codePointAt(position);
        position += Character.charCount(character);
        return character;
    }

    /** Passes {@code character} if it is next. */
    boolean skip(char character) {
        boolean found = hasNext() && pattern.charAt(position) == character;
        position += found ? 1 : 0;
        return found;
    }

    /** The text up to {@code closing}, which is passed too. */
    String until(char closing) {
        int end = pattern.indexOf(closing, position);
        if (end < 0) {
            throw invalid("a closing " + closing + " is missing");
        }
        String inside = pattern.substring(position, end);
        position = end + 1;
        return inside;
    }

    RowException invalid(String reason) {
        return Excerpt.invalid(kind, pattern, reason);
    }
}
