package pumphouse.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import pumphouse.cli.process.ServerProcess;
import pumphouse.testkit.Eventually;

/**
 * Numbered records pour into two of three shards, and into a folder, while one part after another is killed. A reader checks
 * all the time that the tables are the answer over a prefix of each input, and in the end every destination has each record
 * once. {@code -Dfailures=jobmanager,kafka} chooses others.
 */
class FailuresTest extends WithCluster {
    private static final List<String> FAILURES =
            List.of(System.getProperty("failures", "server,kafka,postgres,taskmanager-2,jobmanager,rescale")
                    .split(",", -1));

    private static final int BATCH = 40;

    /** Lanes 0 and 1 are partition keys of different shards. Lane 2 comes through the folder. */
    private static final int LANES = 3;

    private static final String APPLICATION = """
            CREATE SOURCE events (lane INTEGER, seq BIGINT);
            CREATE SOURCE dropped (lane INTEGER, seq BIGINT) WITH (connector = 'folder', path = 'inbox', format = 'json', settle = '0 seconds');
            CREATE STREAM merged (lane INTEGER, seq BIGINT);
            CREATE PUMP from_stream AS INSERT INTO merged SELECT STREAM lane, seq FROM events;
            CREATE PUMP from_folder AS INSERT INTO merged SELECT STREAM lane, seq FROM dropped;

            CREATE STREAM numbered (lane INTEGER, seq BIGINT, n BIGINT);
            CREATE PUMP numbering AS INSERT INTO numbered
              SELECT STREAM lane, seq, COUNT(*) OVER (PARTITION BY lane ROWS UNBOUNDED PRECEDING) FROM merged;
            CREATE SINK copies FROM numbered;
            CREATE SINK exporting FROM numbered WITH (connector = 'jdbc', url = '%s', user = 'writer', "table" = 'exported');

            CREATE TABLE latest (lane INTEGER PRIMARY KEY, seq BIGINT, n BIGINT);
            CREATE PUMP keeping AS INSERT INTO latest SELECT STREAM * FROM numbered;
            CREATE TABLE every_one (lane INTEGER, seq BIGINT);
            CREATE PUMP appending AS INSERT INTO every_one SELECT STREAM * FROM merged;
            CREATE MATERIALIZED VIEW totals AS SELECT lane, COUNT(*) AS n, SUM(seq) AS total FROM merged GROUP BY lane;
            CREATE TABLE seconds (n BIGINT);
            CREATE PUMP closing AS INSERT INTO seconds
              SELECT STREAM COUNT(*) FROM events AS e GROUP BY lane, STEP(e.ROWTIME BY INTERVAL '1' SECOND);
            """;

    private static final String PREFIXES = """
            SELECT l.seq + 1, l.n, t.n, t.total, e.n, e.total FROM latest AS l FULL JOIN totals AS t USING (lane)
              FULL JOIN (SELECT lane, count(*) AS n, sum(seq) AS total FROM every_one GROUP BY lane) AS e USING (lane)
              ORDER BY lane""";

    private final AtomicBoolean done = new AtomicBoolean();
    private final AtomicLong sentPerLane = new AtomicLong();
    private final AtomicLong seenInEveryLane = new AtomicLong();
    private final List<CompletableFuture<Void>> clients = new ArrayList<>();
    private Client server;

    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void nothingIsLostOrRepeatedAndAnIdleShardHoldsNoWindowOpen() throws Exception {
        Files.createDirectory(folder.resolve("inbox"));
        Files.writeString(folder.resolve("lanes.sql"), APPLICATION.formatted(cluster.database(name)));
        try (ServerProcess owner = new ServerProcess(folder.resolve("owner"), "--config", settings.toString())) {
            new Client(owner.awaitAddress()).call("PUT", "/api/streams/events", "{\"shards\": 3}");
            submit();
            server = new Client(serve(Map.of()).address());
            repeat(this::write);
            repeat(this::read);
            awaitProgress();
            for (String failure : FAILURES) {
                cause(failure, owner);
                awaitProgress();
            }
            done.set(true);
            clients.forEach(CompletableFuture::join);
            checkEveryDestination(sentPerLane.get());
        } finally {
            done.set(true);
        }
    }

    private void cause(String failure, ServerProcess owner) throws IOException {
        switch (failure) {
            case "server" -> owner.kill();
            case "rescale" -> {
                submit("--parallelism", "3");
                Eventually.passes(() -> assertThat(cluster.flink()
                                .get("/jobs/"
                                        + cluster.liveJobs().get(0).get("jid").asText())
                                .at("/vertices/0/parallelism")
                                .asInt())
                        .isEqualTo(3));
            }
            default -> {
                cluster.run("kill", failure);
                if (failure.equals("postgres")) {
                    Eventually.passes(() -> assertThat(server.get("/api/applications/lanes")
                                    .get("problem")
                                    .asText())
                            .contains("store failed"));
                }
                cluster.run("start", failure);
            }
        }
    }

