package pumphouse.formats.input;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.InputException;

/**
 * Reads blocks, decodes them ahead on any number of threads, and hands them to one of those in order.
 *
 * <p>Each thread reads a block in its turn and then decodes it, so the bytes stay in one core's cache. The taking
 * thread does the same whenever the block that it needs is not ready, rather than wait.
 */
final class BlockQueue {
    private static final int BLOCKS_AHEAD_PER_THREAD = 3;

    /** A guess that means "do not decode ahead". */
    static final long NO_GUESS = -1;

    /** What a decoder made of a block that it started in {@code state}. */
    record Attempt(long state, BlockDecoder.Progress progress, List<Run> runs) {
        static Attempt of(BlockDecoder decoder, Block block, long state) {
            decoder.rows().startBlock(block);
            BlockDecoder.Progress progress = decoder.decode(block, state);
            return new Attempt(state, progress, decoder.rows().finishBlock());
        }
    }

    /** A block, and the attempt that was made on the guess that it starts with a record. */
    record Entry(Block block, @Nullable Attempt attempt) {}

    private final Input input;
    private final BlockCutter cutter;
    private final int threads;
    private final Supplier<BlockDecoder> decoders;
    private final Deque<CompletableFuture<Entry>> entries = new ArrayDeque<>();
    private volatile long guess = BlockDecoder.START;
    private boolean reading;
    private boolean ended;
    private boolean helped;
    private long takenBytes;

    BlockQueue(Input input, int threads, Supplier<BlockDecoder> decoders) {
        this.input = input;
        this.cutter = new BlockCutter(input);
        this.threads = threads;
        this.decoders = decoders;
    }

    /** Sets the state in which blocks are decoded ahead. */
    void guess(long state) {
        guess = state;
    }

    /** The next block. There is none after the last, or after a failure. */
    Entry take(BlockDecoder decoder) {
        if (!helped && takenBytes >= BlockCutter.BLOCK_BYTES / 2) {
            helped = true;
            startHelpers();
        }
        try {
            while (true) {
                CompletableFuture<Entry> next = awaitEntryOrTurn();
                if (next.isDone()) {
                    Entry entry = next.join();
                    takenBytes += entry.block().length();
                    return entry;
                }
                fill(next, decoder);
            }
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InputException(input.name(), "reading was interrupted");
        }
    }

    void recycle(Block block) {
        cutter.recycle(block);
    }

    synchronized void stop() {
        ended = true;
        notifyAll();
    }

    /** The first entry if it is done, else a new one that the caller must fill. */
    private synchronized CompletableFuture<Entry> awaitEntryOrTurn() throws InterruptedException {
        while (true) {
            CompletableFuture<Entry> first = entries.peek();
            if (first != null && first.isDone()) {
                notifyAll();
                return entries.remove();
            }
            if (first == null && ended) {
                throw new InputException(input.name(), "it has been closed");
            }
            // A read that waits would hold back the rows of the blocks before it.
            if (mayRead() && (first == null || input.isReady())) {
                return takeTurn();
            }
            wait();
        }
    }

    private synchronized @Nullable CompletableFuture<Entry> awaitTurn() throws InterruptedException {
        while (!ended && !mayRead()) {
            wait();
        }
        return ended ? null : takeTurn();
    }

    private boolean mayRead() {
        return !reading && !ended && entries.size() < BLOCKS_AHEAD_PER_THREAD * threads;
    }

    private CompletableFuture<Entry> takeTurn() {
        reading = true;
        entries.add(new CompletableFuture<>());
        return entries.getLast();
    }

    private synchronized void endTurn(boolean last) {
        reading = false;
        ended |= last;
        notifyAll();
    }

    private void fill(CompletableFuture<Entry> entry, BlockDecoder decoder) {
        try {
            Block block = cutter.next();
            endTurn(block.last());
            long state = guess;
            entry.complete(new Entry(block, state == NO_GUESS ? null : Attempt.of(decoder, block, state)));
        } catch (RuntimeException | Error e) {
            entry.completeExceptionally(e);
            stop();
        }
        synchronized (this) {
            notifyAll();
        }
    }

    private void startHelpers() {
        for (int number = 1; number < threads; number++) {
            Thread helper = new Thread(this::help, "pumphouse-decoder-" + number);
            // One that waits on a silent pipe cannot be woken, and must not keep the program alive.
            helper.setDaemon(true);
            helper.start();
        }
    }

    private void help() {
        BlockDecoder decoder = decoders.get();
        try {
            for (CompletableFuture<Entry> entry = awaitTurn(); entry != null; entry = awaitTurn()) {
                fill(entry, decoder);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
