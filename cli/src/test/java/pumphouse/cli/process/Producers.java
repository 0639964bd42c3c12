package pumphouse.cli.process;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Puts numbered records, from two threads, and remembers which were acknowledged. Nothing is sent again after a failure, so
 * the log may hold no number twice.
 */
final class Producers {
    static final String STREAM = "events";
    static final int RECORDS_PER_REQUEST = 50;

    private static final int THREADS = 2;
    private static final int MOST_REQUESTS_PER_RUN = 1_000;
    private static final int KEYS = 500;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final AtomicInteger requests = new AtomicInteger();
    private final Set<Integer> acknowledged = ConcurrentHashMap.newKeySet();
    private final Semaphore answers = new Semaphore(0);

    /** Creates the stream, and the application that {@link Audit} knows. */
    void setUp(URI server) throws IOException, InterruptedException {
        String analytics = "KinesisAnalytics_20150814.";
        call(server, "Kinesis_20131202.CreateStream", Map.of("StreamName", STREAM, "ShardCount", 3));
        call(
                server,
                analytics + "CreateApplication",
                Map.of("ApplicationName", Audit.LIVE, "ApplicationCode", Audit.SQL));
        call(
                server,
                analytics + "StartApplication",
                Map.of("ApplicationName", Audit.LIVE, "InputConfigurations", List.of()));
    }

    /** Completes when the server has gone, or has been sent enough. */
    CompletableFuture<Void> run(URI server) {
        answers.drainPermits();
        return CompletableFuture.allOf(IntStream.range(0, THREADS)
                .mapToObj(thread -> CompletableFuture.runAsync(() -> put(server), task -> new Thread(task).start()))
                .toArray(CompletableFuture[]::new));
    }

    /** Waits for that many acknowledgements in the current run. */
    void awaitAnswers(int count) throws InterruptedException {
        assertThat(answers.tryAcquire(count, 1, TimeUnit.MINUTES))
                .as("the server acknowledges records")
                .isTrue();
    }

    /** The numbers of the requests that have been acknowledged so far. */
    Set<Integer> acknowledged() {
        return Set.copyOf(acknowledged);
    }

    private void put(URI server) {
        try {
            for (int sent = 0; sent < MOST_REQUESTS_PER_RUN; sent++) {
                int request = requests.getAndIncrement();
                JsonNode answer = call(
                        server,
                        "Kinesis_20131202.PutRecords",
                        Map.of("StreamName", STREAM, "Records", records(request)));
                assertThat(answer.path("FailedRecordCount").asText()).isEqualTo("0");
                acknowledged.add(request);
                answers.release();
            }
        } catch (IOException serverHasGone) {
            // That request may or may not be in the log.
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
    }

    /** Events come up to a second out of order. A payment is for an order of two requests before. */
    private static List<Map<String, Object>> records(int request) {
        Random random = new Random(request);
        List<Map<String, Object>> records = new ArrayList<>();
        for (int id = request * RECORDS_PER_REQUEST; records.size() < RECORDS_PER_REQUEST; id++) {
            int sensor = random.nextInt(KEYS);
            String data = "{\"id\":%s,\"sensor\":%s,\"amount\":%s,\"pays\":%s,\"millis\":%s}"
                    .formatted(
                            id,
                            sensor,
                            random.nextInt(1_000),
                            id % 2 == 0 ? "null" : id - 2 * RECORDS_PER_REQUEST - 1,
                            System.currentTimeMillis() - random.nextInt(1_000));
            records.add(Map.of("PartitionKey", "sensor-" + sensor, "Data", data.getBytes(StandardCharsets.UTF_8)));
        }
        return records;
    }

    private JsonNode call(URI server, String target, Map<String, Object> request)
            throws IOException, InterruptedException {
        HttpResponse<String> answer = http.send(
                HttpRequest.newBuilder(server.resolve("/"))
                        .header("Content-Type", "application/x-amz-json-1.1")
                        .header("X-Amz-Target", target)
                        .POST(HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(request)))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return JSON.readTree(answer.body());
    }
}
