package pumphouse.flink;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.streaming.api.environment.LocalStreamEnvironment;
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
        var unused = submit(Files.readAllBytes(Path.of(arguments[0])), settings -> {
            StreamExecutionEnvironment given = StreamExecutionEnvironment.getExecutionEnvironment(settings);
            if (given instanceof LocalStreamEnvironment) {
                throw new IllegalStateException("No cluster was given. Submit with `flink run`, or with flink/run");
            }
            return given;
        });
    }

    /** Submits to the JobManager that the description names, with {@code jars} for its class path. */
    static JobID submitRemotely(byte[] json, List<String> jars) throws Exception {
        return submit(
                json,
                settings -> new StreamExecutionEnvironment(settings.set(DeploymentOptions.TARGET, "remote")
                        .set(RestOptions.RETRY_MAX_ATTEMPTS, 3)
                        .set(PipelineOptions.JARS, jars)));
    }

    private static JobID submit(byte[] json, Function<Configuration, StreamExecutionEnvironment> cluster)
            throws Exception {
        JobDescription description = JobDescription.read(json);
        Map<String, String> settings = new HashMap<>(DEFAULTS);
        settings.putAll(description.flink());
        settings.putAll(REQUIRED);
        StreamExecutionEnvironment environment = cluster.apply(Configuration.fromMap(settings));
        Topology.add(environment, () -> Job.compile(JobDescription.read(json)), KafkaPartitions::new)
                .sinkTo(KafkaOutput.sinkOf(description))
                .name("Kafka")
                .uid(description.name() + " Kafka");
        return environment.executeAsync("pumphouse " + description.name()).getJobID();
    }
}
