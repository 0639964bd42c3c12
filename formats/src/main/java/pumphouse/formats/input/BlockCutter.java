package pumphouse.formats.input;

import java.util.Arrays;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.InputException;
import pumphouse.formats.value.Words;

/** Cuts an input into blocks, after a line end where it can. Any thread may call it, one at a time. */
final class BlockCutter {
    /** Large enough to be worth a hand-over between threads, and small enough to stay in a core's cache. */
    static final int BLOCK_BYTES = 384 << 10;

    private final Input input;
    private byte[] buffer = new byte[BLOCK_BYTES + Words.PADDING];
    private final Deque<byte[]> spares = new ConcurrentLinkedDeque<>();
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
        Arrays.fill(buffer, filled, filled + Words.PADDING, (byte) 0);
        int cut = count < 0 || failure != null ? filled : cut();
        byte[] bytes = buffer;
        if (cut < BLOCK_BYTES / 2) {
            bytes = Words.padded(buffer, 0, cut);
            System.arraycopy(buffer, cut, buffer, 0, filled - cut);

        } else {
            buffer = Objects.requireNonNullElseGet(spares.pollFirst(), () -> new byte[BLOCK_BYTES + Words.PADDING]);
            System.arraycopy(bytes, cut, buffer, 0, filled - cut);
        }
        filled -= cut;
        return new Block(bytes, 0, cut, count < 0);
    }

    /** Takes back a block's bytes, which nobody will read again. They are likely still in the cache, and need no zeroing. */
    void recycle(Block block) {
        if (block.bytes().length == BLOCK_BYTES + Words.PADDING) {
            spares.addFirst(block.bytes());
        }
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
