package pumphouse.flink.host;

import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import pumphouse.engine.spread.Seat;
import pumphouse.engine.state.KeyHashes;

/**
 * A parcel, addressed for Flink.
 *
 * @param key one that Flink puts in a key group of the task that the parcel is for
 */
public record Envelope(int stage, int key, byte[] parcel) {
    /** Flink hashes a key to find its group, so each group is reached by the least number that falls in it. */
    private static final int[] KEYS = IntStream.range(0, KeyHashes.KEY_GROUPS)
            .map(group -> IntStream.iterate(0, key -> key + 1)
                    .filter(key -> KeyGroupRangeAssignment.assignToKeyGroup(key, KeyHashes.KEY_GROUPS) == group)
                    .findFirst()
                    .orElseThrow())
            .toArray();

    /** Flink divides key groups among {@code tasks} just as the engine does. */
    public static Seat.Post post(int tasks, Consumer<Envelope> output) {
        return (stage, task, parcel) ->
                output.accept(new Envelope(stage, keyOf(Seat.firstKeyGroup(task, tasks)), parcel));
    }

    static int keyOf(int keyGroup) {
        return KEYS[keyGroup];
    }
}
