package pumphouse.log;

import static java.util.Objects.requireNonNull;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The log of one machine, in a data folder.
 *
 * <p>The records of all streams have one order. A record's <em>position</em> is its place in that order, from 1, so a
 * reader of any number of streams and shards has one number as its cursor. The log's time rises with position, and never
 * goes back, whatever the clock does.
 *
 * <p>A write is answered only once it is synced, and is not visible before. Answers complete on the log's own thread, so
 * what follows them must be brief. Every method may be called from any thread.
 */
public final class Log implements StreamLog {
    /** Producers are refused beyond this much waiting to be written. */
    public static final long MOST_QUEUED_BYTES = 128L << 20;

    /** Producers are refused with less than this free, which leaves room for applications to go on. */
    public static final long RESERVED_DISK_BYTES = 256L << 20;

    private final Storage storage;
    private final InstantSource clock;
    private final Committer committer;
    private final AtomicReference<IngestCounts> ingested = new AtomicReference<>(IngestCounts.NONE);
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    /** Held to trim, and to back up, so that a backup's snapshots never need records that it lacks. */
    private final Object maintenance = new Object();

    /** {@code writer} runs the commits, one task at a time. */
    public Log(Storage storage, InstantSource clock, Executor writer) {
        this.storage = storage;
        this.clock = clock;
        committer = new Committer(storage, clock, writer, () -> listeners.forEach(Runnable::run));
    }

    /** Opens a data folder, which is created if it is absent or empty, and locked until {@link #close}. */
    public static Log open(Path folder, InstantSource clock) {
        // The one thread ends by itself when the log has been quiet for a while, so there is nothing to shut down.
        ThreadPoolExecutor writer = new ThreadPoolExecutor(
                0, 1, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Daemons.named("log-writer"));
        return new Log(RocksStorage.open(folder), clock, writer);
    }

    /** The last commit's position and time. */
    public Moment head() {
        return committer.head().last();
    }

    @Override
    public long now() {
        return Math.max(head().logTime(), clock.millis());
    }

    @Override
    public boolean isHealthy() {
        return !committer.hasFailed();
    }

    @Override
    public boolean hasRoom() {
        return storage.freeBytes() >= RESERVED_DISK_BYTES;
    }

    @Override
    public long freeBytes() {
        return storage.freeBytes();
    }

    @Override
    public List<StreamInfo> streams() {
        return List.copyOf(committer.head().streams().values());
    }

    @Override
    public Optional<StreamInfo> stream(String name) {
        return Optional.ofNullable(committer.head().streams().get(name));
    }

    @Override
    public CompletableFuture<StreamInfo> createStream(String name, int shards, UnaryOperator<StreamInfo> setUp) {
        return committer.submit(0, group -> group.create(name, shards, setUp));
    }

    @Override
    public CompletableFuture<StreamInfo> changeStream(
            StreamInfo stream, BiFunction<StreamInfo, Moment, StreamInfo> change) {
        return committer.submit(0, group -> group.change(stream, change));
    }

    /** Its records leave the disk at the next {@link #trim}. */
    @Override
    public CompletableFuture<Void> deleteStream(StreamInfo stream) {
        return committer.submit(0, group -> group.delete(stream)).thenAccept(committer::forget);
    }

    @Override
    public CompletableFuture<Receipt> ingest(Transaction transaction) {
        return admit(transaction).whenComplete((receipt, failure) -> {
            if (failure == null) {
                ingested.updateAndGet(counts -> counts.withCommitted(transaction));
            } else if (failure instanceof LogException refusal && refusal.isRetryable()) {
                ingested.updateAndGet(IngestCounts::withRefusal);
            }
        });
    }

    @Override
    public IngestCounts ingestCounts() {
        return requireNonNull(ingested.get());
    }

    private CompletableFuture<Receipt> admit(Transaction transaction) {
        if (committer.queuedBytes() > MOST_QUEUED_BYTES) {
            return CompletableFuture.failedFuture(new LogException(
                    LogException.Reason.OVERLOADED, "Records are arriving faster than the disk takes them"));
        }
        if (!hasRoom()) {
            return CompletableFuture.failedFuture(
                    new LogException(LogException.Reason.DISK_FULL, "The disk of the data folder is nearly full"));
        }
        return commit(transaction);
    }

    /** Commits in the order of the calls. The caller must bound how much it has waiting. */
    @Override
    public CompletableFuture<Receipt> commit(Transaction transaction) {
        return committer.submit(transaction.bytes(), group -> group.apply(transaction));
    }

    @Override
    public CompletableFuture<Moment> settle() {
        return committer.submit(0, group -> group.head().last());
    }

    @Override
    public Optional<byte[]> value(String key) {
        return Optional.ofNullable(storage.get(Keys.CATALOG, Keys.text(Keys.VALUES + key)));
    }

