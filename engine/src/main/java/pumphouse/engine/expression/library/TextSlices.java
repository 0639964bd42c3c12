package pumphouse.engine.expression.library;

import org.jspecify.annotations.Nullable;
import pumphouse.sql.expression.notation.Excerpt;

/** Functions that take a part of text. Positions count code points from 1, and are clipped to the text. */
public final class TextSlices {
    private TextSlices() {}

    public static String substring(String text, long from) {
        return text.substring(advance(text, 0, skipped(from)));
    }

    public static String substring(String text, long from, long length) {
        int start = advance(text, 0, skipped(from));
        return text.substring(start, advance(text, start, taken(from, length)));
    }

    public static @Nullable String substringOrNull(String text, long from) {
        return from > TextFunctions.charLength(text) ? null : substring(text, from);
    }

    public static @Nullable String substringOrNull(String text, long from, long length) {
        String part = substring(text, from, length);
        return from > TextFunctions.charLength(text) ? null : part;
    }

    public static String overlay(String text, String replacement, long from, long length) {
        int start = advance(text, 0, skipped(from));
        String after = text.substring(advance(text, start, taken(from, length)));
        return Limits.checked(text.substring(0, start) + replacement + after);
    }

    /** A negative count leaves out that many from the other end, as it does for {@link #right}. */
    public static String left(String text, long count) {
        return text.substring(0, advance(text, 0, count < 0 ? TextFunctions.charLength(text) + count : count));
    }

    public static String right(String text, long count) {
        long skipped = count < 0 ? -Math.max(count, -Long.MAX_VALUE) : TextFunctions.charLength(text) - count;
        return text.substring(advance(text, 0, skipped));
    }

    public static String splitPart(String text, String delimiter, long number) {
        Limits.atLeast(1, number, "The number of a part");
        if (delimiter.isEmpty()) {
            return number == 1 ? text : "";
        }
        int start = 0;
        for (long part = 1; part < number; part++) {
            int at = indexOf(text, delimiter, start);
            if (at < 0) {
                return "";
            }
            start = at + delimiter.length();
        }
        int end = indexOf(text, delimiter, start);
        return text.substring(start, end < 0 ? text.length() : end);
    }

    public static String trim(String text, String character, boolean leading, boolean trailing) {
        if (TextFunctions.charLength(character) != 1) {
            throw Limits.invalid("TRIM takes one character, not " + Excerpt.of(character));
        }
        return strip(text, character, leading, trailing);
    }

    public static String ltrim(String text) {
        return ltrim(text, " ");
    }

    public static String ltrim(String text, String characters) {
        return strip(text, characters, true, false);
    }

    public static String rtrim(String text) {
        return rtrim(text, " ");
    }

    public static String rtrim(String text, String characters) {
        return strip(text, characters, false, true);
    }

    public static String btrim(String text) {
        return btrim(text, " ");
    }

    public static String btrim(String text, String characters) {
        return strip(text, characters, true, true);
    }

    /** Only the fields that a query reads are ever cut out of the line. */
    public static @Nullable String logField(LogFields line, long number) {
        return line.field((int) number - 1);
    }

    /** How many positions lie before {@code from}. */
    static long skipped(long from) {
        return Math.max(from, 1) - 1;
    }

    /** How many of {@code length} positions remain once those before the first are used up. */
    static long taken(long from, long length) {
        Limits.atLeast(0, length, "A length");
        return from >= 1 ? length : Math.max(length + from, 1) - 1;
    }

    /** The index that is {@code count} code points after {@code start}, or the end. */
    static int advance(String text, int start, long count) {
        int index = start;
        for (long passed = 0; passed < count && index < text.length(); passed++) {
            index += Character.charCount(text.codePointAt(index));
        }
        return index;
    }

    /** The search for one char is much the quicker. */
    private static int indexOf(String text, String sought, int from) {
        return sought.length() == 1 ? text.indexOf(sought.charAt(0), from) : text.indexOf(sought, from);
    }

    private static String strip(String text, String characters, boolean leading, boolean trailing) {
        int start = 0;
        int end = text.length();
        while (leading && start < end && characters.indexOf(text.codePointAt(start)) >= 0) {
            start += Character.charCount(text.codePointAt(start));
        }
        while (trailing && start < end && characters.indexOf(text.codePointBefore(end)) >= 0) {
            end -= Character.charCount(text.codePointBefore(end));
        }
        return text.substring(start, end);
    }
}
