package pumphouse.log;

import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * Group commit. Requests queue up while a write is being synced, and all that are waiting then go into the next.
 *
 * <p>They are applied, and answered, in the order of their arrival. No reader sees a change before it is synced. After a
 * failed write nothing is known until the storage has recovered, so the head is then read from it afresh.
 */
final class Committer {
    private static final long LARGEST_GROUP = 16L << 20;

    private final Storage storage;
    private final InstantSource clock;
    private final Executor writer;
    private final Runnable onCommit;
    private final ConcurrentLinkedQueue<Request<?>> queue = new ConcurrentLinkedQueue<>();
    private final AtomicLong queuedBytes = new AtomicLong();
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private final Map<Group.ShardKey, Long> shardEnds = new ConcurrentHashMap<>();
    private final Map<Long, Tally> tallies = new ConcurrentHashMap<>();
    private volatile Head head;

    /** The last position when the head was loaded: no shard that is not in {@link #shardEnds} goes past it. */
    private volatile long loadedThrough;

    private volatile boolean failed;

    private record Request<T>(Function<Group, T> action, long bytes, CompletableFuture<T> answer) {
        /** Returns how to answer once the group is written. */
        Runnable applyTo(Group group) {
            try {
                T result = action.apply(group);
                return () -> answer.complete(result);
            } catch (RuntimeException refusal) {
                return () -> answer.completeExceptionally(refusal);
            }
        }
    }

    Committer(Storage storage, InstantSource clock, Executor writer, Runnable onCommit) {
        this.storage = storage;
        this.clock = clock;
        this.writer = writer;
        this.onCommit = onCommit;
        head = Head.load(storage);
        loadedThrough = head.last().position();
    }

    Head head() {
        return head;
    }

    boolean hasFailed() {
        return failed;
    }

    long queuedBytes() {
        return queuedBytes.get();
    }

    /** A position that no record of the shard is past. Ask after taking the head. */
    long endOf(long stream, int shard) {
        return Math.max(loadedThrough, shardEnds.getOrDefault(new Group.ShardKey(stream, shard), 0L));
    }

    /** Counts from the opening of the log. */
    Tally tally(long stream) {
        long loaded = loadedThrough;
        Tally tally = tallies.getOrDefault(stream, new Tally(Bookmark.START, 0));
        return new Tally(Bookmark.of(Math.max(loaded, tally.end().in(0))), tally.records());
    }

    void forget(StreamInfo deleted) {
        tallies.remove(deleted.id());
        shardEnds.keySet().removeIf(key -> key.stream() == deleted.id());
    }

    <T> CompletableFuture<T> submit(long bytes, Function<Group, T> action) {
        Request<T> request = new Request<>(action, bytes, new CompletableFuture<>());
        queuedBytes.addAndGet(bytes);
        queue.add(request);
        if (scheduled.compareAndSet(false, true)) {
            writer.execute(this::drain);
        }
        return request.answer();
    }

    private void drain() {
        do {
            while (!queue.isEmpty()) {
                commit(nextGroup());
            }
            scheduled.set(false);
        } while (!queue.isEmpty() && scheduled.compareAndSet(false, true));
    }

    private List<Request<?>> nextGroup() {
        List<Request<?>> requests = new ArrayList<>();
        long bytes = 0;
        for (Request<?> request; bytes < LARGEST_GROUP && (request = queue.poll()) != null; bytes += request.bytes()) {
            requests.add(request);
        }
        queuedBytes.addAndGet(-bytes);
        return requests;
    }

    private void commit(List<Request<?>> requests) {
        List<Runnable> answers;
        try {
            recoverIfFailed();
            Group group = new Group(storage, head, clock.millis());
            answers = requests.stream().map(request -> request.applyTo(group)).toList();
            List<Storage.Change> changes = group.finish();
            if (!changes.isEmpty()) {
                storage.write(changes);
                shardEnds.putAll(group.shardEnds());
                head = group.head();
                Bookmark end = Bookmark.of(head.last().position());
                group.appended()
                        .forEach((stream, count) ->
                                tallies.put(stream, new Tally(end, tally(stream).records() + count)));
            }
        } catch (RuntimeException | OutOfMemoryError cause) {
            failed = true;
            LogException failure =
                    new LogException(LogException.Reason.UNAVAILABLE, "The log could not be written", cause);
            requests.forEach(request -> request.answer().completeExceptionally(failure));
            return;
        }
        answers.forEach(Runnable::run);
        onCommit.run();
    }

    private void recoverIfFailed() {
        if (failed) {
            storage.recover();
            Head loaded = Head.load(storage);
            loadedThrough = loaded.last().position();
            head = loaded;
            failed = false;
        }
    }
}
