package pumphouse.formats.value;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import pumphouse.rows.RowException;

/** Strict UTF-8: a bad byte fails its row, and is never replaced. */
public final class Utf8 {
    private Utf8() {}

    public static String decode(byte[] bytes, int from, int to) {
        String text = new String(bytes, from, to - from, StandardCharsets.UTF_8);
        if (text.indexOf('\uFFFD') >= 0 && !isValid(bytes, from, to)) {
            throw new RowException(
                    RowException.Kind.PARSE,
                    "the text is not UTF-8; name its encoding, as in encoding = 'windows-1252'");
        }
        return text;
    }

    /** Whether the bytes are all ASCII. The array is padded. */
    public static boolean isAscii(byte[] bytes, int from, int to) {
        long seen = 0;
        for (int position = from; position < to; position += Long.BYTES) {
            seen |= Words.at(bytes, position) & Words.mask(to - position);
        }
        return (seen & Words.HIGH_BITS) == 0;
    }

    /** The length of the well-formed sequence of two to four bytes at {@code position}, or 0. The array is padded. */
    public static int sequenceLength(byte[] bytes, int position) {
        int lead = bytes[position] & 0xff;
        int length = lead < 0xc2 || lead > 0xf4 ? 0 : Integer.numberOfLeadingZeros(~lead << 24);
        int codePoint = lead & (0x7f >> length);
        for (int index = 1; index < length; index++) {
            if ((bytes[position + index] & 0xc0) != 0x80) {
                return 0;
            }
            codePoint = (codePoint << 6) | (bytes[position + index] & 0x3f);
        }
        boolean wellFormed = switch (length) {
            case 3 -> codePoint >= 0x800 && !Character.isSurrogate((char) codePoint);
            case 4 -> Character.isSupplementaryCodePoint(codePoint);
            default -> true;
        };
        return wellFormed ? length : 0;
    }

    /** Where the text starts: after the byte-order mark, if one is at {@code from}. */
    public static int skipByteOrderMark(byte[] bytes, int from, int to) {
        boolean marked = to - from >= 3
                && bytes[from] == (byte) 0xef
                && bytes[from + 1] == (byte) 0xbb
                && bytes[from + 2] == (byte) 0xbf;
        return marked ? from + 3 : from;
    }

    private static boolean isValid(byte[] bytes, int from, int to) {
        try {
            StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, from, to - from));
            return true;
        } catch (CharacterCodingException e) {
            return false;
        }
    }
}
