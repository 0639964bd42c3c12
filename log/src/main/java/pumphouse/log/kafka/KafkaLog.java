package pumphouse.log.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import pumphouse.log.Bookmark;
import pumphouse.log.IngestCounts;
import pumphouse.log.Log;
import pumphouse.log.LogException;
import pumphouse.log.LogRecord;
import pumphouse.log.Moment;
import pumphouse.log.Page;
import pumphouse.log.PageBuilder;
import pumphouse.log.Receipt;
import pumphouse.log.Shard;
import pumphouse.log.Snapshots;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.StreamReader;
import pumphouse.log.Tally;
import pumphouse.log.Transaction;

/**
 * A log that any number of servers share. A stream is a topic, and a shard a partition.
 *
 * <p>It differs from the log of one machine in this: there is no order across shards; shards cannot be split or merged; log
 * time is the broker's; and a transaction that has no value is not atomic, so one that fails may have been kept in part.
 */
public final class KafkaLog implements StreamLog {
    private static final System.Logger LOGGER = System.getLogger(KafkaLog.class.getName());

    /** A sequence number has 18 digits for a position, and must have room for the one after. */
    private static final long GREATEST_POSITION = 999_999_999_999_999_998L;

    /** Listeners are called at least this often, so that they keep up their interest in the shards that they wait on. */
    private static final Duration REMINDER = Ends.INTEREST.dividedBy(6);

    private final KafkaSettings settings;
    private final InstantSource clock;
    private final Topics topics;
    private final Catalog catalog;
    private final Appender appender;
    private final Transactor transactor;
    private final Scanners scanners;
    private final Ends ends;
    private final StreamChanges changes;
    private final Tallies tallies = new Tallies(this);
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final AtomicReference<IngestCounts> ingested = new AtomicReference<>(IngestCounts.NONE);
    private final AtomicLong queuedBytes = new AtomicLong();
    private final ExecutorService workers = Executors.newCachedThreadPool(daemons("kafka-admin"));
    private final ScheduledExecutorService timers = Executors.newScheduledThreadPool(4, daemons("kafka-watcher"));
    private volatile long freeBytes = Long.MAX_VALUE;
    private volatile boolean healthy = true;

    private KafkaLog(KafkaSettings settings, InstantSource clock, Topics topics) {
        this.settings = settings;
        this.clock = clock;
        this.topics = topics;
        catalog = new Catalog(settings, this::tellListeners);
        appender = new Appender(settings, clock);
        transactor = new Transactor(settings, catalog, clock);
        scanners = new Scanners(settings);
        ends = new Ends(topics, catalog);
        changes = new StreamChanges(this, settings, topics, catalog, clock);
        every(Ends.POLL, () -> {
            if (ends.poll()) {
                tellListeners();
            }
        });
        every(REMINDER, this::tellListeners);
        every(REMINDER, changes::purge);
        every(REMINDER, () -> freeBytes = topics.freeBytes());
    }

    /** Returns once it has read the catalog, which it creates if there is none. It takes only {@link SafeBrokers}. */
    public static KafkaLog open(KafkaSettings settings, InstantSource clock) {
        Runnable undo = () -> {};
        try {
            Topics topics = new Topics(settings);
            undo = topics::close;
            topics.checkBrokers();
            topics.ensure(settings.topicOf(Catalog.STREAM), 1, Topics.FOR_CATALOG);
            KafkaLog log = new KafkaLog(settings, clock, topics);
            undo = log::close;
            log.catchUp();
            return log;
        } catch (KafkaException | LogException failure) {
            undo.run();
            throw new LogException(
                    LogException.Reason.UNAVAILABLE,
                    "Cannot use " + settings,
                    failure.getCause() == null ? failure : failure.getCause());
        }
    }

    public KafkaSettings settings() {
        return settings;
    }

    @Override
    public long now() {
        return clock.millis();
    }

    @Override
    public boolean isHealthy() {
        return healthy;
    }

    @Override
    public boolean hasRoom() {
        return freeBytes >= Log.RESERVED_DISK_BYTES;
    }

    /** On the fullest disk of any broker, a few seconds ago. */
    @Override
    public int largestRecord() {
        return KafkaSettings.LARGEST_RECORD;
    }

    @Override
    public long freeBytes() {
        return freeBytes;
    }

