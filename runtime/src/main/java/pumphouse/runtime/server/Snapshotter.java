package pumphouse.runtime.server;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import pumphouse.engine.Snapshot;
import pumphouse.log.Receipt;

/**
 * Decides when an application's state is snapshotted, and writes it on another thread, one snapshot at a time.
 *
 * <p>A snapshot is due after enough records that replaying them would delay a restart, or after enough time that the log
 * behind it should be let go.
 */
final class Snapshotter {
    /** The property is for tests that kill the server, so that they meet snapshots being written. */
    private static final long INTERVAL_WITH_RECORDS = Long.getLong("pumphouse.snapshotMillis", 30_000);

    private static final long INTERVAL_WHEN_QUIET = Duration.ofMinutes(10).toMillis();

    /** Replaying this many takes about half a second. */
    static final long USUAL_RECORDS_BETWEEN = 500_000;

    /** Loading this much of a snapshot takes about as long as replaying a record, so a large one is taken less often. */
    private static final long BYTES_PER_RECORD = 32;

    private final Checkpoints checkpoints;
    private final Program program;
    private final Executor writer;
    private final long recordsBetween;
    private final Consumer<String> notices;
    private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);
    private long recordsAtLast;
    private long timeOfLast;
    private volatile long bytesOfLast;

    Snapshotter(
            Checkpoints checkpoints, Program program, Executor writer, long recordsBetween, Consumer<String> notices) {
        this.checkpoints = checkpoints;
        this.program = program;
        this.writer = writer;
        this.recordsBetween = recordsBetween;
        this.notices = notices;
        timeOfLast = checkpoints.log().now();
    }

    boolean isDue(long recordsTaken, long now) {
        long records = recordsTaken - recordsAtLast;
        return last.isDone()
                && (records >= Math.max(recordsBetween, bytesOfLast / BYTES_PER_RECORD)
                        || now - timeOfLast >= (records > 0 ? INTERVAL_WITH_RECORDS : INTERVAL_WHEN_QUIET));
    }

    /** Writes the snapshot once {@code commit}, of its position, has succeeded.  */
    void save(Snapshot snapshot, long position, long recordsTaken, CompletableFuture<Receipt> commit) {
        recordsAtLast = recordsTaken;
        timeOfLast = checkpoints.log().now();
        last = last.thenCompose(previous -> commit)
                .thenRunAsync(() -> write(snapshot.toBytes(), position), writer)
                .exceptionally(failure -> {
                    notices.accept("A snapshot was not saved: " + Worker.describe(failure));
                    return null;
                });
    }

    /** Completes, and never fails, when no snapshot is being written. */
    CompletableFuture<Void> idle() {
        return last;
    }

    private void write(byte[] state, long position) {
        checkpoints.save(position, program, state);
        bytesOfLast = state.length;
    }
}