    private void checkEveryDestination(long perLane) throws Exception {
        Eventually.passes(() -> {
            read();
            assertThat(seenInEveryLane).hasValue(perLane);
            assertThat(server.sql("SELECT sum(n) FROM seconds")).containsExactly(Long.toString(2 * perLane));
        });
        List<String> expected = LongStream.range(0, LANES * perLane)
                .mapToObj(index ->
                        "{\"lane\":%d,\"seq\":%d,\"n\":%d}".formatted(index % LANES, index / LANES, index / LANES + 1))
                .sorted()
                .toList();
        Eventually.passes(() ->
                assertThat(server.tail("copies").stream().sorted().toList()).isEqualTo(expected));
        Eventually.passes(() -> {
            try (Connection connection = DriverManager.getConnection(cluster.database(name) + "?user=writer");
                    Statement statement = connection.createStatement();
                    ResultSet counts =
                            statement.executeQuery("SELECT count(*), count(DISTINCT (lane, seq)) FROM exported")) {
                counts.next();
                assertThat(List.of(counts.getLong(1), counts.getLong(2))).containsOnly(LANES * perLane);
            }
        });
        assertThat(server.tail("lanes.ERROR_STREAM")).isEmpty();
    }

    private void submit(String... options) throws IOException {
        ProcessBuilder command = ServerProcess.command(
                        folder,
                        "flink",
                        "submit",
                        folder.resolve("lanes.sql").toString(),
                        "--config",
                        settings.toString())
                .redirectErrorStream(true);
        command.command().addAll(List.of(options));
        Process process = command.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
        assertThat(output).contains(cluster.liveJobs().get(0).get("jid").asText());
    }

    /** Waits until the tables show records that have not been sent yet. */
    private void awaitProgress() {
        long sent = sentPerLane.get() + BATCH;
        Eventually.passes(() -> assertThat(
                        seenInEveryLane.get() > sent || clients.stream().anyMatch(CompletableFuture::isDone))
                .as(() -> "The tables move on; sent " + sentPerLane + ", seen " + seenInEveryLane)
                .isTrue());
        clients.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
    }

    /** A request that fails is sent again under its key, also when the test is ending, since it may have been kept. */
    private void write() throws IOException {
        long from = sentPerLane.get();
        List<Map<String, String>> records = LongStream.range(2 * from, 2 * (from + BATCH))
                .mapToObj(index ->
                        Map.of("data", event(index % 2, index / 2), "partition-key", index % 2 == 0 ? "a" : "b"))
                .toList();
        String body = Client.JSON.writeValueAsString(Map.of("records", records));
        AtomicReference<HttpResponse<String>> answer = new AtomicReference<>();
        Eventually.passes(() -> {
            answer.set(server.send("POST", "/api/streams/events/records", body, "Idempotency-Key", "from-" + from));
            assertThat(answer.get().statusCode()).isNotEqualTo(503);
        });
        assertThat(Client.succeeded(answer.get()).findValuesAsText("ShardId").stream()
                        .distinct())
                .hasSize(2);
        Path file = Files.writeString(
                folder.resolve("next.json"),
                LongStream.range(from, from + BATCH)
                        .mapToObj(seq -> event(2, seq) + "\n")
                        .collect(Collectors.joining()));
        Files.move(file, folder.resolve("inbox/%09d.json".formatted(from)));
        sentPerLane.addAndGet(BATCH);
    }

    private void read() throws IOException {
        HttpResponse<String> answer =
                server.send("POST", "/api/sql", Client.JSON.writeValueAsString(Map.of("sql", PREFIXES)));
        if (answer.statusCode() == 200) {
            JsonNode lanes = Client.JSON.readTree(answer.body()).get("rows");
            for (JsonNode lane : lanes) {
                long prefix = lane.get(0).asLong();
                long sum = prefix * (prefix - 1) / 2;
                assertThat(lane.valueStream().map(JsonNode::asLong))
                        .as("One of the lanes %s, after %s were sent in each", lanes, sentPerLane)
                        .containsExactly(prefix, prefix, prefix, sum, prefix, sum);
            }
            long least = lanes.size() < LANES
                    ? 0
                    : lanes.valueStream()
                            .mapToLong(lane -> lane.get(0).asLong())
                            .min()
                            .orElseThrow();
            assertThat(seenInEveryLane.getAndSet(least)).isLessThanOrEqualTo(least);
        }
    }

    /** Five times a second, which leaves the cluster most of the processor. */
    private void repeat(Executable step) {
        clients.add(CompletableFuture.runAsync(
                () -> {
                    while (!done.get()) {
                        assertThatCode(step::execute).doesNotThrowAnyException();
                        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
                    }
                },
                task -> new Thread(task).start()));
    }

    private static String event(long lane, long seq) {
        return "{\"lane\":" + lane + ",\"seq\":" + seq + "}";
    }
}
