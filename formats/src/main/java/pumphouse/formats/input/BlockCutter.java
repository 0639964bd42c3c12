package pumphouse.formats.input;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.InputException;
import pumphouse.formats.value.Words;

/** Cuts an input into blocks, after a line end where it can. Any thread may call it, one at a time. */
final class BlockCutter {
    /** Large enough to be worth a hand-over between threads, and small enough to stay in a core's cache. */
    static final int BLOCK_BYTES = 384 << 10;

    private final Input input;
    private byte[] buffer = new byte[BLOCK_BYTES + Words.PADDING];
    private int filled;
    private @Nullable InputException failure;

    BlockCutter(Input input) {
        this.input = input;
    }

    /** Waits for some bytes, and takes as many more as there are. */
    Block next() {
        if (failure != null) {
            throw failure;
        }
        int count = 0;
        try {
            do {
                count = input.read(buffer, filled, BLOCK_BYTES - filled);
                filled += Math.max(0, count);
            } while (count >= 0 && filled < BLOCK_BYTES && input.isReady());
        } catch (InputException e) {
            failure = e;
        }
        int cut = count < 0 || failure != null ? filled : cut();
        byte[] bytes = buffer;
        if (cut < BLOCK_BYTES / 2) {
            bytes = Words.padded(buffer, 0, cut);
            System.arraycopy(buffer, cut, buffer, 0, filled - cut);
            Arrays.fill(buffer, filled - cut, filled, (byte) 0);
        } else {
            buffer = new byte[bytes.length];
            System.arraycopy(bytes, cut, buffer, 0, filled - cut);
        }
        filled -= cut;
        return new Block(bytes, 0, cut, count < 0);
    }

    private int cut() {
        // JSON objects may be run together, and one that has arrived is not kept waiting for a line end.
        if (filled < BLOCK_BYTES && filled > 0 && buffer[filled - 1] == '}') {
            return filled;
        }
        for (int position = filled; position > 0; position--) {
            if (buffer[position - 1] == '\n') {
                return position;
            }
        }
        return filled;
    }
}
