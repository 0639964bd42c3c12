package pumphouse.runtime.server;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import pumphouse.log.Log;
import pumphouse.log.Receipt;
import pumphouse.log.Transaction;
import pumphouse.log.Writes;
import pumphouse.runtime.watch.WatchedOutput;

/**
 * Runs one application over the log, exactly once.
 *
 * <p>Output records, and the input position that gave them, are committed in one transaction. State is snapshotted only
 * now and then, and output never waits for that: since output is a function of the log alone, recovery loads a snapshot
 * and replays up to the committed position with output switched off.
 *
 * <p>Commits do not wait for one another. Each expects the cursor that the one before wrote, so after a failure all
 * later ones are refused too. Once {@link #work} has thrown, the runner is of no further use: a new one recovers.
 *
 * <p>Confined to one thread, which it never blocks on a write.
 */
final class Runner {
    /** Back-pressure: no further input is taken while this much output waits for the log. */
    private static final long MOST_UNCOMMITTED_BYTES = 32 << 20;

    private static final int MOST_UNCOMMITTED_STEPS = 64;

    private final Log log;
    private final Program program;
    private final Outbox outbox;
    private final WatchedOutput watched;
    private final LogFeed feed;
    private final Snapshotter snapshotter;
    private final long recoveredAt;
    private final Deque<Pending> pending = new ArrayDeque<>();
    private Registry.Cursor cursor;
    private long uncommittedBytes;
    private boolean recovering = true;

    private record Pending(CompletableFuture<Receipt> receipt, long bytes) {}

    /** Every earlier write of the application must have settled. */
    Runner(Log log, Program program, StoredApplication stored, Snapshotter snapshotter, Consumer<String> notices) {
        this.log = log;
        this.program = program;
        this.snapshotter = snapshotter;
        cursor = new Registry(log).cursor(stored.name());
        recoveredAt = cursor.position();
        outbox = new Outbox(program, stored, log);
        watched = new WatchedOutput(program.plan(), outbox);
        feed = new Recovery(log, program, stored, notices).start(recoveredAt, watched);
    }

    WatchedOutput watched() {
        return watched;
    }

    LogFeed feed() {
        return feed;
    }

    boolean isRecovering() {
        return recovering;
    }

    /** Whether it takes no input until some of its output has been written. */
    boolean isHeldBack() {
        return uncommittedBytes > MOST_UNCOMMITTED_BYTES || pending.size() >= MOST_UNCOMMITTED_STEPS;
    }

    /** Completes when the oldest open commit does. */
    Optional<CompletableFuture<Receipt>> oldestCommit() {
        return Optional.ofNullable(pending.peekFirst()).map(Pending::receipt);
    }

    /** Completes when all the output of what it has taken is in the log. */
    CompletableFuture<?> allCommitted() {
        return pending.isEmpty() ? CompletableFuture.completedFuture(null) : pending.getLast().receipt;
    }

    /** Takes one step. Returns false if there is nothing to do until the log next commits. */
    boolean work() {
        if (recovering) {
            recovering = feed.advance(recoveredAt);
            if (!recovering) {
                outbox.open();
            }
            return true;
        }
        while (!pending.isEmpty() && pending.getFirst().receipt.isDone()) {
            Writes.await(pending.getFirst().receipt);
            uncommittedBytes -= pending.removeFirst().bytes;
        }
        if (isHeldBack() || !outbox.advance(feed)) {
            return false;
        }
        Transaction output = outbox.take();
        if (snapshotter.isDue(feed.recordsTaken(), log.now())) {
            snapshot(output);
        } else if (output.bytes() > 0) {
            commit(output);
        }
        return true;
    }

    /** Commits the position and saves a snapshot there, so that the next start has nothing to replay. */
    CompletableFuture<Void> park() {
        if (!recovering) {
            snapshot(outbox.take());
        }
        return snapshotter.idle();
    }

    private void snapshot(Transaction output) {
        commit(output);
        snapshotter.save(feed.dataflow().snapshot(), cursor.position(), feed.recordsTaken(), pending.getLast().receipt);
    }

    private void commit(Transaction output) {
        String key = Registry.cursorKey(program.name());
        Registry.Cursor next = new Registry.Cursor(cursor.generation(), feed.position());
        pending.addLast(
                new Pending(log.commit(output.expect(key, cursor.toBytes()).put(key, next.toBytes())), output.bytes()));
        uncommittedBytes += output.bytes();
        cursor = next;
    }
}
