package pumphouse.sql.expression.notation;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The pattern of a LIKE. Matching takes no stack, and goes back only to the last {@code %}. */
public final class LikePattern {
    private static final int ANY_ONE = -1;
    private static final int ANY_RUN = -2;

    /** Code points and wildcards. */
    private final int[] elements;

    /** The escape is one character, or null for none. */
    public LikePattern(String pattern, @Nullable String escape) {
        int escapeCharacter = escapeCharacter(escape);
        int[] written = pattern.codePoints().toArray();
        int count = 0;
        for (int index = 0; index < written.length; index++) {
            int character = written[index];
            if (character != escapeCharacter) {
                written[count++] = character == '_' ? ANY_ONE : character == '%' ? ANY_RUN : character;
            } else if (++index < written.length
                    && (written[index] == '_' || written[index] == '%' || written[index] == character)) {
                written[count++] = written[index];
            } else {
                throw Excerpt.invalid("LIKE pattern", pattern, "the escape must be followed by _, % or itself");
            }
        }
        elements = Arrays.copyOf(written, count);
    }

    /** The code point of an ESCAPE clause, or -1 without one. */
    static int escapeCharacter(@Nullable String escape) {
        if (escape != null && escape.codePointCount(0, escape.length()) != 1) {
            throw Excerpt.invalid("escape", escape, "it must be one character");
        }
        return escape == null ? -1 : escape.codePointAt(0);
    }

    public boolean matches(String text) {
        long steps = Regexes.stepLimit(text);
        int element = 0;
        int afterRun = -1;
        int runEnd = 0;
        for (int position = 0; position < text.length(); ) {
            if (--steps < 0) {
                throw Regexes.tooManySteps(text);
            }
            int character = text.codePointAt(position);
            if (element < elements.length && elements[element] == ANY_RUN) {
                afterRun = ++element;
                runEnd = position;
                if (element == elements.length) {
                    return true;
                }
            } else if (element < elements.length && (elements[element] == character || elements[element] == ANY_ONE)) {
                element++;
                position += Character.charCount(character);
            } else if (afterRun < 0) {
                return false;
            } else {
                element = afterRun;
                runEnd += Character.charCount(text.codePointAt(runEnd));
                position = runEnd;
            }
        }
        while (element < elements.length && elements[element] == ANY_RUN) {
            element++;
        }
        return element == elements.length;
    }
}
