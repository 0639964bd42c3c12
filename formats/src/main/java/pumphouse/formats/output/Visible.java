package pumphouse.formats.output;

import java.util.HexFormat;

/** Makes text from outside safe to print, by spelling what would steer a terminal as JSON escapes. */
public final class Visible {
    private static final int EXCERPT_LENGTH = 60;

    private Visible() {}

    public static String of(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        int index = 0;
        while (index < text.length()) {
            int next = text.codePointAt(index);
            index += Character.charCount(next);
            switch (next) {
                case '\n' -> shown.append("\\n");
                case '\r' -> shown.append("\\r");
                case '\t' -> shown.append("\\t");
                default -> {
                    if (isHidden(next)) {
                        shown.append("\\u").append(HexFormat.of().toHexDigits((char) next));
                    } else {
                        shown.appendCodePoint(next);
                    }
                }
            }
        }
        return shown.toString();
    }

    /** The start of {@code text} in single quotes, for a message. */
    public static String quoted(String text) {
        return "'" + (text.length() > EXCERPT_LENGTH ? of(text.substring(0, EXCERPT_LENGTH)) + "..." : of(text)) + "'";
    }

    /** Controls, half a surrogate pair, and the marks that break a line or reverse its direction. */
    private static boolean isHidden(int codePoint) {
        return Character.isISOControl(codePoint)
                || (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE)
                || (codePoint >= 0x2028 && codePoint <= 0x202e)
                || (codePoint >= 0x2066 && codePoint <= 0x2069);
    }
}
