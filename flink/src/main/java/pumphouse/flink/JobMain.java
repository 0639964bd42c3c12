package pumphouse.flink;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import pumphouse.flink.job.Job;
import pumphouse.flink.kafka.KafkaOutput;
import pumphouse.flink.kafka.KafkaPartitions;
import pumphouse.runtime.cluster.JobDescription;

/**
 * Submits the job that a file describes. Flink's own client and its Kubernetes operator run this class, with the path
 * of a {@link JobDescription} as its argument.
 */
public final class JobMain {
    /** These give way to the description's settings, and not to the cluster's. */
    private static final Map<String, String> DEFAULTS = Map.of(
            "execution.checkpointing.interval", "1s",
            "execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION",
            "restart-strategy.type", "exponential-delay",
            "restart-strategy.exponential-delay.max-backoff", "15s");

    /** Results would be wrong, or a changed application could not start, with any other value. */
    static final Map<String, String> REQUIRED = Map.of(
            "execution.runtime-mode", "STREAMING",
            "execution.checkpointing.mode", "EXACTLY_ONCE",
            "execution.checkpointing.unaligned.enabled", "false",
            "execution.state-recovery.ignore-unclaimed-state", "true",
            "execution.buffer-timeout.interval", "0ms",
            "pipeline.object-reuse", "true",
            "pipeline.generic-types", "false");

    private JobMain() {}

    public static void main(String[] arguments) throws Exception {
        if (arguments.length != 1) {
            throw new IllegalArgumentException("Give the path of one job's description");
        }
        var unused = submit(Files.readAllBytes(Path.of(arguments[0])), Map.of());
    }

    /** {@code client} says how to reach Flink, where whatever runs this has not. */
    static JobID submit(byte[] json, Map<String, String> client) throws Exception {
        JobDescription description = JobDescription.read(json);
        Map<String, String> settings = new HashMap<>(DEFAULTS);
        List.of(description.flink(), REQUIRED, client).forEach(settings::putAll);
        StreamExecutionEnvironment environment =
                StreamExecutionEnvironment.getExecutionEnvironment(Configuration.fromMap(settings));
        Topology.add(environment, () -> Job.compile(JobDescription.read(json)), KafkaPartitions::new)
                .sinkTo(KafkaOutput.sinkOf(description))
                .name("Kafka")
                .uid(description.name() + " Kafka");
        return environment.executeAsync("pumphouse " + description.name()).getJobID();
    }
}
