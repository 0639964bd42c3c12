package pumphouse.benchmarks.server;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import pumphouse.benchmarks.BenchmarkFailure;
import pumphouse.benchmarks.Workspace;

/** Measures the time from a record's scheduled send until a subscriber has the durable result that it gave. */
public record Latency(double size, List<String> javaOptions) {
    private static final int RECORDS_PER_SECOND = 20_000;
    private static final Duration WARM_UP = Duration.ofSeconds(30);

    /** At this rate the server takes a snapshot every 25 seconds. */
    private static final long TIMED_MILLIS = 100_000;

    private static final double TARGET_MILLIS = 20;
    private static final int SYNCS = 201;
    private static final String REQUEST_FIELD = "\"request\":";

    public void report() throws IOException, InterruptedException {
        try (Workspace workspace = new Workspace()) {
            double sync = syncMillis(workspace.file("sync"));
            try (Service server = new Installation(workspace, javaOptions).serve()) {
                print(measure(server.endpoint()), sync);
            }
        }
    }

    private static void print(long[] nanos, double sync) {
        Arrays.sort(nanos);
        System.out.printf(Locale.ROOT, "latency of %,d records, at %,d a second%n", nanos.length, RECORDS_PER_SECOND);
        for (String percent : List.of("50", "90", "99", "99.9", "100")) {
            System.out.printf(Locale.ROOT, "p%-13s %8.2f ms%n", percent, millisAt(nanos, Double.parseDouble(percent)));
        }
        System.out.printf(Locale.ROOT, "%-14s %8.2f ms%n", "one sync", sync);
        System.out.printf(
                Locale.ROOT,
                "%nlatency: the target is %.2f ms; p99 in ms: %.2f%n",
                TARGET_MILLIS + 2 * sync,
                millisAt(nanos, 99));
    }

    static double millisAt(long[] sortedNanos, double percent) {
        return sortedNanos[(int) Math.ceil(sortedNanos.length * percent / 100) - 1] / 1e6;
    }

    private long[] measure(Endpoint endpoint) throws IOException {
        endpoint.createStream(Readings.STREAM, Readings.SHARDS);
        endpoint.deploy("averages");
        try (BufferedReader events = new BufferedReader(new InputStreamReader(
                endpoint.open("/api/streams/averages/tail").getInputStream(), StandardCharsets.UTF_8))) {
            Schedule schedule = new Schedule(System.nanoTime(), RECORDS_PER_SECOND);
            int untimed = schedule.requestsIn(WARM_UP);
            int requests =
                    untimed + Math.max(1, schedule.requestsIn(Duration.ofMillis(Math.round(TIMED_MILLIS * size))));
            CompletableFuture<long[]> received = CompletableFuture.supplyAsync(
                    () -> receive(events, schedule, untimed, requests), Senders::onNewThread);
            schedule.send(endpoint, requests).join();
            return received.orTimeout(1, TimeUnit.MINUTES).join();
        }
    }

    /** The latency of each timed record. Every record must give one result. */
    private static long[] receive(BufferedReader events, Schedule schedule, int untimed, int requests) {
        long[] nanos = new long[(requests - untimed) * Schedule.RECORDS_PER_REQUEST];
        int[] results = new int[requests];
        int timed = 0;
        for (int left = requests * Schedule.RECORDS_PER_REQUEST; left > 0; left--) {
            int request = nextRequest(events);
            if (++results[request] > Schedule.RECORDS_PER_REQUEST) {
                throw new BenchmarkFailure("Request " + request + " gave more results than it had records");
            }
            if (request >= untimed) {
                nanos[timed++] = System.nanoTime() - schedule.momentOf(request);
            }
        }
        return nanos;
    }

    private static int nextRequest(BufferedReader events) {
        try {
            for (String line = events.readLine(); line != null; line = events.readLine()) {
                int field = line.indexOf(REQUEST_FIELD);
                if (field >= 0) {
                    return Integer.parseInt(line, field + REQUEST_FIELD.length(), line.indexOf(',', field), 10);
                }
            }
            throw new BenchmarkFailure("The server ended the subscription");
        } catch (IOException failure) {
            throw new BenchmarkFailure("The subscription failed: " + failure);
        }
    }

    /** The median time to append a page to a file and sync it. */
    private static double syncMillis(Path file) throws IOException {
        long[] nanos = new long[SYNCS];
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            for (int sync = 0; sync < SYNCS; sync++) {
                long start = System.nanoTime();
                channel.write(ByteBuffer.allocate(4096));
                channel.force(false);
                nanos[sync] = System.nanoTime() - start;
            }
        }
        Arrays.sort(nanos);
        return millisAt(nanos, 50);
    }
}