    @Override
    public List<StreamInfo> streams() {
        return catalog.streams();
    }

    @Override
    public Optional<StreamInfo> stream(String name) {
        return catalog.stream(name);
    }

    @Override
    public CompletableFuture<StreamInfo> createStream(String name, int shards, UnaryOperator<StreamInfo> setUp) {
        return CompletableFuture.supplyAsync(() -> changes.create(name, shards, setUp), workers);
    }

    @Override
    public CompletableFuture<StreamInfo> changeStream(
            StreamInfo stream, BiFunction<StreamInfo, Moment, StreamInfo> change) {
        return CompletableFuture.supplyAsync(() -> changes.change(stream, change), workers);
    }

    @Override
    public CompletableFuture<Void> deleteStream(StreamInfo stream) {
        return CompletableFuture.runAsync(() -> changes.delete(stream), workers);
    }

    @Override
    public CompletableFuture<Receipt> ingest(Transaction transaction) {
        return admit(transaction).whenComplete((receipt, failure) -> {
            if (failure == null) {
                ingested.updateAndGet(counts -> counts.withCommitted(transaction));
            } else if (Failures.of(failure).isRetryable()) {
                ingested.updateAndGet(IngestCounts::withRefusal);
            }
        });
    }

    @Override
    public IngestCounts ingestCounts() {
        return requireNonNull(ingested.get());
    }

    @Override
    public CompletableFuture<Receipt> commit(Transaction transaction) {
        return write(
                transaction.bytes(),
                () -> transaction.keys().isEmpty()
                        ? appender.append(() -> Sending.recordsOf(transaction, settings, catalog))
                        : transactor.commit(transaction));
    }

    /** Puts the passing of time in each shard. With {@code afterOutage}, the time since the last does not count as idle. */
    public CompletableFuture<Receipt> heartbeat(StreamInfo stream, boolean afterOutage) {
        String topic = settings.topicOf(stream.name());
        return write(
                0,
                () -> appender.append(() -> catalog.current(stream).shards().stream()
                        .map(shard -> KafkaRecords.heartbeat(topic, shard.number(), afterOutage))
                        .toList()));
    }

    /** Values then also show all that any other server had committed before the call. */
    @Override
    public CompletableFuture<?> settle() {
        return write(0, () -> appender.flush().thenCompose(flushed -> transactor.commit(new Transaction())));
    }

    /** Waits until values and streams show all that any server had committed before the call. It writes nothing. */
    public void catchUp() {
        topics.offsets(List.of(catalog.partition()), OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED)
                .values()
                .forEach(catalog::await);
    }

    @Override
    public Optional<byte[]> value(String key) {
        return catalog.value(key);
    }

    @Override
    public SortedMap<String, byte[]> values(String prefix) {
        return catalog.values(prefix);
    }

    @Override
    public Snapshots snapshots() {
        return new ValueSnapshots(this);
    }

