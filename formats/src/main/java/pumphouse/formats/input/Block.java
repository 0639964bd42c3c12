package pumphouse.formats.input;

import java.util.List;
import pumphouse.formats.value.Words;

/**
 * A stretch of an input, which may end in the middle of a record. The bytes do not change until its reader is told to release them.
 *
 * @param bytes followed, at or after {@code to}, by a zero byte and the rest of {@link Words#PADDING}
 * @param last whether the input ends here
 */
public record Block(byte[] bytes, int from, int to, boolean last) {
    int length() {
        return to - from;
    }

    /** The line feeds between two positions. */
    public int countLines(int start, int end) {
        int lines = 0;
        for (int position = start; position < end; position++) {
            lines += bytes[position] == '\n' ? 1 : 0;
        }
        return lines;
    }

    /** The blocks as one. */
    static Block join(List<Block> parts) {
        byte[] joined = new byte[parts.stream().mapToInt(Block::length).sum() + Words.PADDING];
        int length = 0;
        for (Block part : parts) {
            System.arraycopy(part.bytes, part.from, joined, length, part.length());
            length += part.length();
        }
        return new Block(joined, 0, length, parts.get(parts.size() - 1).last);
    }
}
