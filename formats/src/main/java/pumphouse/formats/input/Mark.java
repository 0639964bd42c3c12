package pumphouse.formats.input;

/**
 * A place between two records of an input, at which reading can be taken up again.
 *
 * @param offset in the bytes of an {@link Input}: unpacked, and in UTF-8
 * @param state see {@link BlockDecoder.Progress}
 */
public record Mark(long offset, long line, long state) {
    public static final Mark START = new Mark(0, 1, BlockDecoder.START);
}
