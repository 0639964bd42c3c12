package pumphouse.benchmarks.server;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import pumphouse.benchmarks.BenchmarkFailure;
import pumphouse.benchmarks.Workspace;

/** A single Kafka broker, loaded by Kafka's own performance tool with the records that the others get. */
record Kafka(String classPath, double size) {
    private static final int WARM_UP_RECORDS = 4_000_000;
    private static final int TIMED_RECORDS = 6_000_000;
    private static final Pattern SPEED = Pattern.compile("steady state records sent, ([\\d.]+) records/sec");

    /** Any 16 bytes, in base64. */
    private static final String CLUSTER_ID = "cHVtcGhvdXNlLWJlbmNoIQ";

    static Kafka resolve(double size) throws IOException, InterruptedException {
        String listing = Tools.inCheckout("benchmarks/target/kafka.classpath");
        Tools.run(
                Tools.inCheckout("mvnw"),
                "--batch-mode",
                "--file",
                Tools.inCheckout("benchmarks/kafka/pom.xml"),
                "dependency:build-classpath",
                "-Dmdep.outputFile=" + listing);
        return new Kafka(Files.readString(Path.of(listing)).strip(), size);
    }

    /** @param synced whether the broker syncs its log before it answers, which it does not by default */
    double recordsPerSecond(boolean synced) throws IOException, InterruptedException {
        System.err.println("running Kafka, " + (synced ? "synced" : "not synced"));
        try (Workspace workspace = new Workspace();
                Service server = start(workspace, synced)) {
            return produce(workspace.file("records.jsonl"), server.port());
        }
    }

    /** The client's jar, of the broker's version. */
    String client() {
        return Stream.of(classPath.split(File.pathSeparator, -1))
                .filter(jar -> jar.contains("kafka-clients"))
                .findFirst()
                .orElseThrow();
    }

    Service start(Workspace workspace, boolean synced) throws IOException, InterruptedException {
        int port = Service.freePort();
        String settings = Files.writeString(
                        workspace.file("server.properties"), settings(workspace.file("kafka"), port, synced))
                .toString();
        Tools.run(java("kafka.tools.StorageTool", "format", "--cluster-id", CLUSTER_ID, "--config", settings));
        return Service.start(
                "Kafka", new ProcessBuilder(java("kafka.Kafka", settings)), port, workspace.file("kafka.log"));
    }

    private double produce(Path payloads, int port) throws IOException, InterruptedException {
        Files.write(
                payloads,
                IntStream.range(0, Ingest.DISTINCT_REQUESTS * Ingest.RECORDS_PER_REQUEST)
                        .mapToObj(index -> Readings.record(index / Ingest.RECORDS_PER_REQUEST, index % Ingest.SENSORS))
                        .toList());
        String output = Tools.run(java(
                "org.apache.kafka.tools.ProducerPerformance",
                "--bootstrap-server=" + Service.HOST + ":" + port,
                "--topic=" + Readings.STREAM,
                "--payload-file=" + payloads,
                "--warmup-records=" + Math.round(WARM_UP_RECORDS * size),
                "--num-records=" + Math.round((WARM_UP_RECORDS + TIMED_RECORDS) * size),
                "--throughput=-1",
                "--command-property",
                "acks=all",
                "batch.size=" + Ingest.RECORDS_PER_REQUEST * 110));
        Matcher speed = SPEED.matcher(output);
        if (!speed.find()) {
            throw new BenchmarkFailure("Kafka's tool gave no speed:\n" + output);
        }
        return Double.parseDouble(speed.group(1));
    }

    private static String settings(Path data, int port, boolean synced) throws IOException {
        String controller = Service.HOST + ":" + Service.freePort();
        return String.join(
                "\n",
                "process.roles=broker,controller",
                "node.id=1",
                "listeners=PLAINTEXT://" + Service.HOST + ":" + port + ",CONTROLLER://" + controller,
                "controller.listener.names=CONTROLLER",
                "controller.quorum.voters=1@" + controller,
                "log.dirs=" + data,
                "offsets.topic.replication.factor=1",
                "transaction.state.log.replication.factor=1",
                "transaction.state.log.min.isr=1",
                "num.partitions=" + Readings.SHARDS,
                synced ? "log.flush.interval.messages=1" : "");
    }

    private String[] java(String... arguments) {
        return Stream.concat(
                        Stream.of(Tools.ofJdk("java"), "-Xms1g", "-Xmx1g", "-Duser.language=en", "-cp", classPath),
                        Stream.of(arguments))
                .toArray(String[]::new);
    }
}
