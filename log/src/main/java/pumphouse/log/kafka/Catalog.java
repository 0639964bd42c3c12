package pumphouse.log.kafka;

import java.io.Closeable;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import pumphouse.log.LogException;
import pumphouse.log.StreamCodec;
import pumphouse.log.StreamInfo;

/**
 * This server's copy of the log's values, among which are the descriptions of its streams. They are one compacted
 * partition, which a thread follows. Reading it costs no request.
 */
final class Catalog implements Closeable {
    /** The version of the format is in the name, so that one of another version is never misread. */
    static final String STREAM = StreamInfo.HIDDEN + "catalog-1";

    private static final String STREAM_KEYS = StreamInfo.HIDDEN + "stream/";
    private static final Duration FETCH_WAIT = Duration.ofMillis(500);

    private final TopicPartition partition;
    private final Consumer<byte[], byte[]> consumer;
    private final Runnable onChange;
    private final NavigableMap<String, byte[]> values = new ConcurrentSkipListMap<>();
    private final NavigableMap<String, StreamInfo> streams = new ConcurrentSkipListMap<>();
    private final Thread follower = new Thread(this::follow, "kafka-catalog");

    /** Every record before this offset is decided, and has been applied if it was committed. */
    private long offset;

    /** Whether the topic ends before {@link #offset}. The copy is then wrong for good, and nothing may be checked against it. */
    private boolean shrunk;

    private volatile boolean closed;

    Catalog(KafkaSettings settings, Runnable onChange) {
        this.onChange = onChange;
        partition = new TopicPartition(settings.topicOf(STREAM), 0);
        consumer = settings.newConsumer(FETCH_WAIT);
        consumer.assign(List.of(partition));
        consumer.seekToBeginning(List.of(partition));
        follower.setDaemon(true);
        follower.start();
    }

    static String keyOf(String stream) {
        return STREAM_KEYS + stream;
    }

    TopicPartition partition() {
        return partition;
    }

    Optional<byte[]> value(String key) {
        return Optional.ofNullable(values.get(key));
    }

    SortedMap<String, byte[]> values(String prefix) {
        SortedMap<String, byte[]> found = new TreeMap<>();
        values.subMap(prefix, prefix + Character.MAX_VALUE)
                .forEach((key, value) -> found.put(key.substring(prefix.length()), value));
        return found;
    }

    List<StreamInfo> streams() {
        return List.copyOf(streams.values());
    }

    Optional<StreamInfo> stream(String name) {
        return Optional.ofNullable(streams.get(name));
    }

    boolean has(StreamInfo stream) {
        return stream(stream.name()).filter(found -> found.id() == stream.id()).isPresent();
    }

    /** The stream as it is now. It is gone if it was deleted, even if another has its name. */
    StreamInfo current(StreamInfo stream) {
        return stream(stream.name())
                .filter(found -> found.id() == stream.id())
                .orElseThrow(() -> LogException.noSuchStream(stream.name()));
    }

    /** Waits for all that comes before {@code wanted}, for as long as there is progress. */
    synchronized void await(long wanted) {
        try {
            while (offset < wanted && !shrunk) {
                long before = offset;
                TimeUnit.MILLISECONDS.timedWait(this, KafkaSettings.PATIENCE.toMillis());
                if (offset == before && !shrunk) {
                    throw Failures.timeout("the topic " + partition.topic());
                }
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw Failures.of(interrupted);
        }
        if (shrunk) {
            throw Failures.shrunk(partition);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        consumer.wakeup();
        notifyAll();
    }

    /**
     * A poll returns as soon as the position moves, even past records that are not shown. Whatever makes one fail also makes
     * writes fail, and those report it.
     */
    private void follow() {
        try (consumer) {
            while (!closed) {
                try {
                    ConsumerRecords<byte[], byte[]> records = consumer.poll(FETCH_WAIT);
                    records.forEach(this::apply);
                    advance(consumer.position(partition));
                    if (!records.isEmpty()) {
                        onChange.run();
                    }
                } catch (WakeupException closing) {
                    return;
                } catch (OffsetOutOfRangeException pastTheEnd) {
                    giveUp();
                    return;
                } catch (KafkaException unavailable) {
                    LockSupport.parkNanos(FETCH_WAIT.toNanos());
                }
            }
        }
    }

    private void apply(ConsumerRecord<byte[], byte[]> record) {
        String key = new String(record.key(), StandardCharsets.UTF_8);
        byte[] value = record.value();
        values.compute(key, (same, old) -> value);
        if (key.startsWith(STREAM_KEYS)) {
            streams.compute(
                    key.substring(STREAM_KEYS.length()),
                    (name, old) -> value == null ? null : StreamCodec.decode(value));
        }
    }

    private synchronized void giveUp() {
        shrunk = true;
        notifyAll();
    }

    private synchronized void advance(long reached) {
        if (reached > offset) {
            offset = reached;
            notifyAll();
        }
    }
}
