package pumphouse.engine;

import java.util.Map;
import java.util.Set;
import pumphouse.rows.Batch;

/**
 * What an application is given before its first row.
 *
 * @param startTime the log's time at the first start, and so CURRENT_TIMESTAMP
 * @param references the rows of every reference table, by name
 * @param shardCounts the shards of each source that has more than one
 * @param sortedSources event-time sources whose rows will arrive in time order: they need no lateness, and none is ahead
 * @param partlyDecodedSources sources with fields left undecoded: an error then quotes the record rather than the row
 * @param partitions into how many instances each keyed operator is divided, by key group; it changes no result
 */
public record Setup(
        long startTime,
        Map<String, Batch> references,
        Map<String, Integer> shardCounts,
        Set<String> sortedSources,
        Set<String> partlyDecodedSources,
        int partitions) {}
