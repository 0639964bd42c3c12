package pumphouse.sql.expression.notation;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.RowException;

/** Translates the patterns of SIMILAR into Java's. */
public final class SimilarPattern {
    private static final Pattern REPEAT = Pattern.compile("\\d{1,9}(,\\d{0,9})?");
    private static final Map<String, String> CLASSES = Map.of(
            ":ALPHA:", "\\p{Alpha}",
            ":UPPER:", "\\p{Upper}",
            ":LOWER:", "\\p{Lower}",
            ":DIGIT:", "\\d",
            ":ALNUM:", "\\p{Alnum}",
            ":SPACE:", "\\x20",
            ":WHITESPACE:", "\\s");

    private final PatternCursor cursor;
    private final int escape;
    private final boolean marked;
    private final StringBuilder regex = new StringBuilder("(?s)(?:");
    private int markers;

    private SimilarPattern(String pattern, @Nullable String escape, boolean marked) {
        cursor = new PatternCursor("SIMILAR pattern", pattern);
        this.escape = LikePattern.escapeCharacter(escape);
        this.marked = marked;
    }

    /** For SIMILAR TO. */
    public static String toJava(String pattern, @Nullable String escape) {
        return new SimilarPattern(pattern, escape, false).translate();
    }

    /** For SUBSTRING: the part between the two markers is group 1, and the part before them is as short as can be. */
    public static String toJavaWithGroup(String pattern, @Nullable String escape) {
        return new SimilarPattern(pattern, escape, true).translate();
    }

    private String translate() {
        boolean repeated = false;
        int depth = 0;
        while (cursor.hasNext() && depth >= 0) {
            int character = cursor.next();
            boolean repeat = character != escape && "*+?{".indexOf(character) >= 0;
            if (repeat && repeated) {
                throw cursor.invalid("one repeat follows another");
            }
            repeated = repeat;
            if (character == escape) {
                escaped(cursor.next());
            } else {
                depth += character == '(' ? 1 : character == ')' ? -1 : 0;
                plain(character);
                regex.append(marked && markers == 0 && (repeat || character == '%') ? "?" : "");
            }
        }
        if (depth != 0) {
            throw cursor.invalid("its round brackets do not pair");
        } else if (marked && markers != 2) {
            throw cursor.invalid("it needs two markers, each the escape followed by \"");
        }
        try {
            return Regexes.compile(regex.append(')').toString()).pattern();
        } catch (RowException error) {
            throw cursor.invalid("a repeat, a range or a class in it is malformed");
        }
    }

    private void escaped(int character) {
        if (marked && character == '"') {
            regex.append(++markers == 1 ? ")(" : ")(?:");
        } else {
            regex.append(Regexes.literal(character));
        }
    }

    private void plain(int character) {
        switch (character) {
            case '%' -> regex.append(".*");
            case '_' -> regex.append('.');
            case '(' -> regex.append("(?:");
            case ')', '|', '*', '+', '?' -> regex.appendCodePoint(character);
            case '[' -> characterClass();
            case '{' -> {
                String bounds = cursor.until('}');
                if (!REPEAT.matcher(bounds).matches()) {
                    throw cursor.invalid("a repeat is written {n} or {n,m}");
                }
                regex.append('{').append(bounds).append('}');
            }
            default -> regex.append(Regexes.literal(character));
        }
    }

    private void characterClass() {
        regex.append(cursor.skip('^') ? "[[^" : "[[");
        for (int character = cursor.next(); character != ']'; character = cursor.next()) {
            if (character == escape) {
                regex.append(Regexes.literal(cursor.next()));
            } else if (character == '(' || character == ')') {
                throw cursor.invalid("a round bracket in a class needs the escape");
            } else if (character == '[') {
                String named = CLASSES.get(cursor.until(']').toUpperCase(Locale.ROOT));
                if (named == null) {
                    throw cursor.invalid("[ in a class must start a name such as [:DIGIT:]");
                }
                regex.append(named);
            } else {
                regex.append(character == '^' ? "]&&[^" : character == '-' ? "-" : Regexes.literal(character));
            }
        }
        regex.append("]]");
    }
}
