package pumphouse.engine.expression.library;

import java.util.Locale;

/** Functions that measure, join and change text. A character is a code point. */
public final class TextFunctions {
    private TextFunctions() {}

    public static long charLength(String text) {
        return text.codePointCount(0, text.length());
    }

    public static String concatenate(String left, String right) {
        Limits.checkLength((long) left.length() + right.length());
        return left.concat(right);
    }

    public static String upper(String text) {
        return Limits.checked(text.toUpperCase(Locale.ROOT));
    }

    public static String lower(String text) {
        return Limits.checked(text.toLowerCase(Locale.ROOT));
    }

    public static String initcap(String text) {
        StringBuilder result = new StringBuilder(text.length());
        boolean startsWord = true;
        for (int index = 0; index < text.length(); ) {
            int character = text.codePointAt(index);
            result.appendCodePoint(startsWord ? Character.toTitleCase(character) : Character.toLowerCase(character));
            startsWord = Character.isWhitespace(character);
            index += Character.charCount(character);
        }
        return result.toString();
    }

    public static String reverse(String text) {
        return new StringBuilder(text).reverse().toString();
    }

    public static String repeat(String text, long count) {
        int times = (int) Math.max(0, Math.min(count, Integer.MAX_VALUE));
        Limits.checkLength((long) text.length() * times);
        return text.repeat(times);
    }

    public static String replace(String text, String sought, String replacement) {
        if (sought.isEmpty()) {
            return text;
        }
        long length = text.length();
        if (replacement.length() > sought.length()) {
            for (int at = text.indexOf(sought); at >= 0; at = text.indexOf(sought, at + sought.length())) {
                length += replacement.length() - sought.length();
            }
        }
        Limits.checkLength(length);
        return text.replace(sought, replacement);
    }

    public static String lpad(String text, long length) {
        return lpad(text, length, " ");
    }

    public static String lpad(String text, long length, String filler) {
        return concatenate(padding(text, length, filler), TextSlices.left(text, Math.max(0, length)));
    }

    public static String rpad(String text, long length) {
        return rpad(text, length, " ");
    }

    public static String rpad(String text, long length, String filler) {
        return concatenate(TextSlices.left(text, Math.max(0, length)), padding(text, length, filler));
    }

    public static long position(String sought, String text) {
        int index = text.indexOf(sought);
        return index < 0 ? 0 : text.codePointCount(0, index) + 1L;
    }

    public static boolean startsWith(String text, String prefix) {
        return text.startsWith(prefix);
    }

    public static boolean endsWith(String text, String suffix) {
        return text.endsWith(suffix);
    }

    public static long ascii(String text) {
        return text.isEmpty() ? 0 : text.codePointAt(0);
    }

    public static String chr(long codePoint) {
        if (codePoint < 0
                || codePoint > Character.MAX_CODE_POINT
                || Character.getType((int) codePoint) == Character.SURROGATE) {
            throw Limits.invalid("There is no character " + codePoint);
        }
        return Character.toString((int) codePoint);
    }

    private static String padding(String text, long length, String filler) {
        if (length <= charLength(text) || filler.isEmpty()) {
            return "";
        }
        Limits.checkLength(length);
        long missing = length - charLength(text);
        return repeat(filler, missing / charLength(filler)) + TextSlices.left(filler, missing % charLength(filler));
    }
}
