package pumphouse.formats.json;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.input.Block;
import pumphouse.formats.value.FieldBuilder;
import pumphouse.formats.value.Words;

/**
 * The text between two values of a record, as it was once seen: a comma, a key, a colon, and any brackets and blanks. Where the same bytes
 * follow the same key again, they mean the same, and need not be parsed.
 */
final class Link {
    /** What comes after the text. */
    enum Kind {
        /** The contents of a string: the text ends with its opening quote. */
        STRING,
        /** A number, true, false or null. */
        SCALAR,
        /** An array or object that no path enters. */
        STRUCTURE,
        /** Nothing: the text ends the record. */
        END
    }

    final Kind kind;
    final byte[] text;
    final int length;
    final int lines;

    /** The builder that takes the value, if one does. */
    final @Nullable FieldBuilder field;

    /** The id of the path node whose key ends the text, or -1. */
    final int claim;

    /** The ids of the path nodes that the text enters on the way there, if any. */
    final int @Nullable [] outerClaims;

    /** The place of the value. */
    final Place target;

    /** Whether the text only leads to a string that nothing reads, as most in a wide record do. */
    final boolean passesString;

    /** Another text that has followed the same key. */
    @Nullable
    Link alternative;

    // Most texts fit in six words, which overlap as needed. Fields are cheaper to compare than an array.
    private final long firstWord;
    private final long firstMask;
    private final int secondOffset;
    private final long secondWord;
    private final long lastWord;
    private final int thirdOffset;
    private final long thirdWord;
    private final int fourthOffset;
    private final long fourthWord;
    private final int fifthOffset;
    private final long fifthWord;
    private final long[] furtherWords;

    Link(Kind kind, Block text, @Nullable FieldBuilder field, int[] claims, Place target) {
        byte[] bytes = text.bytes();
        int from = text.from();
        this.kind = kind;
        this.text = Arrays.copyOfRange(bytes, from, text.to());
        this.length = text.to() - from;
        this.lines = text.countLines(from, text.to());
        this.field = field;
        claim = claims.length == 0 ? -1 : claims[claims.length - 1];
        outerClaims = claims.length < 2 ? null : Arrays.copyOf(claims, claims.length - 1);
        this.target = target;
        passesString = kind == Kind.STRING && field == null && claims.length == 0 && lines == 0;
        firstMask = Words.mask(length);
        firstWord = Words.at(bytes, from) & firstMask;
        lastWord = length > Long.BYTES ? Words.at(bytes, text.to() - Long.BYTES) : 0;
        secondOffset = offsetOfWord(1);
        secondWord = Words.at(bytes, from + secondOffset);
        thirdOffset = offsetOfWord(2);
        thirdWord = Words.at(bytes, from + thirdOffset);
        fourthOffset = offsetOfWord(3);
        fourthWord = Words.at(bytes, from + fourthOffset);
        fifthOffset = offsetOfWord(4);
        fifthWord = Words.at(bytes, from + fifthOffset);
        furtherWords = new long[Math.max(0, (length - 1) / Long.BYTES - 5)];
        Arrays.setAll(furtherWords, index -> Words.at(bytes, from + (index + 5) * Long.BYTES));
    }

    /** Where the text has that word before its last; otherwise the first stands in. */
    private int offsetOfWord(int index) {
        return length > (index + 1) * Long.BYTES ? index * Long.BYTES : 0;
    }

    /** Whether this text is at {@code position}, followed by the kind of value that it leads to. */
    boolean matches(byte[] bytes, int position, int limit) {
        return isAt(bytes, position, limit)
                && (kind == Kind.STRING || kind == Kind.END || kind == kindOf(bytes[position + length]));
    }

    boolean isAt(byte[] bytes, int position, int limit) {
        if (length > limit - position) {
            return false;
        }
        long difference = (Words.at(bytes, position) & firstMask) ^ firstWord;
        if (length > Long.BYTES) {
            difference |= Words.at(bytes, position + length - Long.BYTES) ^ lastWord;
            difference |= Words.at(bytes, position + secondOffset) ^ secondWord;
        }
        if (length > 3 * Long.BYTES) {
            difference |= Words.at(bytes, position + thirdOffset) ^ thirdWord;
            difference |= Words.at(bytes, position + fourthOffset) ^ fourthWord;
            difference |= Words.at(bytes, position + fifthOffset) ^ fifthWord;
        }
        if (length > 6 * Long.BYTES) {
            difference |= furtherDifference(bytes, position);
        }
        return difference == 0;
    }

    private long furtherDifference(byte[] bytes, int position) {
        long difference = 0;
        for (int index = 0; index < furtherWords.length; index++) {
            difference |= Words.at(bytes, position + (index + 5) * Long.BYTES) ^ furtherWords[index];
        }
        return difference;
    }

    /** The kind of value that starts with {@code first}. Null for a blank or a stray closing bracket. */
    static @Nullable Kind kindOf(byte first) {
        if (first >= '-' && (first & 0x59) != 0x59) {
            return Kind.SCALAR;
        }
        return first == '"' ? Kind.STRING : first == '{' || first == '[' ? Kind.STRUCTURE : null;
    }
}
