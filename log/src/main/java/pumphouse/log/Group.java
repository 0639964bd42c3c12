package pumphouse.log;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The requests that share one write, and so one sync and one log time. Each method checks its request before it changes
 * anything, so that one refusal leaves the others whole.
 */
final class Group {
    private final Storage storage;
    private final long logTime;
    private final List<Storage.Change> changes = new ArrayList<>();
    private final Map<String, Optional<byte[]>> values = new HashMap<>();
    private final Map<ShardKey, Chunk> chunks = new LinkedHashMap<>();
    private final Map<ShardKey, Long> shardEnds = new HashMap<>();
    private final Map<Long, Long> appended = new HashMap<>();
    private final Map<Long, Router> routers = new HashMap<>();
    private SortedMap<String, StreamInfo> streams;
    private long position;

    // A record mostly goes where the one before it went.
    private String lastPartitionKey = "";
    private byte[] lastPartitionKeyBytes = {};
    private ShardKey lastShard = new ShardKey(0, 0);
    private @Nullable Chunk lastChunk;

    /** One shard among those of all streams. */
    record ShardKey(long stream, int shard) {}

    Group(Storage storage, Head head, long now) {
        this.storage = storage;
        logTime = Math.max(head.last().logTime(), now);
        streams = head.streams();
        position = head.last().position();
    }

    Head head() {
        return new Head(new Moment(position, logTime), streams);
    }

    /** The last position of each shard that has gained records. */
    Map<ShardKey, Long> shardEnds() {
        return shardEnds;
    }

    /** How many records each stream has gained. */
    Map<Long, Long> appended() {
        return appended;
    }

    Receipt apply(Transaction transaction) {
        transaction.expected().forEach(this::check);
        List<StreamInfo> targets = transaction.appends().stream()
                .map(append -> head().current(append.stream()))
                .toList();
        long firstPosition = position + 1;
        int[] shards = new int
                [transaction.appends().stream()
                        .mapToInt(append -> append.records().size())
                        .sum()];
        int count = 0;
        for (int index = 0; index < targets.size(); index++) {
            StreamInfo stream = targets.get(index);
            appended.merge(
                    stream.id(),
                    (long) transaction.appends().get(index).records().size(),
                    Long::sum);
            Router router = routers.computeIfAbsent(stream.id(), id -> new Router(stream));
            for (NewRecord record : transaction.appends().get(index).records()) {
                shards[count++] = append(stream, router, record);
            }
        }
        Receipt receipt = new Receipt(
                logTime, shards, LongStream.rangeClosed(firstPosition, position).toArray());
        transaction.values(receipt).forEach((key, value) -> {
            values.put(key, value);
            changes.add(new Storage.Put(Keys.CATALOG, Keys.text(Keys.VALUES + key), value.orElse(null)));
        });
        return receipt;
    }

    StreamInfo create(String name, int shardCount, UnaryOperator<StreamInfo> setUp) {
        if (streams.containsKey(name)) {
            throw LogException.streamExists(name);
        }
        return save(setUp.apply(StreamInfo.create(nextMoment().position(), name, shardCount, nextMoment())));
    }

    StreamInfo change(StreamInfo stream, BiFunction<StreamInfo, Moment, StreamInfo> change) {
        return save(change.apply(head().current(stream), nextMoment()));
    }

    StreamInfo delete(StreamInfo stream) {
        StreamInfo current = head().current(stream);
        streams = new TreeMap<>(streams);
        streams.remove(stream.name());
        changes.add(new Storage.Put(Keys.CATALOG, Keys.text(Keys.STREAMS + stream.name()), null));
        return current;
    }

    StreamInfo trim(StreamInfo stream, long through, List<Storage.Erase> erasures) {
        StreamInfo trimmed = save(head().current(stream).trimmedThrough(through));
        changes.addAll(erasures);
        return trimmed;
    }

    /** Everything to write; nothing if every request was refused. */
    List<Storage.Change> finish() {
        chunks.forEach(this::store);
        if (!changes.isEmpty()) {
            changes.add(new Storage.Put(Keys.CATALOG, Keys.HEAD, Head.encode(head().last())));
        }
        return changes;
    }

    private void check(String key, Optional<byte[]> expected) {
        byte[] actual = values.containsKey(key)
                ? values.get(key).orElse(null)
                : storage.get(Keys.CATALOG, Keys.text(Keys.VALUES + key));
        if (!Arrays.equals(actual, expected.orElse(null))) {
            throw LogException.conflict(key);
        }
    }

    private int append(StreamInfo stream, Router router, NewRecord record) {
        if (!record.partitionKey().equals(lastPartitionKey)) {
            lastPartitionKey = record.partitionKey();
            lastPartitionKeyBytes = lastPartitionKey.getBytes(StandardCharsets.UTF_8);
        }
        int shard = router.shardOf(record, lastPartitionKeyBytes);
        Chunk chunk = lastChunk;
        if (chunk == null || lastShard.stream() != stream.id() || lastShard.shard() != shard) {
            lastShard = new ShardKey(stream.id(), shard);
            chunk = chunks.computeIfAbsent(lastShard, absent -> new Chunk());
            lastChunk = chunk;
        }
        chunk.add(++position, lastPartitionKeyBytes, record);
        if (chunk.isFull()) {
            store(lastShard, chunk);
            chunks.remove(lastShard);
            lastChunk = null;
        }
        return shard;
    }

    private void store(ShardKey key, Chunk chunk) {
        changes.add(
                new Storage.Put(key.stream(), Keys.chunk(key.shard(), chunk.lastPosition()), chunk.encode(logTime)));
        shardEnds.put(key, chunk.lastPosition());
    }

    /** A change to a stream takes a position of its own, which no record has. */
    private Moment nextMoment() {
        return new Moment(position + 1, logTime);
    }

    private StreamInfo save(StreamInfo stream) {
        changes.add(new Storage.Put(Keys.CATALOG, Keys.text(Keys.STREAMS + stream.name()), StreamCodec.encode(stream)));
        position++;
        streams = new TreeMap<>(streams);
        streams.put(stream.name(), stream);
        routers.remove(stream.id());
        return stream;
    }
}
