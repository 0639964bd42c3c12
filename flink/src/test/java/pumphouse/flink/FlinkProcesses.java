package pumphouse.flink;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.deployment.StandaloneClusterId;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import pumphouse.runtime.cluster.JobDescription;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.Ports;

/** A JobManager and TaskManagers of two slots, each in a process of its own, which has this JVM's class path. */
final class FlinkProcesses {
    static final Map<String, String> LOOPBACK = Map.of(
            "rest.address", "127.0.0.1",
            "rest.bind-address", "127.0.0.1",
            "jobmanager.rpc.address", "127.0.0.1",
            "jobmanager.bind-host", "127.0.0.1",
            "taskmanager.host", "127.0.0.1",
            "taskmanager.bind-host", "127.0.0.1");

    /** Flink's start scripts would work out the sizes. */
    private static final String SETTINGS = """
            taskmanager.numberOfTaskSlots: 2
            heartbeat.interval: 500 ms
            taskmanager.cpu.cores: 1
            taskmanager.memory.framework.heap.size: 128m
            taskmanager.memory.framework.off-heap.size: 128m
            taskmanager.memory.task.heap.size: 256m
            taskmanager.memory.task.off-heap.size: 0m
            taskmanager.memory.managed.size: 0m
            taskmanager.memory.network.min: 64m
            taskmanager.memory.network.max: 64m
            taskmanager.memory.jvm-metaspace.size: 256m
            taskmanager.memory.jvm-overhead.min: 192m
            taskmanager.memory.jvm-overhead.max: 192m
            """;

    private final Path folder;
    private final Map<String, String> address = Map.of("rest.address", "127.0.0.1", "rest.port", "" + Ports.free());
    private final List<Process> processes = new ArrayList<>();
    private final RestClusterClient<StandaloneClusterId> client;

    FlinkProcesses(Path folder) throws Exception {
        this.folder = folder;
        Map<String, String> settings = new TreeMap<>(LOOPBACK);
        settings.putAll(address);
        settings.put("jobmanager.rpc.port", "" + Ports.free());
        Files.writeString(
                folder.resolve("config.yaml"),
                settings.entrySet().stream()
                        .map(setting -> setting.getKey() + ": " + setting.getValue() + "\n")
                        .collect(Collectors.joining("", SETTINGS, "")));
        client = new RestClusterClient<>(Configuration.fromMap(address), StandaloneClusterId.getInstance());
        var unused = launch("entrypoint.StandaloneSessionClusterEntrypoint");
    }

    Process startTaskManager() throws IOException {
        return launch("taskexecutor.TaskManagerRunner");
    }

    RestClusterClient<StandaloneClusterId> client() {
        return client;
    }

    JobID submit(JobDescription description) throws Exception {
        Eventually.passes(() -> client.listJobs().get());
        return JobMain.submitRemotely(description.toBytes(), List.of());
    }

    /** The settings by which a job finds the JobManager. */
    Map<String, String> address() {
        return address;
    }

    void stop() {
        client.close();
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }

    private Process launch(String main) throws IOException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + folder,
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "org.apache.flink.runtime." + main,
                        "--configDir",
                        folder.toString())
                .redirectErrorStream(true)
                .redirectOutput(
                        folder.resolve("process-" + processes.size() + ".log").toFile())
                .start();
        processes.add(process);
        return process;
    }
}
