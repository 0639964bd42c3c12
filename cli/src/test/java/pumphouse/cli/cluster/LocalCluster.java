package pumphouse.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.Ports;

/** The cluster of {@code deploy/local-cluster}, started at its first use, and killed and removed when the tests end.
 * {@code -Dcluster=FOLDER} uses the one there, and leaves it running.
 */
final class LocalCluster {
    static final Path ROOT = Path.of(System.getProperty("pumphouse.root"));

    private static LocalCluster shared;

    private final Path folder;
    private final Map<String, String> environment = new HashMap<>();

    private LocalCluster() throws IOException {
        String running = System.getProperty("cluster");
        // PostgreSQL may run as another user.
        folder = running != null
                ? Path.of(running)
                : Files.setPosixFilePermissions(
                        Files.createTempDirectory("pumphouse-cluster"), PosixFilePermissions.fromString("rwxr-xr-x"));
        Stream.of("POSTGRES_PORT", "KAFKA_PORT", "KAFKA_CONTROLLER_PORT", "FLINK_PORT", "FLINK_RPC_PORT")
                .forEach(port -> environment.put(port, Integer.toString(Ports.free())));
        environment.put("JAVA_OPTS", "-XX:+UseSerialGC -XX:TieredStopAtLevel=1");
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        if (running == null) {
            Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
        }
    }

    /** With every part running. */
    static synchronized LocalCluster shared() throws IOException {
        assumeTrue(Files.isDirectory(Path.of("/usr/lib/postgresql")), "PostgreSQL is not installed");
        if (shared == null) {
            shared = new LocalCluster();
        }
        shared.run("start");
        return shared;
    }

    /** As in {@code run("kill", "kafka")}. */
    void run(String action, String... parts) throws IOException {
        ProcessBuilder script = new ProcessBuilder(
                        ROOT.resolve("deploy/local-cluster").toString(), action, folder.toString())
                .redirectErrorStream(true);
        script.command().addAll(List.of(parts));
        script.environment().putAll(environment);
        Process process = script.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
    }

    /** Makes a database of that name, and writes the script's settings for it and for a log of that name. */
    Path settings(String name, Path target) throws IOException, SQLException {
        try (Connection connection = DriverManager.getConnection(database("postgres") + "?user=admin");
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE " + name + " OWNER writer");
        }
        return Files.writeString(
                target,
                Files.readString(folder.resolve("pumphouse.yaml"))
                        .replace("/pumphouse?", "/" + name + "?")
                        .replace("cluster:\n", "cluster:\n  name: " + name + "\n"));
    }

    /** A URL with no user. */
    String database(String name) throws IOException {
        return "jdbc:postgresql://127.0.0.1:" + port("POSTGRES_PORT") + "/" + name;
    }

    Client flink() throws IOException {
        return new Client(URI.create("http://127.0.0.1:" + port("FLINK_PORT")));
    }

    List<JsonNode> liveJobs() throws IOException {
        return flink().get("/jobs/overview")
                .get("jobs")
                .valueStream()
                .filter(job -> job.get("end-time").asLong() < 0)
                .toList();
    }

    /** Returns once the slots are free. No server may be running, or it would submit the jobs again. */
    void cancelJobs() throws IOException {
        for (JsonNode job : liveJobs()) {
            flink().send("PATCH", "/jobs/" + job.get("jid").asText(), "{}");
        }
        Eventually.passes(() -> assertThat(liveJobs()).isEmpty());
    }

    private String port(String name) throws IOException {
        Properties ports = new Properties();
        ports.load(new StringReader(Files.readString(folder.resolve("settings"))));
        return ports.getProperty(name);
    }

    private void remove() {
        try {
            run("kill");
            try (Stream<Path> paths = Files.walk(folder)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
