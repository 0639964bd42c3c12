package pumphouse.log.kafka;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import pumphouse.log.Bookmark;
import pumphouse.log.StreamInfo;

/** Where the shards end that someone is waiting on. Kafka tells nobody of a write, so this asks, for all of them at once. */
final class Ends {
    static final Duration POLL = Duration.ofMillis(50);

    /** A shard is watched for this long after the last question about it. */
    static final Duration INTEREST = Duration.ofSeconds(30);

    private final Topics topics;
    private final Catalog catalog;
    private final Map<Key, Watch> watched = new ConcurrentHashMap<>();

    private final AtomicBoolean moved = new AtomicBoolean();

    private record Key(long stream, int shard) {}

    private record Watch(StreamInfo stream, TopicPartition partition, long end, long askedAt) {}

    Ends(Topics topics, Catalog catalog) {
        this.topics = topics;
        this.catalog = catalog;
    }

    /** Of a shard that is not watched yet, it is true. */
    boolean mayHaveAfter(StreamInfo stream, int shard, long position) {
        Watch watch = watched.compute(
                new Key(stream.id(), shard),
                (key, old) -> old == null
                        ? new Watch(stream, topics.partitionOf(stream, shard), -1, System.nanoTime())
                        : new Watch(stream, old.partition, old.end, System.nanoTime()));
        return watch.end < 0 || watch.end > position;
    }

    /** Asks Kafka. A transaction that is still open lies after the end, and so does all that follows it. */
    Bookmark of(StreamInfo stream) {
        Bookmark end = topics.offsets(catalog.current(stream), OffsetSpec.latest());
        stream.shards().forEach(shard -> move(new Key(stream.id(), shard.number()), end.in(shard.number())));
        return end;
    }

    long of(StreamInfo stream, int shard) {
        TopicPartition partition = topics.partitionOf(catalog.current(stream), shard);
        long end = latest(List.of(partition)).getOrDefault(partition, 0L);
        move(new Key(stream.id(), shard), end);
        return end;
    }

    /** Returns whether any has moved since the last call. */
    boolean poll() {
        watched.values()
                .removeIf(
                        watch -> !catalog.has(watch.stream) || System.nanoTime() - watch.askedAt > INTEREST.toNanos());
        Map<Key, Watch> asked = Map.copyOf(watched);
        Map<TopicPartition, Long> ends = asked.isEmpty()
                ? Map.of()
                : latest(asked.values().stream().map(Watch::partition).toList());
        asked.forEach((key, watch) -> move(key, ends.getOrDefault(watch.partition, -1L)));
        return moved.getAndSet(false);
    }

    private Map<TopicPartition, Long> latest(List<TopicPartition> partitions) {
        return topics.offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
    }

    private void move(Key key, long end) {
        watched.computeIfPresent(key, (same, old) -> {
            if (end <= old.end) {
                return old;
            }
            moved.set(true);
            return new Watch(old.stream, old.partition, end, old.askedAt);
        });
    }
}
