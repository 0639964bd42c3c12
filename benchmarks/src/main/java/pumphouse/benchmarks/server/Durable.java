package pumphouse.benchmarks.server;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import pumphouse.benchmarks.BenchmarkFailure;
import pumphouse.benchmarks.Workspace;
import pumphouse.benchmarks.job.Answer;
import pumphouse.benchmarks.job.Job;
import pumphouse.benchmarks.job.Lap;
import pumphouse.benchmarks.job.Laps;
import pumphouse.benchmarks.job.Places;
import pumphouse.benchmarks.loop.TrafficLoop;

/**
 * Measures the traffic job on the server, from PutRecords until its results are in the log. Each round first puts the same
 * requests into a stream that nothing reads, which gives the speed of ingest alone.
 */
public record Durable(double size, int rounds, List<String> javaOptions) {
    private static final String READ = "events";
    private static final String UNREAD = "others";
    private static final String RESULTS = "traffic." + Job.RESULT;
    private static final int WARM_UP_ROUNDS = 4;
    private static final int MINUTES_PER_ROUND = 40;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

    /** {@code runSpeed} is that of {@code pumphouse run} on these events, in events a second. */
    public void report(double runSpeed) throws IOException, InterruptedException {
        int events = (int) Math.ceil(MINUTES_PER_ROUND * size) * Places.COUNT;
        List<Double> alone = new ArrayList<>();
        List<Double> whole = new ArrayList<>();
        try (Workspace workspace = new Workspace();
                Service server = serve(workspace)) {
            Endpoint endpoint = server.endpoint();
            Laps laps = Job.TRAFFIC.laps(WARM_UP_ROUNDS + rounds, events);
            for (Lap lap = laps.next(); lap != null; lap = laps.next()) {
                System.err.println("round " + (whole.size() + 1));
                TrafficRequests requests = new TrafficRequests(lap, READ);
                requests.redirect(UNREAD);
                long start = System.nanoTime();
                requests.send(endpoint);
                alone.add(1e9 * events / (System.nanoTime() - start));

                requests.redirect(READ);
                start = System.nanoTime();
                requests.send(endpoint);
                awaitResults(endpoint, (whole.size() + 1L) * events);
                whole.add(1e9 * events / (System.nanoTime() - start));
            }
            Answer expected = TrafficLoop.run(Job.TRAFFIC.laps(WARM_UP_ROUNDS + rounds, events));
            Answer answer = results(endpoint);
            if (!answer.equals(expected)) {
                throw new BenchmarkFailure("The server gives " + answer + ", and the hand-written loop " + expected);
            }
        }
        System.out.printf(
                Locale.ROOT,
                "%n%-32s %16s%n%-32s %,16.0f%n%-32s %,16.0f%n%-32s %,16.0f%n"
                        + "%ndurable: the hand-written loop's answer; the server's speed over the lesser of the others: %.2f%n",
                "durable",
                "records a second",
                "run, two threads",
                runSpeed,
                "Ingest alone",
                median(alone),
                "From PutRecords to results",
                median(whole),
                median(whole) / Math.min(runSpeed, median(alone)));
    }

    /** The streams are made first, since deploying would give them one shard. */
    private Service serve(Workspace workspace) throws IOException, InterruptedException {
        Installation installation = new Installation(workspace, javaOptions);
        try (Service server = installation.serve()) {
            server.endpoint().createStream(READ, Senders.COUNT);
            server.endpoint().createStream(UNREAD, Senders.COUNT);
        }
        Files.write(workspace.file("places.csv"), Places.csv());
        Path application = Files.writeString(workspace.file("traffic.sql"), Job.TRAFFIC.pumphouseSql());
        return installation.serve(List.of(), application.toString());
    }

    private static void awaitResults(Endpoint endpoint, long events) throws IOException {
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        while (Endpoint.JSON
                        .readTree(endpoint.get("/api/applications/traffic"))
                        .at("/sources/0/rows_in")
                        .asLong()
                < events) {
            if (System.nanoTime() > deadline) {
                throw new BenchmarkFailure("The application did not take its input");
            }
            Senders.waitUntil(System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(10));
        }
        // The log commits in order, so this is answered after the last results have been synced.
        endpoint.putLines(UNREAD, "{}".getBytes(StandardCharsets.UTF_8));
    }

    private static Answer results(Endpoint endpoint) throws IOException {
        Answer.Builder answer = new Answer.Builder();
        JsonNode iterator = endpoint.kinesis(
                        "GetShardIterator",
                        Map.of(
                                "StreamName",
                                RESULTS,
                                "ShardId",
                                "shardId-000000000000",
                                "ShardIteratorType",
                                "TRIM_HORIZON"))
                .path("ShardIterator");
        for (boolean more = true; more; ) {
            JsonNode page = endpoint.kinesis("GetRecords", Map.of("ShardIterator", iterator.asText()));
            for (JsonNode record : page.path("Records")) {
                answer.addRows(Endpoint.JSON.createParser(record.path("Data").binaryValue()));
            }
            iterator = page.path("NextShardIterator");
            more = !page.path("Records").isEmpty();
        }
        return answer.build();
    }

    private static double median(List<Double> speeds) {
        List<Double> timed = speeds.stream().skip(WARM_UP_ROUNDS).sorted().toList();
        return timed.get(timed.size() / 2);
    }
}
