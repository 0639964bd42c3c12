package pumphouse.benchmarks.server;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Requests at fixed moments. One that is late is sent as soon as can be and moves no other, so a stall of the server counts
 * against every record that should have been sent during it.
 *
 * @param start the moment of request 0, by {@link System#nanoTime}
 */
record Schedule(long start, int recordsPerSecond, int recordsPerRequest) {
    static final int RECORDS_PER_REQUEST = 50;

    static final int SENSORS = 10_000;

    Schedule(long start, int recordsPerSecond) {
        this(start, recordsPerSecond, RECORDS_PER_REQUEST);
    }

    int requestsIn(Duration time) {
        return Math.toIntExact(time.toMillis() * recordsPerSecond / recordsPerRequest / 1_000);
    }

    long momentOf(long request) {
        return start + request * recordsPerRequest * 1_000_000_000 / recordsPerSecond;
    }

    /** Each request is encoded before its moment comes. */
    CompletableFuture<Void> send(Endpoint endpoint, int requests) {
        return Senders.start(sender -> {
            for (int request = sender; request < requests; request += Senders.COUNT) {
                byte[] body = Readings.request(request, recordsPerRequest, SENSORS);
                Senders.waitUntil(momentOf(request));
                endpoint.putRecords(body);
            }
        });
    }
}
