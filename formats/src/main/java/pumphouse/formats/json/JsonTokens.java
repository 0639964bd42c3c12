package pumphouse.formats.json;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import pumphouse.formats.value.Utf8;
import pumphouse.formats.value.Words;

/**
 * Finds the end of one piece of JSON in padded bytes, checking it on the way.
 *
 * <p>The padding stops every scan, so most take no limit: the caller checks that the result is within its own.
 */
final class JsonTokens {
    static final int INVALID = -1;

    private static final int TRUE = 0x65757274;
    private static final int NULL = 0x6c6c756e;
    private static final long FALSE = 0x65736c6166L;

    private JsonTokens() {}

    static boolean isBlank(byte next) {
        return next == ' ' || next == '\n' || next == '\r' || next == '\t';
    }

    static int skipBlanks(byte[] bytes, int from, int limit) {
        int position = from;
        while (position < limit && isBlank(bytes[position])) {
            position++;
        }
        return position;
    }

    static int trimEnd(byte[] bytes, int from, int to) {
        int end = to;
        while (end > from && isBlank(bytes[end - 1])) {
            end--;
        }
        return end;
    }

    /** The first quote, backslash, control or byte outside ASCII, from inside a string. */
    static int endOfPlain(byte[] bytes, int from) {
        long marks = markUnplain(Words.at(bytes, from));
        if (marks != 0) {
            return from + Words.firstMarked(marks);
        }
        for (int position = from + Long.BYTES; ; position += 2 * Long.BYTES) {
            long second = markUnplain(Words.at(bytes, position + Long.BYTES));
            long first = markUnplain(Words.at(bytes, position));
            if ((first | second) != 0) {
                // The second word counts only if all eight bytes of the first are plain.
                int inFirst = Words.firstMarked(first);
                return position + inFirst + (Words.firstMarked(second) & -(inFirst >> 3));
            }
        }
    }

    private static long markUnplain(long word) {
        // Flipping one bit puts the quote just above the controls, so that one subtraction finds both.
        long low = (word ^ (0x02 * Words.ONES)) - 0x21 * Words.ONES;
        long backslash = (word ^ ('\\' * Words.ONES)) - Words.ONES;
        return (low | backslash | word) & Words.HIGH_BITS;
    }

    /** The position of the closing quote, from inside a string. */
    static int endOfString(byte[] bytes, int from) {
        int position = endOfPlain(bytes, from);
        while (bytes[position] != '"') {
            int length = bytes[position] == '\\' ? escapeLength(bytes, position) : Utf8.sequenceLength(bytes, position);
            if (length == 0) {
                return INVALID;
            }
            position = endOfPlain(bytes, position + length);
        }
        return position;
    }

    /** The text of a valid string, from its contents. */
    static String unescape(byte[] bytes, int from, int to) {
        String raw = new String(bytes, from, to - from, StandardCharsets.UTF_8);
        StringBuilder text = new StringBuilder(raw.length());
        int position = 0;
        for (int escape = raw.indexOf('\\'); escape >= 0; escape = raw.indexOf('\\', position)) {
            text.append(raw, position, escape);
            char letter = raw.charAt(escape + 1);
            position = escape + (letter == 'u' ? 6 : 2);
            text.append(
                    letter == 'u'
                            ? (char) HexFormat.fromHexDigits(raw, escape + 2, position)
                            : "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(letter)));
        }
        return text.append(raw, position, raw.length()).toString();
    }

    /** The position after a number, {@code true}, {@code false} or {@code null}. What follows is not looked at. */
    static int endOfScalar(byte[] bytes, int from) {
        long word = Words.at(bytes, from);
        if ((byte) word > '9') {
            if ((int) word == TRUE || (int) word == NULL) {
                return from + 4;
            }
            return (word & Words.mask(5)) == FALSE ? from + 5 : INVALID;
        }
        int start = (byte) word == '-' ? from + 1 : from;
        int position = bytes[start] == '0' ? start + 1 : endOfDigits(bytes, start);
        if (position != INVALID && bytes[position] == '.') {
            position = endOfDigits(bytes, position + 1);
        }
        if (position != INVALID && (bytes[position] | 0x20) == 'e') {
            byte sign = bytes[position + 1];
            position = endOfDigits(bytes, position + (sign == '+' || sign == '-' ? 2 : 1));
        }
        return position;
    }

    /** The position after digits that have no leading zero, or {@link #INVALID}. What follows is not looked at. */
    static int endOfNatural(byte[] bytes, int from) {
        return bytes[from] == '0' ? from + 1 : endOfDigits(bytes, from);
    }

    /** The position after an array or object. One that is nested more than 64 deep counts as invalid. */
    static int endOfStructure(byte[] bytes, int from, int limit) {
        long objects = 0;
        int depth = 0;
        int position = from;
        while (true) {
            byte next = bytes[position];
            boolean opened = next == '{' || next == '[';
            if (opened) {
                objects = objects << 1 | (next == '{' ? 1 : 0);
                position = ++depth > Long.SIZE ? INVALID : position + 1;
            } else {
                position = next == '"' ? afterString(bytes, position) : endOfScalar(bytes, position);
            }
            if (position == INVALID) {
                return INVALID;
            }
            position = skipBlanks(bytes, position, limit);
            while (bytes[position] == ((objects & 1) == 1 ? '}' : ']')) {
                if (--depth == 0) {
                    return position + 1;
                }
                objects >>>= 1;
                opened = false;
                position = skipBlanks(bytes, position + 1, limit);
            }
            if (!opened && bytes[position++] != ',') {
                return INVALID;
            }
            position = skipBlanks(bytes, position, limit);
            position = (objects & 1) == 1 ? afterKey(bytes, position, limit) : position;
            if (position == INVALID || position >= limit) {
                return INVALID;
            }
        }
    }

    /** The position of the value that follows the key at {@code from}. */
    static int afterKey(byte[] bytes, int from, int limit) {
        int end = bytes[from] == '"' ? afterString(bytes, from) : INVALID;
        if (end == INVALID) {
            return INVALID;
        }
        int colon = skipBlanks(bytes, end, limit);
        return bytes[colon] == ':' ? skipBlanks(bytes, colon + 1, limit) : INVALID;
    }

    private static int afterString(byte[] bytes, int quote) {
        int end = endOfString(bytes, quote + 1);
        return end == INVALID ? INVALID : end + 1;
    }

    private static int endOfDigits(byte[] bytes, int from) {
        for (int position = from; ; position += Long.BYTES) {
            long marks = Words.markNonDigit(Words.at(bytes, position));
            if (marks != 0) {
                int end = position + Words.firstMarked(marks);
                return end == from ? INVALID : end;
            }
        }
    }

    private static int escapeLength(byte[] bytes, int position) {
        if (bytes[position + 1] != 'u') {
            return "\"\\/bfnrt".indexOf(bytes[position + 1]) >= 0 ? 2 : 0;
        }
        for (int index = 2; index < 6; index++) {
            if (!HexFormat.isHexDigit(bytes[position + index])) {
                return 0;
            }
        }
        return 6;
    }
}
