package pumphouse.runtime.cluster;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Part;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;
import pumphouse.log.kafka.KafkaLog;

/**
 * What a cluster keeps about an application besides what one machine would. It is written with each generation.
 *
 * @param lineage the last generation that began with no state. Only a savepoint of the same lineage is restored
 * @param kept the parts that may take their state from the savepoint, which may be several generations old
 * @param inputs every stream that the lineage has read, by name
 * @param alerts for each alert, the hidden stream that holds its changes since its state began
 * @param parallelism null for the cluster's default
 * @param isExternal whether something else, such as Flink's Kubernetes operator, starts and stops its job
 * @param sinkSeeks counts them, so that the server which runs the sinks starts them again
 */
record Assignment(
        int version,
        long generation,
        long lineage,
        Set<Part> kept,
        Map<String, Origin> inputs,
        Map<String, String> alerts,
        @Nullable Integer parallelism,
        boolean isExternal,
        int sinkSeeks) {
    static final int FORMAT_VERSION = 1;

    private static final String KEYS = "assignment/";

    /** The fields are as in {@link JobDescription.Input}. A stream that this generation does not read has no offsets. */
    record Origin(int number, long streamId, List<Long> startOffsets) {
        Origin unread() {
            return new Origin(number, streamId, List.of());
        }

        boolean isUnread() {
            return startOffsets.isEmpty();
        }
    }

    static Optional<Assignment> find(StreamLog log, String application) {
        return log.value(KEYS + application)
                .map(stored -> VersionedJson.read(stored, Assignment.class, FORMAT_VERSION, "An application's job"));
    }

    static String keyOf(String application) {
        return KEYS + application;
    }

    /** Adds it to {@code transaction}, which then fails if the one that this server sees now has been replaced. */
    Transaction addTo(Transaction transaction, StreamLog log, String application) {
        String key = keyOf(application);
        return transaction.expect(key, log.value(key).orElse(null)).put(key, VersionedJson.write(this));
    }

    /** Whether an earlier generation's job may still be running, because whatever runs it has not put this one in its place. */
    boolean isUnapplied(KafkaLog log, String application) {
        return isExternal
                && generation > lineage
                && TablesTopic.find(log, application)
                        .flatMap(TablesTopic::lastMarker)
                        .filter(last -> last.progress().generation() >= generation)
                        .isEmpty();
    }

    Assignment withParallelism(int changed) {
        return new Assignment(version, generation, lineage, kept, inputs, alerts, changed, isExternal, sinkSeeks);
    }

    Assignment afterSinkSeek() {
        return new Assignment(
                version, generation, lineage, kept, inputs, alerts, parallelism, isExternal, sinkSeeks + 1);
    }
}
