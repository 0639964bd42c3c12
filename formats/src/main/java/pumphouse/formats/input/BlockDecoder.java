package pumphouse.formats.input;

/**
 * Decodes the whole records at the start of a block. Confined to one thread.
 *
 * <p>It stops before the first record about which further bytes could change anything. So, fed what it left and then
 * more, it gives the same result wherever the input is cut.
 */
public interface BlockDecoder {
    /** The state at the start of an input. */
    long START = 0;

    /**
     * How far a block was decoded.
     *
     * @param position of the first byte that must be offered again; the end, for a last block
     * @param lines the line ends before that
     * @param state all that the decoder must know to go on from there
     */
    record Progress(int position, int lines, long state) {}

    /** Gives the rows to {@link #rows}, counting lines from 0 at the start of the block. */
    Progress decode(Block block, long state);

    RowCollector rows();

    default void decodeWhole(Block block) {
        decode(block, START);
    }
}
