package pumphouse.benchmarks.server;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import pumphouse.benchmarks.Workspace;

/** Measures how many records a second are acknowledged, beside kinesalite and a Kafka broker. */
public record Ingest(double size, int rounds, List<String> javaOptions) {
    static final int RECORDS_PER_REQUEST = 500;
    static final int DISTINCT_REQUESTS = 64;
    static final int SENSORS = 10_000;

    private static final String KINESALITE = "kinesalite@3.3.3";
    private static final int WARM_UP_ROUNDS = 4;
    private static final long ROUND_MILLIS = 3_000;

    /** The command of kinesalite would listen on every address. */
    private static final String KINESALITE_SCRIPT = "const [, library, path, host, port] = process.argv;"
            + " require(library)({path, createStreamMs: 0}).listen(Number(port), host)";

    public void report() throws IOException, InterruptedException {
        double ours = pumphouse();
        double kinesalite = kinesalite();
        Kafka kafka = Kafka.resolve(size);
        double kafkaSynced = kafka.recordsPerSecond(true);
        double kafkaUnsynced = kafka.recordsPerSecond(false);
        System.out.printf(Locale.ROOT, "%-26s %16s%n", "ingest", "records a second");
        print("Pumphouse, synced", ours);
        print("kinesalite, not synced", kinesalite);
        print("Kafka, synced", kafkaSynced);
        print("Kafka, not synced", kafkaUnsynced);
        System.out.printf(
                Locale.ROOT,
                "%ningest: Pumphouse's speed over synced Kafka's: %.2f; over kinesalite's: %.2f%n",
                ours / kafkaSynced,
                ours / kinesalite);
    }

    private static void print(String contender, double speed) {
        System.out.printf(Locale.ROOT, "%-26s %,16.0f%n", contender, speed);
    }

    private double pumphouse() throws IOException, InterruptedException {
        System.err.println("running Pumphouse");
        try (Workspace workspace = new Workspace()) {
            try (Service server = new Installation(workspace, javaOptions).serve()) {
                return measure(server.endpoint());
            }
        }
    }

    private double kinesalite() throws IOException, InterruptedException {
        System.err.println("running kinesalite");
        String prefix = Tools.inCheckout("benchmarks/target/kinesalite");
        Tools.run("npm", "install", "--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund", KINESALITE);
        try (Workspace workspace = new Workspace()) {
            int port = Service.freePort();
            ProcessBuilder command = new ProcessBuilder(
                    "node",
                    "--eval",
                    KINESALITE_SCRIPT,
                    prefix + "/node_modules/kinesalite",
                    workspace.file("data").toString(),
                    Service.HOST,
                    Integer.toString(port));
            try (Service server = Service.start("kinesalite", command, port, workspace.file("kinesalite.log"))) {
                return measure(server.endpoint());
            }
        }
    }

    /** The median of the timed rounds. */
    private double measure(Endpoint endpoint) {
        endpoint.createStream(Readings.STREAM, Readings.SHARDS);
        // Meanwhile kinesalite makes the stream active.
        Senders.waitUntil(System.nanoTime() + TimeUnit.SECONDS.toNanos(1));
        List<byte[]> requests = IntStream.range(0, DISTINCT_REQUESTS)
                .mapToObj(request -> Readings.request(request, RECORDS_PER_REQUEST, SENSORS))
                .toList();
        double[] speeds = new double[WARM_UP_ROUNDS + rounds];
        Arrays.setAll(speeds, round -> round(endpoint, requests));
        Arrays.sort(speeds, WARM_UP_ROUNDS, speeds.length);
        return speeds[WARM_UP_ROUNDS + rounds / 2];
    }

    private double round(Endpoint endpoint, List<byte[]> requests) {
        AtomicInteger sent = new AtomicInteger();
        long start = System.nanoTime();
        long end = start + TimeUnit.MILLISECONDS.toNanos(Math.round(ROUND_MILLIS * size));
        Senders.start(sender -> {
                    do {
                        endpoint.putRecords(requests.get(sent.getAndIncrement() % requests.size()));
                    } while (System.nanoTime() < end);
                })
                .join();
        return 1e9 * sent.get() * RECORDS_PER_REQUEST / (System.nanoTime() - start);
    }
}
