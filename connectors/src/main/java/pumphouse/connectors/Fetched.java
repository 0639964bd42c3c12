package pumphouse.connectors;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one fetch gave.
 *
 * @param records in order; a few megabytes at most, unless one alone is larger
 * @param position from which a source that is opened afresh goes on with the next record. It is stored, so it starts with
 *     its format's version and holds no secret. Null to keep the one before
 * @param partitions how many the source has now. Each holds back the event-time bound until it has a row or is idle
 * @param caughtUp whether the system had nothing more a moment ago. Only then does time count as idle
 * @param pause how long to wait before the next fetch
 * @param notes for a source that must remember more than it can write with every fetch: the named parts of its position
 *     that have changed. An empty one is deleted
 */
public record Fetched(
        List<Incoming> records,
        byte @Nullable [] position,
        int partitions,
        boolean caughtUp,
        Duration pause,
        Map<String, byte[]> notes) {
    public Fetched(
            List<Incoming> records, byte @Nullable [] position, int partitions, boolean caughtUp, Duration pause) {
        this(records, position, partitions, caughtUp, pause, Map.of());
    }

    /** Nothing new, from a source of one partition. */
    public static Fetched nothing(Duration pause) {
        return new Fetched(List.of(), null, 1, true, pause);
    }

    public Fetched withRecords(List<Incoming> changed) {
        return new Fetched(changed, position, partitions, caughtUp, pause, notes);
    }
}