    @Override
    public Runnable onCommit(Runnable listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    @Override
    public boolean mayHaveAfter(StreamInfo stream, int shard, long position) {
        return ends.mayHaveAfter(stream, shard, position);
    }

    @Override
    public long positionBound() {
        return GREATEST_POSITION;
    }

    /** Before the oldest retained record of each shard. */
    public Bookmark start(StreamInfo stream) {
        return topics.offsets(catalog.current(stream), OffsetSpec.earliest());
    }

    @Override
    public Bookmark end(StreamInfo stream) {
        return ends.of(stream);
    }

    @Override
    public Tally tally(StreamInfo stream) {
        return tallies.of(stream);
    }

    /** How far a consumer group has said that it has come. */
    public Bookmark committedBy(String group, StreamInfo stream) {
        return topics.committedBy(group, stream);
    }

    @Override
    public Bookmark bookmarkBefore(StreamInfo stream, long time) {
        Bookmark end = end(stream);
        Bookmark found = topics.offsets(stream, OffsetSpec.forTimestamp(Math.max(0, time)));
        return new Bookmark(stream.shards().stream()
                .map(shard -> (found.in(shard.number()) < 0 ? end : found).in(shard.number()))
                .toList());
    }

    @Override
    public Page read(StreamInfo stream, int shard, long after, int mostRecords, long mostBytes) {
        return read(stream, shard, after, ends.of(stream, shard), mostRecords, mostBytes);
    }

    /**
     * Offers a shard's records, hidden ones too,  until one is refused or
     * lies past {@code upTo}, which the shard must have reached. Returns the position after which to go on.
     */
    public long scan(
            StreamInfo stream, int shard, long after, long upTo, BiPredicate<KafkaRecords.Kind, LogRecord> taker) {
        return scanners.scan(
                stream,
                shard,
                after,
                upTo,
                record -> taker.test(KafkaRecords.kindOf(record), KafkaRecords.toLogRecord(stream.id(), record)));
    }

    @Override
    public StreamReader reader(StreamInfo stream, Bookmark after) {
        return new KafkaReader(this, stream, after);
    }

    /**
     * Removes the records that are older than the stream's retention, but none after {@code neededAfter}. It blocks. The
     * stream's {@link StreamInfo#trimmedThrough} becomes the sum over its shards.
     */
    public void trim(StreamInfo stream, Bookmark neededAfter) {
        Bookmark expired = bookmarkBefore(stream, now() - stream.retention().toMillis());
        Bookmark start = start(stream);
        Bookmark through = new Bookmark(stream.shards().stream()
                .map(Shard::number)
                .map(shard -> Math.max(start.in(shard), Math.min(expired.in(shard), neededAfter.in(shard))))
                .toList());
        if (!start.hasReached(through)) {
            topics.removeThrough(stream, through);
            long sum = through.positions().stream().mapToLong(Long::longValue).sum();
            changes.change(stream, (current, now) -> current.trimmedThrough(sum));
        }
    }

    @Override
    public void close() {
        timers.shutdownNow();
        workers.shutdownNow();
        appender.close();
        transactor.close();
        scanners.close();
        catalog.close();
        topics.close();
    }

    Page read(StreamInfo stream, int shard, long after, long upTo, int mostRecords, long mostBytes) {
        PageBuilder page = new PageBuilder(mostRecords, mostBytes);
        return page.build(scan(
                stream, shard, after, upTo, (kind, record) -> kind != KafkaRecords.Kind.DATA || page.offer(record)));
    }

    static LogException closed() {
        return new LogException(LogException.Reason.UNAVAILABLE, "The log is closed");
    }

    static ThreadFactory daemons(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    private CompletableFuture<Receipt> admit(Transaction transaction) {
        if (queuedBytes.get() > Log.MOST_QUEUED_BYTES) {
            return CompletableFuture.failedFuture(new LogException(
                    LogException.Reason.OVERLOADED, "Records are arriving faster than Kafka takes them"));
        }
        return hasRoom()
                ? commit(transaction)
                : CompletableFuture.failedFuture(
                        new LogException(LogException.Reason.DISK_FULL, "The disk of a Kafka broker is nearly full"));
    }

    /** Counts the bytes while they wait, and makes any failure the log's own. */
    private CompletableFuture<Receipt> write(long bytes, Supplier<CompletableFuture<Receipt>> writing) {
        queuedBytes.addAndGet(bytes);
        CompletableFuture<Receipt> answer = new CompletableFuture<>();
        var unused = CompletableFuture.completedFuture(writing)
                .thenCompose(Supplier::get)
                .whenComplete((receipt, failure) -> {
                    queuedBytes.addAndGet(-bytes);
                    healthy = failure == null || Failures.of(failure).reason() != LogException.Reason.UNAVAILABLE;
                    if (failure == null) {
                        answer.complete(receipt);
                    } else {
                        answer.completeExceptionally(Failures.of(failure));
                    }
                });
        return answer;
    }

    /** The threads that call it must outlive a listener's failure. */
    private void tellListeners() {
        for (Runnable listener : listeners) {
            try {
                listener.run();
            } catch (RuntimeException failure) {
                LOGGER.log(System.Logger.Level.WARNING, "A reader of the log could not be woken", failure);
            }
        }
    }

    private void every(Duration interval, Runnable task) {
        Runnable guarded = () -> {
            try {
                task.run();
            } catch (LogException unavailable) {
                // Reads and writes report it, and the next turn tries again.
            }
        };
        var unused = timers.scheduleWithFixedDelay(guarded, 0, interval.toMillis(), TimeUnit.MILLISECONDS);
    }
}
