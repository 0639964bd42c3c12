package pumphouse.runtime.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pumphouse.log.NewRecord;
import pumphouse.log.Transaction;

class StateLimitTest {
    private static final String SQL = """
            CREATE SOURCE events (k INTEGER);
            CREATE STREAM copies (k INTEGER);
            CREATE PUMP copying AS INSERT INTO copies SELECT STREAM k FROM events;
            CREATE STREAM counts (k INTEGER, n BIGINT);
            CREATE PUMP counting AS INSERT INTO counts SELECT STREAM k, COUNT(*) OVER (PARTITION BY k) FROM copies;
            """;
    private static final int KEYS = 20_000;

    private TestServer server;

    @BeforeEach
    void pause(@TempDir Path folder) {
        server = TestServer.in(folder);
        server.deploy(SQL);
        server.applications.limitState(TestServer.NAME, 100 << 10);
        List<NewRecord> records = IntStream.range(0, 2 * KEYS)
                .mapToObj(index ->
                        new NewRecord("key", ("{\"k\":" + index % KEYS + "}").getBytes(StandardCharsets.UTF_8)))
                .toList();
        server.log
                .ingest(new Transaction().append(server.log.stream("events").orElseThrow(), records))
                .join();
        server.catchUp();
    }

    @AfterEach
    void close() {
        server.close();
    }

    @Test
    void itPausesNamingThePumpAndLosesNothingOnceTheLimitIsRaised() {
        assertThat(server.status().state()).isEqualTo(ApplicationStatus.State.PAUSED);
        assertThat(server.status().problem()).contains("over its limit of 100.0 KB, and the pump COUNTING holds");
        List<String> results = new ArrayList<>(server.read("app.COUNTS"));
        assertThat(results).hasSizeBetween(1, KEYS - 1);

        // Retention takes those results, but not the input that waits.
        server.jump(Duration.ofDays(8));
        server.applications.trim();
        server.restartAfter(() -> {});
        assertThat(server.status().state()).isEqualTo(ApplicationStatus.State.PAUSED);

        server.applications.limitState(TestServer.NAME, 100 << 20);
        server.catchUp();

        assertThat(server.status().state()).isEqualTo(ApplicationStatus.State.RUNNING);
        results.addAll(server.read("app.COUNTS"));
        assertThat(results)
                .isEqualTo(IntStream.range(0, 2 * KEYS)
                        .mapToObj(index -> "{\"K\":" + index % KEYS + ",\"N\":" + (1 + index / KEYS) + "}")
                        .toList());
    }

    @Test
    void aFewRecordsOfManyRowsAreWeighedToo() {
        server.applications.limitState(TestServer.NAME, 8 << 20);
        server.catchUp();
        assertThat(server.status().state()).isEqualTo(ApplicationStatus.State.RUNNING);

        for (int record = 1; record <= 20; record++) {
            server.put(
                    "events",
                    IntStream.range(record * KEYS, (record + 1) * KEYS)
                            .mapToObj(key -> "{\"k\":" + key + "}")
                            .collect(Collectors.joining()));
        }
        server.catchUp();

        assertThat(server.status().state()).isEqualTo(ApplicationStatus.State.PAUSED);
    }

    @Test
    void sqlThatKeepsLessGoesOnFromThePause() {
        server.deploy(SQL.replace("COUNT(*) OVER (PARTITION BY k)", "0"));
        server.catchUp();

        assertThat(server.status().state()).isEqualTo(ApplicationStatus.State.RUNNING);
        assertThat(server.read("app.COUNTS")).hasSize(2 * KEYS);
    }
}
