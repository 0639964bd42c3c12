package pumphouse.sql.expression.notation;

import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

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

    /** What matches just this character, inside a class or outside. */
    static String literal(int character) {
        return character < 128 && Character.isLetterOrDigit(character)
                ? Character.toString(character)
                : "\\x{" + Integer.toHexString(character) + "}";
    }
}
