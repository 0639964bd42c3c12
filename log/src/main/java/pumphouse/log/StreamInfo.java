package pumphouse.log;

import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A stream's description. Immutable.
 *
 * @param id never used again, even for a stream of the same name
 * @param shards every shard that it has had, by number
 * @param trimmedThrough retention has removed the records up to this position, and no later one
 * @param attributes whatever the stream's users keep with it, such as tags
 */
public record StreamInfo(
        long id,
        String name,
        long createdAt,
        Duration retention,
        List<Shard> shards,
        long trimmedThrough,
        SortedMap<String, String> attributes) {
    public static final Duration DEFAULT_RETENTION = Duration.ofDays(7);

    /** Starts the name of a stream that is the server's own, and that no client can name. */
    public static final String HIDDEN = "#";

    public StreamInfo {
        shards = List.copyOf(shards);
        attributes = Collections.unmodifiableSortedMap(new TreeMap<>(attributes));
    }

    /** With shards that divide the hash keys evenly. */
    public static StreamInfo create(long id, String name, int shardCount, Moment now) {
        BigInteger width = Shard.HASH_KEYS.divide(BigInteger.valueOf(shardCount));
        List<Shard> shards = new ArrayList<>();
        for (int number = 0; number < shardCount; number++) {
            BigInteger first = width.multiply(BigInteger.valueOf(number));
            BigInteger end = number == shardCount - 1 ? Shard.HASH_KEYS : first.add(width);
            shards.add(new Shard(number, first, end.subtract(BigInteger.ONE), List.of(), now, null));
        }
        return new StreamInfo(id, name, now.logTime(), DEFAULT_RETENTION, shards, 0, new TreeMap<>());
    }

    public boolean isHidden() {
        return name.startsWith(HIDDEN);
    }

    /** In the order of their hash keys, which they cover without a gap. */
    public List<Shard> openShards() {
        return shards.stream()
                .filter(Shard::isOpen)
                .sorted(Comparator.comparing(Shard::firstHashKey))
                .toList();
    }

    public StreamInfo withRetention(Duration changed) {
        return new StreamInfo(id, name, createdAt, changed, shards, trimmedThrough, attributes);
    }

    public StreamInfo withAttributes(Map<String, String> changed) {
        return new StreamInfo(id, name, createdAt, retention, shards, trimmedThrough, new TreeMap<>(changed));
    }

    /** Closes an open shard, and opens two, of which the upper starts at {@code hashKey}. */
    public StreamInfo split(int shard, BigInteger hashKey, Moment now) {
        Shard parent = shards.get(shard);
        if (!parent.isOpen()
                || hashKey.compareTo(parent.firstHashKey()) <= 0
                || hashKey.compareTo(parent.lastHashKey()) > 0) {
            throw new IllegalArgumentException("shard " + shard + " cannot be split at " + hashKey);
        }
        List<Shard> changed = new ArrayList<>(shards);
        changed.set(shard, parent.closedAt(now));
        changed.add(new Shard(
                changed.size(), parent.firstHashKey(), hashKey.subtract(BigInteger.ONE), List.of(shard), now, null));
        changed.add(new Shard(changed.size(), hashKey, parent.lastHashKey(), List.of(shard), now, null));
        return withShards(changed);
    }

    /** Closes two open shards that are adjacent, in either order, and opens one. */
    public StreamInfo merge(int shard, int adjacent, Moment now) {
        List<Shard> pair = Stream.of(shards.get(shard), shards.get(adjacent))
                .sorted(Comparator.comparing(Shard::firstHashKey))
                .toList();
        if (!pair.stream().allMatch(Shard::isOpen)
                || !pair.get(0)
                        .lastHashKey()
                        .add(BigInteger.ONE)
                        .equals(pair.get(1).firstHashKey())) {
            throw new IllegalArgumentException("shards " + shard + " and " + adjacent + " cannot be merged");
        }
        List<Shard> changed = new ArrayList<>(shards);
        pair.forEach(parent -> changed.set(parent.number(), parent.closedAt(now)));
        changed.add(new Shard(
                changed.size(),
                pair.get(0).firstHashKey(),
                pair.get(1).lastHashKey(),
                List.of(shard, adjacent),
                now,
                null));
        return withShards(changed);
    }

    public StreamInfo trimmedThrough(long position) {
        return new StreamInfo(id, name, createdAt, retention, shards, Math.max(trimmedThrough, position), attributes);
    }

    private StreamInfo withShards(List<Shard> changed) {
        return new StreamInfo(id, name, createdAt, retention, changed, trimmedThrough, attributes);
    }
}
