package pumphouse.benchmarks.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import pumphouse.benchmarks.BenchmarkFailure;
import pumphouse.benchmarks.server.Service;
import pumphouse.benchmarks.server.Tools;

/** A broker, a JobManager and two TaskManagers of one slot each, from {@code deploy/local-cluster}. */
public final class LocalCluster implements AutoCloseable {
    public static final String BROKER = "kafka";
    public static final List<String> TASK_MANAGERS = List.of("taskmanager-1", "taskmanager-2");

    private static final String HOST = "127.0.0.1";
    private static final Duration POLL = Duration.ofMillis(200);

    private final Path folder;
    private final int brokerPort = Service.freePort();
    private final int flinkPort = Service.freePort();
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Thread stopper = new Thread(this::kill);

    public LocalCluster(Path folder, List<String> javaOptions) throws IOException, InterruptedException {
        this.folder = folder;
        ProcessBuilder start = script("start");
        start.environment()
                .putAll(Map.of(
                        "KAFKA_PORT", Integer.toString(brokerPort),
                        "KAFKA_CONTROLLER_PORT", Integer.toString(Service.freePort()),
                        "FLINK_PORT", Integer.toString(flinkPort),
                        "FLINK_RPC_PORT", Integer.toString(Service.freePort()),
                        "SLOTS", "1",
                        "JAVA_OPTS", String.join(" ", javaOptions)));
        Runtime.getRuntime().addShutdownHook(stopper);
        if (start.start().waitFor() != 0) {
            close();
            throw new BenchmarkFailure("The cluster did not start");
        }
    }

    public String brokers() {
        return HOST + ":" + brokerPort;
    }

    /** What every job on it is run with. */
    public Map<String, String> jobSettings() {
        return Map.of(
                "rest.address",
                HOST,
                "rest.port",
                Integer.toString(flinkPort),
                "parallelism.default",
                Integer.toString(TASK_MANAGERS.size()),
                "execution.checkpointing.interval",
                "5s",
                "execution.checkpointing.dir",
                folder.resolve("checkpoints").toUri().toString(),
                "restart-strategy.type",
                "none");
    }

    /** The processor time that some parts have used so far. */
    public Duration cpuOf(List<String> parts) throws IOException {
        Duration total = Duration.ZERO;
        for (String part : parts) {
            long pid = Long.parseLong(
                    Files.readString(folder.resolve(part + ".pid")).strip());
            total = total.plus(ProcessHandle.of(pid)
                    .flatMap(process -> process.info().totalCpuDuration())
                    .orElseThrow(() -> new BenchmarkFailure(part + " has stopped")));
        }
        return total;
    }

    /** Throws {@link BenchmarkFailure} if the job has failed. */
    public void check(String job) throws IOException, InterruptedException {
        if (call("GET", job + "/status").path("status").asText().equals("FAILED")) {
            throw new BenchmarkFailure("The job failed:\n"
                    + call("GET", job + "/exceptions")
                            .at("/exceptionHistory/entries/0/stacktrace")
                            .asText());
        }
    }

    /** Ends a job, and returns how many bytes its tasks sent one another. What a source has read is Kafka's. */
    public long end(String job) throws IOException, InterruptedException {
        var unused = call("PATCH", job + "?mode=cancel");
        JsonNode details = call("GET", job);
        for (; details.path("end-time").asLong() < 0; details = call("GET", job)) {
            Thread.sleep(POLL.toMillis());
        }
        return details.path("vertices")
                .valueStream()
                .filter(vertex -> !vertex.path("name").asText().startsWith("Source"))
                .mapToLong(vertex -> vertex.at("/metrics/read-bytes").asLong())
                .sum();
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(stopper);
        kill();
    }

    private void kill() {
        try {
            script("kill").start().onExit().join();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private ProcessBuilder script(String action) {
        List<String> command = new ArrayList<>(
                List.of(Tools.inCheckout("deploy/local-cluster"), action, folder.toString(), BROKER, "jobmanager"));
        command.addAll(TASK_MANAGERS);
        return new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
    }

    private JsonNode call(String method, String ofJob) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://" + HOST + ":" + flinkPort + "/jobs/" + ofJob))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        return new ObjectMapper()
                .readTree(
                        http.send(request, HttpResponse.BodyHandlers.ofString()).body());
    }
}
