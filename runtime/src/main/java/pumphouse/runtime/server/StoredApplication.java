package pumphouse.runtime.server;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.StartPoint;
import pumphouse.runtime.connect.Outset;
import pumphouse.sql.text.SqlText;

/**
 * All that the log keeps about an application, but for its cursor and its snapshots. It is stored as JSON.
 *
 * <p>Each deploy begins a new <em>generation</em>, with a snapshot of its own, so recovery never replays across a deploy.
 *
 * @param folder as in {@link Deployment#folder}
 * @param references the contents of each reference table
 * @param samples the records from which a source's columns were discovered
 * @param startAfter for each source, the position after which it takes records
 * @param shardCounts for each source, its shards when it was first deployed
 * @param startTime the log's time at the first deploy
 * @param requestedStart {@link Deployment#start}, for its connectors, and for an application that has not yet been able to begin
 * @param sinks those that drivers run, by name
 * @param outsets for each source with a connector that started at {@code latest}, or that a seek has moved
 */
public record StoredApplication(
        int version,
        String name,
        long generation,
        boolean running,
        List<SqlText> texts,
        @Nullable String folder,
        Map<String, StoredFile> references,
        Map<String, StoredFile> samples,
        Map<String, Long> startAfter,
        Map<String, Integer> shardCounts,
        long startTime,
        @Nullable StartPoint requestedStart,
        List<Placement> tables,
        Map<String, StoredSink> sinks,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        Map<String, Outset> outsets) {
    static final int FORMAT_VERSION = 1;

    /** The key in {@code startAfter} of the position at which the generation was made. No source has this name. */
    static final String ANY_SOURCE = "";

    /** A file whose content is among the log's snapshots, under {@code blob}. */
    public record StoredFile(String name, String blob, boolean uploaded) {}

    /** Whether it has been compiled and given a place in the log. Until then it waits for a sample. */
    public boolean hasBegun() {
        return !startAfter.isEmpty();
    }

    /** The position after which it took its first record. */
    long origin() {
        return startAfter.values().stream()
                .mapToLong(position -> position)
                .min()
                .orElse(0);
    }

    /** As {@link TableChanges#losses}. */
    public Map<String, String> lossesByDrop() {
        Map<String, String> losses = new LinkedHashMap<>();
        tables.forEach(table -> losses.put(table.storage(), table.table() + " would be removed"));
        return losses;
    }

    public StoredApplication withRunning(boolean changed) {
        return with(changed, tables, sinks, outsets);
    }

    public StoredApplication withTables(List<Placement> changed) {
        return with(running, changed, sinks, outsets);
    }

    StoredApplication withConnectors(Map<String, StoredSink> nowSinks, Map<String, Outset> nowOutsets) {
        return with(running, tables, nowSinks, nowOutsets);
    }

    private StoredApplication with(
            boolean nowRunning,
            List<Placement> nowTables,
            Map<String, StoredSink> nowSinks,
            Map<String, Outset> nowOutsets) {
        return new StoredApplication(
                version,
                name,
                generation,
                nowRunning,
                texts,
                folder,
                references,
                samples,
                startAfter,
                shardCounts,
                startTime,
                requestedStart,
                nowTables,
                nowSinks,
                nowOutsets);
    }
}