    @Override
    public SortedMap<String, byte[]> values(String prefix) {
        SortedMap<String, byte[]> values = new TreeMap<>();
        String whole = Keys.VALUES + prefix;
        storage.scan(Keys.CATALOG, Keys.text(whole), Keys.after(whole), (key, value) -> {
            values.put(new String(key, StandardCharsets.UTF_8).substring(whole.length()), value);
            return true;
        });
        return values;
    }

    @Override
    public Snapshots snapshots() {
        return storage.snapshots();
    }

    @Override
    public Runnable onCommit(Runnable listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    @Override
    public boolean mayHaveAfter(StreamInfo stream, int shard, long position) {
        return committer.endOf(stream.id(), shard) > position;
    }

    @Override
    public Page read(StreamInfo stream, int shard, long after, int mostRecords, long mostBytes) {
        return read(stream, shard, after, new PageBuilder(mostRecords, mostBytes));
    }

    /** As {@link #read}, but the page ends with a chunk, so that the next page need not read that chunk again. */
    Page readChunks(StreamInfo stream, int shard, long after, long aboutBytes) {
        return read(stream, shard, after, PageBuilder.ofWholeChunks(aboutBytes));
    }

    private Page read(StreamInfo stream, int shard, long after, PageBuilder page) {
        Head head = committer.head();
        long last = head.last().position();
        long from = Math.max(after, head.current(stream).trimmedThrough());
        if (from < last && mayHaveAfter(stream, shard, from)) {
            storage.scan(
                    stream.id(),
                    Keys.chunk(shard, from + 1),
                    Keys.chunk(shard, last + 1),
                    (key, chunk) ->
                            Chunk.decode(chunk, stream.id(), shard, from, page::offer) && page.wantsAnotherChunk());
        }
        return page.build(Math.max(from, last));
    }

    @Override
    public long positionBound() {
        return head().position();
    }

    @Override
    public Bookmark end(StreamInfo stream) {
        return Bookmark.of(head().position());
    }

    @Override
    public Tally tally(StreamInfo stream) {
        return committer.tally(stream.id());
    }

    @Override
    public Bookmark bookmarkBefore(StreamInfo stream, long time) {
        return Bookmark.of(Math.max(stream.trimmedThrough(), positionBefore(stream, time)));
    }

    @Override
    public StreamReader reader(StreamInfo stream, Bookmark after) {
        return new OneStreamReader(this, stream, after.in(0));
    }

    /** Reads all the shards of {@code streams}, present and future, in the log's order, from after position {@code after}. */
    public LogReader reader(List<StreamInfo> streams, long after) {
        return new LogReader(this, streams, after);
    }

    /** The position after which the stream's records are exactly those logged at or after {@code time}. */
    public long positionBefore(StreamInfo stream, long time) {
        Head head = committer.head();
        long first = head.last().position() + 1;
        for (Shard shard : head.current(stream).shards()) {
            first = Math.min(
                    first, new TimeSearch(storage, stream.id(), shard.number()).firstPositionFrom(time, first));
        }
        return first - 1;
    }

    /**
     * Removes the records that are older than their stream's retention, and those of deleted streams. It blocks.
     *
     * @param neededAfter for a stream, the position after which some reader still needs its records
     */
    public void trim(ToLongFunction<StreamInfo> neededAfter) {
        synchronized (maintenance) {
            settle().join();
            Head head = committer.head();
            Set<Long> live =
                    head.streams().values().stream().map(StreamInfo::id).collect(Collectors.toSet());
            storage.dropSpaces(
                    space -> space != Keys.CATALOG && space <= head.last().position() && !live.contains(space));
            for (StreamInfo stream : head.streams().values()) {
                long expired = positionBefore(stream, now() - stream.retention().toMillis());
                trim(stream, Math.min(expired, neededAfter.applyAsLong(stream)));
            }
        }
    }

    /** Writes a copy of the data folder, as of one moment, while the log goes on. It blocks. */
    public void backup(Path target) {
        synchronized (maintenance) {
            storage.backup(target);
        }
    }

    /** Finishes the writes that are waiting, and unlocks the folder. */
    @Override
    public void close() {
        settle().exceptionally(failure -> head()).join();
        storage.close();
    }

    StreamInfo current(StreamInfo stream) {
        return committer.head().current(stream);
    }

    private void trim(StreamInfo stream, long through) {
        List<Storage.Erase> erasures = new ArrayList<>();
        for (Shard shard : stream.shards()) {
            List<LogRecord> oldest = read(stream, shard.number(), 0, 1, 0).records();
            if (!oldest.isEmpty() && oldest.get(0).position() <= through) {
                erasures.add(new Storage.Erase(
                        stream.id(), Keys.chunk(shard.number(), 0), Keys.chunk(shard.number(), through + 1)));
            }
        }
        if (!erasures.isEmpty()) {
            committer.submit(0, group -> group.trim(stream, through, erasures)).join();
            erasures.forEach(storage::reclaim);
        }
    }
}
