package pumphouse.runtime.cluster;

import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import pumphouse.log.kafka.KafkaSettings;

/**
 * The Kafka and the Flink of a cluster.
 *
 * @param flink the REST address of a JobManager in session mode
 * @param checkpoints a folder that every JobManager and TaskManager reaches under this URI
 * @param parallelism of a job for which no other is asked
 * @param flinkSettings further settings of each job
 * @param runner the program that submits a job, so that Flink's jars stay out of this process
 */
public record ClusterSettings(
        KafkaSettings kafka,
        URI flink,
        URI checkpoints,
        int parallelism,
        Map<String, String> flinkSettings,
        Path runner) {
    /** State has this many key groups, so no more tasks can share it. */
    public static final int MOST_PARALLELISM = 128;

    public ClusterSettings {
        flinkSettings = Map.copyOf(flinkSettings);
    }

    /** That of the checkout or the installation from which this program was started. */
    public static Path defaultRunner() {
        return Path.of(System.getProperty("pumphouse.home", "."), "flink", "run");
    }

    /** Flink's settings may hold passwords. */
    @Override
    public String toString() {
        return kafka + ", Flink at " + flink;
    }
}
