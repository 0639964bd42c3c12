package pumphouse.cli.process;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import pumphouse.store.Dialect;
import pumphouse.store.StoreSettings;
import pumphouse.store.TestStores;

/**
 * Record 2n opens a session and record 2n + 1 closes it. While they pour in, a view is rebuilt again and again and the server
 * is killed, a reader checks that one query over three tables is the batch answer over a prefix. {@code -Dkills=200} makes it
 * longer.
 */
class TableCrashTest {
    private static final int KILLS = Integer.getInteger("kills", 5);
    private static final int RECORDS_PER_REQUEST = 501;
    private static final int KEYS = 100;
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String APPLICATION = """
            CREATE SOURCE events (id BIGINT, k INTEGER, kind VARCHAR);
            CREATE MATERIALIZED VIEW opens AS
              SELECT k, COUNT(*) AS sessions, SUM(id) AS total FROM events WHERE kind = 'open' AND id > -%s GROUP BY k;
            CREATE TABLE closes (id BIGINT);
            CREATE PUMP closing AS INSERT INTO closes SELECT STREAM id FROM events WHERE kind = 'close';
            CREATE TABLE latest (k INTEGER PRIMARY KEY, id BIGINT);
            CREATE PUMP keeping AS INSERT INTO latest SELECT STREAM k, id FROM events;
            """;
    private static final String QUERY = """
            SELECT * FROM (SELECT COALESCE(max(id) + 1, 0) AS a, COALESCE(sum(id), 0) AS b FROM latest) AS l,
              (SELECT COALESCE(sum(sessions), 0) AS c, COALESCE(sum(total), 0) AS d FROM opens) AS o,
              (SELECT count(*) AS e, COALESCE(sum(id), 0) AS f FROM closes) AS c""";

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final AtomicInteger versions = new AtomicInteger();
    private final AtomicLong acknowledged = new AtomicLong();
    private final AtomicLong seen = new AtomicLong();

    private interface Step {
        void take(URI server) throws IOException, InterruptedException;
    }

    @ParameterizedTest
    @EnumSource
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void aReaderAlwaysSeesAPrefix(Dialect dialect, @TempDir Path folder) throws IOException, InterruptedException {
        StoreSettings store = TestStores.settingsFor(dialect);
        Path configuration = Files.writeString(
                folder.resolve("pumphouse.yaml"),
                store == null
                        ? "{}"
                        : "store: {url: '%s', reader_url: '%s'}".formatted(store.url(), store.readerUrl()));
        Random random = new Random(Long.getLong("seed", 1));
        for (int run = 0; run <= KILLS; run++) {
            try (ServerProcess server =
                    new ServerProcess(folder.resolve("data"), "--config", configuration.toString())) {
                URI address = server.awaitAddress();
                if (run == 0) {
                    deploy(address);
                }
                read(address);
                if (run == KILLS) {
                    put(address);
                    while (seen.get() < acknowledged.get()) {
                        read(address);
                    }
                    assertThat(seen.get()).isEqualTo(acknowledged.get());
                    return;
                }
                Step rebuild = run % 2 == 0 ? this::read : this::deploy;
                List<CompletableFuture<Void>> clients = Stream.<Step>of(this::put, this::read, rebuild)
                        .map(step -> untilKilled(step, address))
                        .toList();
                server.runFor(Duration.ofMillis(500 + random.nextInt(1_000)));
                server.kill();
                clients.forEach(CompletableFuture::join);
                assertThat(server.errors()).isEmpty();
            }
        }
    }

    private void deploy(URI server) throws IOException, InterruptedException {
        send(
                server,
                "PUT",
                "/api/applications/sessions",
                "application/sql",
                APPLICATION.formatted(versions.incrementAndGet()));
    }

    /** A request whose answer was lost is sent again under its key, so the log holds each number once, in order. */
    private void put(URI server) throws IOException, InterruptedException {
        long first = acknowledged.get();
        String records = LongStream.range(first, first + RECORDS_PER_REQUEST)
                .mapToObj(id -> "{\"id\":%s,\"k\":%s,\"kind\":\"%s\"}\n"
                        .formatted(id, id % KEYS, id % 2 == 0 ? "open" : "close"))
                .collect(Collectors.joining());
        send(
                server,
                "POST",
                "/api/streams/events/records",
                "application/x-ndjson",
                records,
                "Idempotency-Key",
                "from-" + first);
        acknowledged.addAndGet(RECORDS_PER_REQUEST);
    }

    private void read(URI server) throws IOException, InterruptedException {
        long before = seen.get();
        List<Long> row = send(
                        server, "POST", "/api/sql", "application/json", JSON.writeValueAsString(Map.of("sql", QUERY)))
                .at("/rows/0")
                .valueStream()
                .map(JsonNode::asLong)
                .toList();
        long prefix = row.get(0);
        long opens = (prefix + 1) / 2;
        long closes = prefix / 2;
        assertThat(prefix).isGreaterThanOrEqualTo(before);
        assertThat(row)
                .containsExactly(
                        prefix,
                        LongStream.range(Math.max(0, prefix - KEYS), prefix).sum(),
                        opens,
                        opens * (opens - 1),
                        closes,
                        closes * closes);
        seen.accumulateAndGet(prefix, Math::max);
    }

    private JsonNode send(URI server, String method, String path, String type, String body, String... header)
            throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(server.resolve(path))
                .header("Content-Type", type)
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        HttpResponse<String> answer = http.send(
                (header.length == 0 ? request : request.headers(header)).build(), HttpResponse.BodyHandlers.ofString());
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return JSON.readTree(answer.body());
    }

    private static CompletableFuture<Void> untilKilled(Step step, URI server) {
        Runnable repeat = () -> {
            try {
                while (true) {
                    step.take(server);
                }
            } catch (IOException serverHasGone) {
                // The next run goes on from what was acknowledged.
            } catch (InterruptedException interrupted) {
                throw new IllegalStateException(interrupted);
            }
        };
        return CompletableFuture.runAsync(repeat, task -> new Thread(task).start());
    }
}
