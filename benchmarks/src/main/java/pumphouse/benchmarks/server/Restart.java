package pumphouse.benchmarks.server;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import pumphouse.benchmarks.BenchmarkFailure;
import pumphouse.benchmarks.Workspace;

/** Measures the time from launching a server that was killed until it gives a new result, which its old state decides. */
public final class Restart {
    private static final int KEYS = 1_000_000;
    private static final int RECORDS_PER_REQUEST = 500;

    /** Sent before each kill. The server snapshots every 500,000, so the rounds leave it different amounts to replay. */
    private static final int RECORDS_PER_ROUND = 400_000;

    private static final long PROBE = -1;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    private final int keys;
    private final int rounds;
    private final List<String> javaOptions;
    private long requestsSent;
    private long probesSent;

    public Restart(double size, int rounds, List<String> javaOptions) {
        this.keys = (int) Math.ceil(KEYS * size);
        this.rounds = rounds;
        this.javaOptions = javaOptions;
    }

    public void report() throws IOException, InterruptedException {
        try (Workspace workspace = new Workspace()) {
            Installation installation = new Installation(workspace, javaOptions);
            try (Service server = installation.serve()) {
                server.endpoint().createStream(Readings.STREAM, Readings.SHARDS);
                server.endpoint().deploy("totals");
                load(server.endpoint(), keys + RECORDS_PER_ROUND);
            }
            System.out.printf(Locale.ROOT, "%-8s %12s %14s%n", "restart", "port open", "first result");
            double slowest = 0;
            for (int round = 1; round <= rounds; round++) {
                long launch = System.nanoTime();
                try (Service server = installation.serve()) {
                    double open = (System.nanoTime() - launch) / 1e9;
                    probe(server.endpoint());
                    double result = (System.nanoTime() - launch) / 1e9;
                    System.out.printf(Locale.ROOT, "%-8d %10.2f s %12.2f s%n", round, open, result);
                    slowest = Math.max(slowest, result);
                    load(server.endpoint(), RECORDS_PER_ROUND);
                }
            }
            System.out.printf(
                    Locale.ROOT, "%nrestart: %,d keys, right counts; the slowest in seconds: %.2f%n", keys, slowest);
        }
    }

    /** Returns once the application has taken the records. */
    private void load(Endpoint endpoint, int records) {
        long first = requestsSent;
        long end = first + records / RECORDS_PER_REQUEST;
        Senders.start(sender -> {
                    for (long request = first + sender; request < end; request += Senders.COUNT) {
                        endpoint.putRecords(Readings.request(request, RECORDS_PER_REQUEST, keys));
                    }
                })
                .join();
        requestsSent = end;
        probe(endpoint);
    }

    /** Sends one record for the last sensor, and waits for its result, which must count all that the sensor has sent. */
    private void probe(Endpoint endpoint) {
        Map<String, String> latest =
                Map.of("StreamName", "totals", "ShardId", "shardId-000000000000", "ShardIteratorType", "LATEST");
        String iterator = endpoint.kinesis("GetShardIterator", latest)
                .path("ShardIterator")
                .asText();
        endpoint.putRecords(Readings.request(PROBE, 1, keys));
        long expected = requestsSent * RECORDS_PER_REQUEST / keys + ++probesSent;
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        while (System.nanoTime() < deadline) {
            JsonNode records = endpoint.kinesis("GetRecords", Map.of("ShardIterator", iterator))
                    .path("Records");
            if (!records.isEmpty()) {
                check(records.get(0).path("Data").asText(), expected);
                return;
            }
            Senders.waitUntil(System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(20));
        }
        throw new BenchmarkFailure("The application gave no result");
    }

    private static void check(String base64, long expected) {
        String result = new String(Base64.getDecoder().decode(base64), StandardCharsets.UTF_8);
        if (!result.equals("{\"seen\":" + expected + "}")) {
            throw new BenchmarkFailure("The count should be " + expected + ", but the result is " + result);
        }
    }
}
