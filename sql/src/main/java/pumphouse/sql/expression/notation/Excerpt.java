package pumphouse.sql.expression.notation;

import java.util.HexFormat;
import pumphouse.rows.RowException;

/** Quotes a value for a message: short, and with no character that a terminal would obey. */
public final class Excerpt {
    private static final int MAX_LENGTH = 80;

    private Excerpt() {}

    public static String of(String text) {
        return text.codePointCount(0, text.length()) <= MAX_LENGTH
                ? whole(text)
                : whole(text.substring(0, text.offsetByCodePoints(0, MAX_LENGTH))) + "...";
    }

    /** As {@link #of}, however long. */
    public static String whole(String text) {
        StringBuilder quoted = new StringBuilder("'");
        for (int index = 0; index < text.length(); index++) {
            char character = text.charAt(index);
            if (Character.isISOControl(character)) {
                quoted.append('\\').append(HexFormat.of().withUpperCase().toHexDigits(character));
            } else {
                quoted.append(character).append(character == '\'' ? "'" : "");
            }
        }
        return quoted.append('\'').toString();
    }

    /** The error for {@code text} that is no valid {@code what}. */
    static RowException invalid(String what, String text, String reason) {
        return new RowException(RowException.Kind.INVALID_ARGUMENT, "Invalid " + what + " " + of(text) + ": " + reason);
    }
}
