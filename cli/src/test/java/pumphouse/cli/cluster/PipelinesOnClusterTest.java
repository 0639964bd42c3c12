package pumphouse.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import pumphouse.api.server.Server;
import pumphouse.runtime.application.Application;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.TestSlack;
import pumphouse.testkit.WebServer;

/**
 * The five examples, unchanged and all at once, on public data, against answers that were computed separately. One server
 * deploys and runs the connectors; the other, which has only Kafka and PostgreSQL to go by, is asked.
 */
class PipelinesOnClusterTest extends WithCluster {
    private static final Path DATA = LocalCluster.ROOT.resolve("../shared/data");
    private static final Path EXAMPLES = LocalCluster.ROOT.resolve("examples");

    private Server first;
    private Server second;
    private Client asked;

    @Test
    void allFiveGiveTheirRightAnswers() throws Exception {
        assumeTrue(Files.isDirectory(DATA), "the public data is not at " + DATA);
        String document = unzipped("traffic/verkeersdata-2017-04-27T1439.xml.gz");
        try (WebServer authority = new WebServer(request -> WebServer.Reply.of(200, document));
                TestSlack slack = new TestSlack(InstantSource.system())) {
            Map<String, String> variables = Map.of(
                    "FEED_URL", authority.url("/verkeersdata"), "FEED_EVERY", "2 seconds", "SLACK_URL", slack.url());
            first = serve(variables);
            second = serve(variables);
            asked = new Client(second.address());
            asked.call("PUT", "/api/streams/readings", "{\"shards\": 4}");
            Files.copy(DATA.resolve("derived/meetpunten.tsv"), folder.resolve("places.tsv"));
            Files.copy(
                    DATA.resolve("taxi/fares-10k.csv.gz"),
                    Files.createDirectory(folder.resolve("incoming")).resolve("fares.csv.gz"));
            Files.copy(
                    DATA.resolve("weblogs/access-2025-01-29.log.gz"),
                    Files.createDirectory(folder.resolve("logs")).resolve("access.log.1.gz"));
            for (String example : List.of("temperature", "traffic", "taxi", "web-status")) {
                deploy(example);
            }

            userLogs();
            temperature();
            taxi();
            webStatus();
            traffic();
            String later = document.replaceFirst("(<tijd_publicatie>2017-04-27T14:)39", "$142");
            authority.answerWith(request -> WebServer.Reply.of(200, later));
            Eventually.passes(
                    () -> assertThat(slack.lines()).hasSize(258).allMatch(line -> line.startsWith("Jam at ")));
            Eventually.passes(() -> assertThat(asked.get("/api/alerts?application=traffic")
                            .get("firing")
                            .asInt())
                    .isEqualTo(258));
            Eventually.passes(() -> assertThat(asked.get("/api/applications").findValuesAsText("state"))
                    .hasSize(5)
                    .containsOnly("RUNNING"));
        }
    }

