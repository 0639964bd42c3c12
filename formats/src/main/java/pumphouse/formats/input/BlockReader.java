package pumphouse.formats.input;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.Decoded;
import pumphouse.formats.InputException;
import pumphouse.formats.input.BlockQueue.Attempt;

/**
 * Decodes an input block by block, on several threads, with exactly the result of one.
 *
 * <p>Blocks are decoded ahead on the guess that each starts with a record, which is nearly always so where a record is
 * a line. The guess is checked here, in order. If the block before left part of a record over, the attempt is thrown
 * away, and the two are joined and decoded again. Line numbers are added here too.
 */
public final class BlockReader implements RowSource {
    private final Input input;
    private final String name;
    private final BlockQueue queue;
    private final BlockDecoder decoder;
    private final Deque<Run> runs = new ArrayDeque<>();
    private long runsLine;
    private long nextLine;
    private long state;
    private @Nullable Block current;
    private @Nullable Block leftOver;
    private @Nullable InputException failure;
    private boolean ended;

    /** Takes one of {@code decoders} for each thread. */
    public BlockReader(Input input, Mark start, int threads, Supplier<BlockDecoder> decoders) {
        input.startAt(start.offset());
        this.input = input;
        this.state = start.state();
        this.name = input.name();
        this.queue = new BlockQueue(input, Math.max(1, threads), decoders);
        this.decoder = decoders.get();
        this.nextLine = start.line();
    }

    @Override
    public @Nullable Decoded next() {
        while (runs.isEmpty() && !ended && failure == null) {
            advance();
        }
        Run run = runs.poll();
        if (run != null && run.ambiguity() != null) {
            failure = run.ambiguity().asFailure(name, runsLine);
        }
        if (run != null && !run.isEmpty()) {
            return run.placed(name, runsLine);
        }
        if (failure != null) {
            throw failure;
        }
        return null;
    }

    @Override
    public Mark end() {
        return new Mark(input.position() - (leftOver == null ? 0 : leftOver.length()), nextLine, state);
    }

    @Override
    public void release() {
        if (current != null && runs.isEmpty() && leftOver == null) {
            queue.recycle(current);
            current = null;
        }
    }

    @Override
    public void stop() {
        queue.stop();
    }

    private void advance() {
        Block block;
        Attempt attempt = null;
        if (leftOver == null) {
            BlockQueue.Entry entry = queue.take(decoder);
            block = entry.block();
            attempt = entry.attempt();
        } else {
            block = extend(leftOver);
        }
        if (block.last() && !input.isFinished()) {
            attempt = Attempt.of(decoder, new Block(block.bytes(), block.from(), block.to(), false), state);
        } else if (attempt == null || attempt.state() != state) {
            attempt = Attempt.of(decoder, block, state);
        }
        BlockDecoder.Progress progress = attempt.progress();
        runs.addAll(attempt.runs());
        current = block;
        runsLine = nextLine;
        nextLine += progress.lines();
        state = progress.state();
        ended = block.last();
        leftOver = progress.position() == block.to()
                ? null
                : new Block(block.bytes(), progress.position(), block.to(), false);
        queue.guess(leftOver == null ? state : BlockQueue.NO_GUESS);
    }

    /**
     * Adds the next block. A long record gets more, until it has doubled or may have ended, so that it is not scanned
     * again for every block that it spans.
     */
    private Block extend(Block start) {
        List<Block> parts = new ArrayList<>(List.of(start));
        long wanted = start.length() < BlockCutter.BLOCK_BYTES ? 0 : Math.min(start.length(), Limits.RECORD_BYTES / 4);
        try {
            Block more;
            do {
                more = queue.take(decoder).block();
                parts.add(more);
                wanted -= more.length();
            } while (wanted > 0 && !more.last() && !endsInPause(more));
        } catch (InputException e) {
            failure = e;
        }
        return Block.join(parts);
    }

    private static boolean endsInPause(Block block) {
        byte last = block.length() == 0 ? 0 : block.bytes()[block.to() - 1];
        return block.length() < BlockCutter.BLOCK_BYTES / 2 && (last == '\n' || last == '}');
    }
}
