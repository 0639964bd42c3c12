package pumphouse.sql.expression.notation;

import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import pumphouse.rows.RowException;

/** Reads and writes Java's regular expressions. */
public final class Regexes {
    private static final int MAX_LENGTH = 20_000;

    private Regexes() {}

    public static Pattern compile(String regex) {
        if (regex.length() > MAX_LENGTH) {
            throw Excerpt.invalid("regular expression", regex, "it is longer than " + MAX_LENGTH + " characters");
        }
        try {
            return Pattern.compile(regex);
        } catch (PatternSyntaxException error) {
            String reason = error.getDescription().replaceAll("\\p{Cc}", " ");
            throw Excerpt.invalid("regular expression", regex, reason + " near position " + (error.getIndex() + 1));
        }
    }

    /** How many steps a pattern may take over {@code text}. Steps, unlike seconds, are the same on every run. */
    public static long stepLimit(String text) {
        return 10_000_000 + 100L * text.length();
    }

    public static RowException tooManySteps(String text) {
        return new RowException(
                RowException.Kind.LIMIT,
                "A pattern took more than " + stepLimit(text) + " steps on " + Excerpt.of(text)
                        + "; make its repeats less ambiguous");
    }

    /** What matches just this character, inside a class or outside. */
    static String literal(int character) {
        return character < 128 && Character.isLetterOrDigit(character)
                ? Character.toString(character)
                : "\\x{" + Integer.toHexString(character) + "}";
    }
}