    private void userLogs() throws IOException, SQLException {
        asked.call("PUT", "/api/streams/user-logs", "");
        asked.call(
                "PUT", "/api/streams/user-logs/records", Files.readString(EXAMPLES.resolve("user-logs/sample.json")));
        asked.put("user-logs", List.of("{\"key\": \"" + "x".repeat(70_000) + "\"}"));
        List<String> pages = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:postgresql://127.0.0.1:"
                        + second.postgresAddress().getPort() + "/pumphouse?user=pumphouse");
                Statement statement = connection.createStatement()) {
            statement.execute(Files.readString(EXAMPLES.resolve("user-logs/user-logs.sql")));
            statement.execute("REFRESH MATERIALIZED VIEW user_logs");
            try (ResultSet rows = statement.executeQuery("SELECT page FROM user_logs ORDER BY sequence_number")) {
                while (rows.next()) {
                    pages.add(rows.getString(1));
                }
            }
        }
        assertThat(pages).containsExactly("Blog", "Pricing", null);
    }

    private void temperature() throws IOException {
        List<String> readings =
                unzipped("derived/temperature-readings.jsonl.gz").lines().toList();
        for (int from = 0; from < readings.size(); from += 5_000) {
            new Client((from % 2_000 == 0 ? first : second).address())
                    .put("readings", readings.subList(from, Math.min(readings.size(), from + 5_000)));
        }
        Eventually.passes(() ->
                assertThat(asked.sql("SELECT sum(readings) FROM temperature")).containsExactly("64354"));

        JsonNode days = asked.get("/api/tables/temperature/history?geohashes=u14&step=day")
                .get("rows");
        assertThat(days).hasSize(8);
        has(days.get(0), 3_661, 13.25351);
        has(days.get(1), 3_744, 15.94038);
        JsonNode cells = asked.get("/api/tables/temperature/snapshot?at=2022-10-05T12:00:00Z&step=hour&precision=4")
                .get("rows");
        assertThat(cells).hasSize(13);
        has(cells.get(cells.findValuesAsText("cell").indexOf("u14d")), 60, 17.48);
        Eventually.passes(() ->
                assertThat(taskManagersThatPassedOn(100_000, "temperature")).hasSize(2));
    }

    private void taxi() throws IOException {
        Eventually.passes(
                () -> assertThat(asked.sql("SELECT count(*) FROM recent_rides")).containsExactly("9772"));
        Eventually.passes(() -> assertThat(asked.sql(
                        "SELECT substring(cell, 1, 6), sum(rides) FROM pickups GROUP BY 1 ORDER BY 2 DESC LIMIT 2"))
                .containsExactly("dr5rus|363", "dr5rud|343"));
    }

    private void webStatus() {
        Eventually.passes(() -> {
            assertThat(asked.sql("SELECT count(*), sum(hits) FROM status_counts"))
                    .containsExactly("477|4775");
            assertThat(asked.sql("SELECT bin, hits, bad, score > 2 FROM health_history ORDER BY bad DESC LIMIT 1"))
                    .containsExactly("2025-01-29 12:05:00.000|638|317|true");
            assertThat(asked.tail("web-status.BAD_REQUESTS"))
                    .anyMatch(row -> row.contains("firing") && row.contains("317 of 638"));
        });
    }

    private void traffic() throws IOException {
        Eventually.passes(() -> assertThat(
                        asked.sql("SELECT count(*), sum(speed), count(*) FILTER (WHERE speed < 40) FROM situation"))
                .containsExactly("3710|327313|258"));
        JsonNode point = asked.get("/api/tables/situation/rows/30");
        assertThat(point.get("place").asText() + " " + point.get("speed")).isEqualTo("Temsebrug 64");
    }

    /** Those on which a task that reads Kafka has sent on that many bytes, which is more than heartbeats come to. */
    private List<String> taskManagersThatPassedOn(long bytes, String application) throws IOException {
        String job = "/jobs/"
                + cluster.liveJobs().stream()
                        .filter(live -> live.get("name").asText().endsWith(application))
                        .findFirst()
                        .orElseThrow()
                        .get("jid")
                        .asText();
        String readers = cluster.flink().get(job).at("/vertices/0/id").asText();
        return cluster.flink()
                .get(job + "/vertices/" + readers)
                .get("subtasks")
                .valueStream()
                .filter(task -> task.at("/metrics/write-bytes").asLong() > bytes)
                .map(task -> task.get("taskmanager-id").asText())
                .distinct()
                .toList();
    }

    /** Its paths lead into the test's own folder. */
    private void deploy(String example) throws IOException {
        Application read = Application.readAll(EXAMPLES.resolve(example).resolve(example + ".sql"), Map.of())
                .get(0);
        JsonNode report = first.deployments()
                .deploy(
                        example,
                        new Application(example, folder, read.texts(), List.of(), read.streams(), read.dashboard()));
        assertThat(report.get("warnings")).isEmpty();
    }

    private static void has(JsonNode row, int readings, double mean) {
        assertThat(row.get("readings").asInt()).isEqualTo(readings);
        assertThat(row.get("mean").asDouble()).isCloseTo(mean, within(0.000005));
    }

    private static String unzipped(String name) throws IOException {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(DATA.resolve(name)))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
