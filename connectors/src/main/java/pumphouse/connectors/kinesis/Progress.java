package pumphouse.connectors.kinesis;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.kinesis.model.Shard;

/**
 * How far each shard of a stream has been read, and which may be read next. It is the source's position, stored as JSON.
 *
 * @param created when the stream was made, which tells it from a later one of its name
 * @param since a shard from which nothing has been read is read from this time
 * @param shards in the order in which they were listed
 */
record Progress(int version, long created, long since, Map<String, Place> shards) {
    private static final int FORMAT_VERSION = 1;
    private static final int NO_PARTITION = -1;
    private static final ObjectMapper JSON = new ObjectMapper();

    /**
     * @param partition the source's partition that the shard feeds, once its parents have ended
     * @param after the sequence number of the last record that was taken
     * @param readTo every record that arrived before this time has been taken; 0 if that is not known yet
     */
    record Place(
            List<String> parents, int partition, @Nullable String after, long readTo, boolean ended) {
        boolean readable() {
            return partition != NO_PARTITION && !ended;
        }
    }

    static Progress start(long created, long since) {
        return new Progress(FORMAT_VERSION, created, since, new LinkedHashMap<>());
    }

    static Progress decode(byte[] position) throws IOException {
        JsonNode stored = JSON.readTree(position);
        if (stored.path("version").asInt() != FORMAT_VERSION) {
            throw new IOException(
                    "The position is in format " + stored.path("version") + ", which this program cannot read");
        }
        return JSON.treeToValue(stored, Progress.class);
    }

    byte[] encode() throws IOException {
        return JSON.writeValueAsBytes(this);
    }

    Place of(String shard) {
        return requireNonNull(shards.get(shard));
    }

    /** Takes the stream's shards as they are now. Gives those that have expired before they were read to their end. */
    List<String> follow(List<Shard> listed) {
        Set<String> present = listed.stream().map(Shard::shardId).collect(Collectors.toSet());
        List<String> lost = shards.keySet().stream()
                .filter(shard -> !present.contains(shard) && !of(shard).ended())
                .toList();
        shards.keySet().retainAll(present);
        for (Shard shard : listed) {
            List<String> parents = Stream.of(shard.parentShardId(), shard.adjacentParentShardId())
                    .filter(Objects::nonNull)
                    .toList();
            shards.putIfAbsent(shard.shardId(), new Place(parents, NO_PARTITION, null, 0, false));
        }
        return lost;
    }

    /** The shards whose parents have ended, and which have not. Each has a partition that no other of them has. */
    List<String> readable() {
        BitSet taken = new BitSet();
        shards.values().stream().filter(Place::readable).forEach(place -> taken.set(place.partition()));
        shards.replaceAll((shard, place) -> {
            if (place.ended() || place.readable() || !place.parents().stream().allMatch(this::isOver)) {
                return place;
            }
            int partition = place.parents().stream()
                    .filter(shards::containsKey)
                    .map(parent -> of(parent).partition())
                    .filter(inherited -> inherited != NO_PARTITION && !taken.get(inherited))
                    .findFirst()
                    .orElseGet(() -> taken.nextClearBit(0));
            taken.set(partition);
            return new Place(place.parents(), partition, null, 0, false);
        });
        return shards.keySet().stream().filter(shard -> of(shard).readable()).toList();
    }

    int partitions() {
        return 1
                + Math.max(
                        0,
                        shards.values().stream()
                                .mapToInt(Place::partition)
                                .max()
                                .orElse(0));
    }

    /** Whether a shard has ended whose children are not known yet. */
    boolean lacksChildren() {
        Set<String> parents = shards.values().stream()
                .flatMap(place -> place.parents().stream())
                .collect(Collectors.toSet());
        return shards.keySet().stream().anyMatch(shard -> of(shard).ended() && !parents.contains(shard));
    }

    /** With {@code after} null, no record was taken. */
    void advance(String shard, @Nullable String after, long readTo, boolean ended) {
        Place place = of(shard);
        shards.put(
                shard,
                new Place(place.parents(), place.partition(), after == null ? place.after() : after, readTo, ended));
    }

    private boolean isOver(String shard) {
        return !shards.containsKey(shard) || of(shard).ended();
    }
}
