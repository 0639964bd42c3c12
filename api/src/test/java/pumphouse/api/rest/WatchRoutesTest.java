package pumphouse.api.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import pumphouse.api.server.Settings;

class WatchRoutesTest extends WithConsole {
    private static final String SQL = """
            CREATE SOURCE numbers (n INTEGER, unread VARCHAR);
            CREATE REFERENCE TABLE names (n INTEGER, name VARCHAR);
            CREATE STREAM named (n INTEGER, name VARCHAR);
            CREATE PUMP naming AS INSERT INTO named
              SELECT STREAM s.n, t.name FROM numbers AS s LEFT JOIN names AS t ON s.n = t.n WHERE s.n >= 0;
            CREATE ALERT large ON named PARTITION BY MOD(n, 2) WHEN n >= 1000 MESSAGE 'At ' || n;
            CREATE TABLE kept (n INTEGER);
            CREATE PUMP keeping AS INSERT INTO kept SELECT STREAM n FROM named WHERE n < 2;
            CREATE MATERIALIZED VIEW counts AS SELECT name, COUNT(*) AS total FROM named GROUP BY name;
            CREATE SINK alarms FROM large;
            """;

    private void deploy() {
        ObjectNode request = draft(SQL);
        withFile(
                request.putArray("references").addObject().put("table", "names"),
                "names.csv",
                "n,name\n1,<b>one</b>\n");
        deploy(request);
    }

    @Test
    void theGraphHasEveryPartWithItsCountsAndEveryEdgeHasRows() {
        deploy();
        put("numbers", numbers(-1, 3) + "{\"n\":1000}");

        JsonNode graph = get("/api/applications/app/graph");
        assertThat(lines(graph.get("edges"), "from", "to", "stream", "rows"))
                .containsExactlyInAnyOrder(
                        "source:NUMBERS pump:NAMING NUMBERS 5",
                        "reference:NAMES pump:NAMING null 0",
                        "pump:NAMING stream:NAMED NAMED 4",
                        "stream:NAMED alert:LARGE NAMED 4",
                        "stream:NAMED pump:KEEPING NAMED 4",
                        "pump:KEEPING table:kept KEPT 2",
                        "stream:NAMED view:counts NAMED 4",
                        "alert:LARGE sink:ALARMS LARGE 1");
        assertThat(lines(graph.get("nodes"), "id", "rows_out"))
                .hasSize(9)
                .contains("sink:ALARMS 1", "table:kept 2", "view:counts 4");
        graph.get("edges")
                .valueStream()
                .filter(edge -> edge.hasNonNull("stream"))
                .forEach(edge -> assertThat(get("/api/applications/app/streams/"
                                        + edge.get("stream").asText() + "/rows")
                                .get("rows"))
                        .hasSize(edge.get("rows").asInt()));
        assertThat(get("/api/applications/app/streams/named/rows").at("/rows/1"))
                .hasToString("{\"rowtime\":\"2024-03-01 10:00:00.000\",\"values\":{\"N\":1,\"NAME\":\"<b>one</b>\"}}");
        assertThat(lines(get("/api/applications/app/streams/numbers/rows").get("columns"), "name", "type"))
                .as("a column that is never decoded is not shown as NULL")
                .containsExactly("N INTEGER");
        send("GET /api/applications/app/streams/none/rows").blames(404, "stream");
        send("GET /api/applications/none/graph").blames(404, "name");
    }

    @Test
    void aSlowWatcherGetsTheNewestRowsAndIsToldHowManyItMissed() {
        deploy();
        send("PUT /api/streams/other").has(201);
        for (String path : List.of("/api/applications/app/streams/named/rows", "/api/streams/numbers/recent")) {
            String cursor = get(path).get("next").asText();
            put("numbers", numbers(0, 20_000));
            put("other", numbers(0, 5_000));

            JsonNode page = get(path + "?limit=3&after=" + cursor);
            assertThat(page.get("rows").findValues("values").toString()).containsSubsequence("19997", "19998", "19999");
            assertThat(page.get("skipped").asLong()).isEqualTo(19_997);

            put("numbers", numbers(7, 9));
            page = get(path + "?after=" + page.get("next").asText());
            assertThat(page.get("rows")).hasSize(2);
            assertThat(page.get("skipped").asLong()).isZero();
            assertThat(get(path + "?after=" + page.get("next").asText()).get("rows"))
                    .isEmpty();
            assertThat(get(path + "?limit=200&after=from-before-a-restart").get("rows"))
                    .hasSize(200);
            send("GET " + path + "?limit=201").blames(400, "limit");
        }
        assertThat(get("/api/streams/numbers").get("records").asLong()).isEqualTo(40_004);
        put("other", "{\"text\":\"" + "x".repeat(100_000) + "\"}");
        assertThat(column(get("/api/streams/other/recent?limit=1"), "data").get(0))
                .hasSize(2_001)
                .endsWith("x…");
    }

    @Test
    void alertsFireUntilTheyResolveAndAcrossARestart() {
        deploy();
        put("numbers", numbers(1000, 1001));
        now.addAndGet(1_000);
        put("numbers", numbers(1001, 1002));
        restart(Settings.of(folder.resolve("data"), 0));
        server.applications().caughtUp("app").join();

        JsonNode firing = get("/api/alerts");
        assertThat(lines(firing.get("alerts"), "application", "alert", "message", "since"))
                .containsExactly(
                        "app LARGE At 1001 2024-03-01 10:00:01.000", "app LARGE At 1000 2024-03-01 10:00:00.000");
        assertThat(firing.at("/alerts/0/key").valueStream().map(JsonNode::asInt))
                .containsExactly(1);
        assertThat(get("/api/alerts?limit=0&application=app")).hasToString("{\"firing\":2,\"alerts\":[]}");
        assertThat(column(get("/api/streams/numbers/recent"), "data")).containsExactly("{\"n\":1000}", "{\"n\":1001}");

        put("numbers", numbers(1, 2));
        assertThat(lines(get("/api/alerts").get("alerts"), "message")).containsExactly("At 1000");
    }

    @Test
    void theNewestErrorsShowTheirDataAndWhetherTheyWereReplayed() {
        deploy(draft("CREATE SOURCE numbers (n INTEGER); SELECT STREAM n FROM numbers;"));
        put("numbers", "{\"n\":\"a\"} {\"n\":1} {\"n\":\"b\"} {\"n\":\"c\"}");
        String newest = "/api/applications/app/errors?newest=true&limit=2";
        assertThat(lines(get(newest).get("errors"), "data", "replayable", "replayed"))
                .containsExactly("{\"n\":\"b\"} true false", "{\"n\":\"c\"} true false");

        deploy(draft("CREATE SOURCE numbers (n VARCHAR); SELECT STREAM n FROM numbers;"));
        send("POST /api/applications/app/errors/replay").has(200);
        server.applications().caughtUp("app").join();

        assertThat(lines(get(newest).get("errors"), "replayable", "replayed"))
                .containsExactly("false true", "false true");
        assertThat(column(get("/api/applications/app/streams/destination_sql_stream/rows"), "N"))
                .containsExactly("a", "b", "c");
    }
}
