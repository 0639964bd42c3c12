package pumphouse.runtime.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pumphouse.connectors.StartPoint;
import pumphouse.log.Log;
import pumphouse.store.Store;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.WebServer;

/** Seeks and backfills of applications that have tables and several sources. */
class StartsFromThePastTest {
    private static final String SOURCES = "CREATE SOURCE a (n INTEGER); CREATE SOURCE b (n INTEGER);";
    private static final String VIEW = "CREATE MATERIALIZED VIEW seen AS SELECT n, COUNT(*) AS c FROM a GROUP BY n;";
    private static final String COPY = "CREATE SINK copies FROM b WITH (stream = 'copies');";

    @TempDir
    private Path folder;

    private TestServer server;

    @BeforeEach
    void open() {
        Path data = folder.resolve("data");
        server = new TestServer(clock -> Log.open(data, clock), () -> new Store(data, null), Allowances.NONE);
    }

    @AfterEach
    void close() {
        server.close();
    }

    @Test
    void aRefusedSeekLeavesTheBacklogOfAPreprocessedSource() {
        try (WebServer function = new WebServer(request ->
                WebServer.Reply.of(200, request.body().replace("\"recordId\"", "\"result\":\"Ok\",\"recordId\"")))) {
            String sources = "CREATE SOURCE a (n INTEGER); CREATE SOURCE b (n INTEGER) WITH (preprocess = '%s');";
            function.stop();
            deploy(sources.formatted(function.url("/")) + VIEW + COPY);
            server.put("b", "{\"n\":1}");
            server.jump(Duration.ofSeconds(1));
            StartPoint between = new StartPoint(server.log.now());
            server.put("a", "{\"n\":5}");
            server.applications.tablesCurrent(TestServer.NAME).join();

            assertThatThrownBy(() -> server.applications.seek(TestServer.NAME, between))
                    .hasMessageContaining("seen would start again");

            function.start();
            server.put("b", "{\"n\":2}");
            Eventually.passes(() -> {
                server.pass(1);
                assertThat(server.read("copies")).contains("{\"n\":2}");
            });
            assertThat(server.read("copies")).containsExactly("{\"n\":1}", "{\"n\":2}");
        }
    }

    @Test
    void aViewFromAnotherServersArchiveIsNotRebuiltFromLessOfIt() throws IOException {
        Path first = archive(1, "09:00:01");
        Path second = archive(2, "09:00:02");
        archive(3, "09:00:03");
        deploy(SOURCES + VIEW, new Deployment.Archive("a", "archive"));
        Runnable rebuild = () -> deploy(
                SOURCES + VIEW.replace("GROUP BY", "WHERE n > 0 GROUP BY"), new Deployment.Archive("a", "archive"));

        Files.delete(second);
        assertThatThrownBy(rebuild::run).hasMessageContainingAll("lacks records before", "3.jsonl", "--discard");
        archive(2, "09:00:02");
        Files.delete(first);
        assertThatThrownBy(rebuild::run).hasMessageContainingAll("seen would be rebuilt", "nor does the archive");
        archive(1, "09:00:01");
        rebuild.run();
    }

    @Test
    void aFirstBackfillGivesStreamsTheLogsRowsFromBeforeTheArchivesEnd() throws IOException {
        server.put("b", "{\"n\":1}", "not JSON");
        server.jump(Duration.ofMinutes(1));
        server.put("b", "{\"n\":2}");
        archive(1, "10:00:30");

        deploy(
                SOURCES + VIEW + COPY + "CREATE SINK archived FROM a WITH (stream = 'archived');",
                new Deployment.Archive("a", "archive"));
        server.restartAfter(() -> {});

        assertThat(server.read("copies")).containsExactly("{\"n\":1}", "{\"n\":2}");
        assertThat(server.read("app.error_stream")).hasSize(1);
        assertThat(server.read("archived")).isEmpty();
    }

    private void deploy(String sql, Deployment.Archive... archives) {
        server.applications.deploy(new Deployment(
                TestServer.NAME,
                TestServer.deployment(sql).texts(),
                Map.of(),
                folder,
                StartPoint.EARLIEST,
                false,
                List.of(archives)));
    }

    /** Writes a file of another server's archive, with the one record that its log had at {@code position}. */
    private Path archive(int position, String time) throws IOException {
        String data = Base64.getEncoder().encodeToString("{\"n\":7}".getBytes(StandardCharsets.UTF_8));
        return Files.writeString(
                Files.createDirectories(folder.resolve("archive")).resolve(position + ".jsonl"),
                """
                {"pumphouse_archive":1,"log_time":"2024-03-01 %s","position":%d,"shard":0,"partition_key":"k","data":"%s","follows":%d}
                """.formatted(time, position, data, position - 1));
    }
}
