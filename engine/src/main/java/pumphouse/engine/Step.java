package pumphouse.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.Decoded;
import pumphouse.rows.Batch;

/**
 * A run of the input log, taken through the application in one go. How the log is cut into steps changes no result.
 *
 * <p>Each row and each bad record has one position in the step, from 0 to {@code size - 1}.
 *
 * @param logTimes when the log took in each position; it never goes back, within a step or between steps
 * @param arrivals at most one for each source
 */
public record Step(int size, long[] logTimes, List<Arrivals> arrivals) {
    /**
     * What one source brings to a step. Arrays may be longer than their use.
     *
     * @param positions the position of each row, rising
     * @param badPositions the position of each bad record, rising
     * @param shards the shard of each row, from 0; null if all are in shard 0
     * @param envelope the SHARD_ID, PARTITION_KEY and SEQUENCE_NUMBER of each row; null if they are all NULL
     */
    public record Arrivals(
            String source,
            Decoded records,
            int[] positions,
            int[] badPositions,
            int @Nullable [] shards,
            @Nullable Batch envelope) {}
}
