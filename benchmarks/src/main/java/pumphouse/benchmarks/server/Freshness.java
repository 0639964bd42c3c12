package pumphouse.benchmarks.server;

import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import pumphouse.benchmarks.BenchmarkFailure;

/** Times each request from its scheduled send until a lookup in the view {@code totals} shows it. */
final class Freshness {
    private static final int RECORDS_PER_SECOND = 100_000;
    private static final int RECORDS_PER_REQUEST = 500;
    private static final Duration POLL = Duration.ofMillis(5);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private Freshness() {}

    /** It warms up for twice {@code unit}, and times as long again. */
    static double p99Millis(Endpoint endpoint, Duration unit) throws IOException {
        Schedule schedule = new Schedule(System.nanoTime(), RECORDS_PER_SECOND, RECORDS_PER_REQUEST);
        int untimed = schedule.requestsIn(unit.multipliedBy(2));
        long[] nanos = new long[2 * untimed];
        CompletableFuture<Void> sent = schedule.send(endpoint, nanos.length);
        try (Caller caller = new Caller(endpoint)) {
            for (int request = 0; request < nanos.length; request++) {
                while (!shows(caller, request)) {
                    if (sent.isCompletedExceptionally()) {
                        sent.join();
                    } else if (System.nanoTime() - schedule.momentOf(request) > PATIENCE.toNanos()) {
                        throw new BenchmarkFailure("The view has fallen a minute behind");
                    }
                    Senders.waitUntil(System.nanoTime() + POLL.toNanos());
                }
                nanos[request] = System.nanoTime() - schedule.momentOf(request);
            }
        }
        sent.join();
        long counted = endpoint.number("SELECT sum(records) FROM totals");
        if (counted != (long) nanos.length * RECORDS_PER_REQUEST) {
            throw new BenchmarkFailure(
                    "The view counts " + counted + " records of " + nanos.length * RECORDS_PER_REQUEST);
        }
        return Latency.millisAt(Arrays.stream(nanos).skip(untimed).sorted().toArray(), 99);
    }

    /** Asks for the sensor of the request's last record. One sender has all of a sensor's requests, so they come in order. */
    private static boolean shows(Caller caller, int request) throws IOException {
        long sensor = ((request + 1L) * RECORDS_PER_REQUEST - 1) % Schedule.SENSORS;
        String row = caller.get("/api/tables/totals/rows/" + sensor);
        return Endpoint.JSON.readTree(row).path("last_request").asInt(-1) >= request;
    }
}
