package pumphouse.api.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Vertx;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import pumphouse.runtime.server.Allowances;
import pumphouse.runtime.server.Drafts;
import pumphouse.store.Store;
import pumphouse.store.query.Queries;

class ApplicationRoutesTest extends WithServer {
    private static final String SQL = """
            CREATE SOURCE numbers (n INTEGER);
            CREATE STREAM sums (total BIGINT);
            CREATE PUMP summing AS INSERT INTO sums
              SELECT STREAM SUM(n) OVER (ROWS UNBOUNDED PRECEDING) FROM numbers;
            CREATE SINK totals FROM sums;
            """;

    @Test
    void aDryRunChangesNothingAndARedeployKeepsState() {
        assertThat(deploy("?dry_run=true", SQL).get("outcome").asText()).isEqualTo("created");
        assertThat(send("GET /api/streams").json().get("streams")).isEmpty();
        deploy("", SQL);
        put("{\"n\":1}{\"n\":2}");

        assertThat(deploy("", SQL).get("outcome").asText()).isEqualTo("unchanged");
        JsonNode report = deploy("", SQL + "-- a comment");
        put("{\"n\":4}");

        assertThat(report.get("outcome").asText()).isEqualTo("updated");
        assertThat(report.get("kept").toString()).isEqualTo("[\"SUMMING\"]");
        assertThat(texts("totals"))
                .map(String::strip)
                .containsExactly("{\"total\":1}", "{\"total\":3}", "{\"total\":7}");
        assertThat(send("GET /api/streams/app.sums/tail?follow=false")
                        .response()
                        .body())
                .contains("data: {\"total\":7}");
    }

    @Test
    void stopsSeeksStartsAndDrops() {
        deploy("", SQL);
        assertThat(send("POST /api/applications/app/stop").json().get("state").asText())
                .isEqualTo("STOPPED");
        put("{\"n\":100}");
        send("POST /api/applications/app/seek", "{\"to\":\"then\"}").blames(400, "to");
        send("POST /api/applications/app/seek", "{\"to\":\"latest\"}").has(200);
        send("POST /api/applications/app/start").has(200);
        put("{\"n\":1}");

        assertThat(texts("totals")).map(String::strip).containsExactly("{\"total\":1}");
        send("DELETE /api/streams/numbers").blames(409, "name");
        send("DELETE /api/applications/app").has(200);
        send("GET /api/applications/app").blames(404, "name");
        assertThat(send("GET /api/applications").json().get("applications")).isEmpty();
    }

    @Test
    void declaredStreamsAreCreatedOnlyForSqlThatCompiles() {
        String request = "{\"sql\":%s,\"streams\":[{\"name\":\"archive\",\"firehose\":true}]}";
        send("PUT /api/applications/app", request.formatted("\"CREATE\"")).blames(400, "sql");
        send("GET /api/streams/archive").has(404);
        send(
                        "PUT /api/applications/app",
                        request.formatted(JSON.valueToTree(SQL).toString()))
                .has(200);

        Answer described = send(
                "POST /",
                "{\"DeliveryStreamName\":\"archive\"}",
                "X-Amz-Target",
                "Firehose_20150804.DescribeDeliveryStream",
                "Content-Type",
                "application/x-amz-json-1.1");
        assertThat(described.has(200).json().findValuesAsText("DeliveryStreamStatus"))
                .containsExactly("ACTIVE");
    }

    @Test
    void anSqlErrorHasItsCodePlaceAndText() {
        JsonNode error = send(
                        "PUT /api/applications/app", SQL.replace("SUM(n)", "SUM(m)"), "Content-Type", "application/sql")
                .blames(400, "sql")
                .json();

        assertThat(error.get("code").asText()).isEqualTo("UNKNOWN_COLUMN");
        assertThat(error.get("place").toString())
                .isEqualTo("{\"file\":\"app\",\"line\":4,\"column\":21,\"start\":130,\"end\":131}");
        assertThat(error.get("rendered").asText())
                .startsWith("app:4:21: UNKNOWN_COLUMN")
                .contains("^");
        send("PUT /api/applications/app?dryrun=true", "{\"sql\":\"\"}").blames(400, "dryrun");
    }

    @Test
    void anApplicationFromTheNetworkCannotReadTheServersFiles() throws IOException {
        Path file = Files.writeString(folder.resolve("private.csv"), "a\n1\n");
        String sql = SQL + "CREATE REFERENCE TABLE secrets (a INTEGER) WITH (path = '" + file + "');";

        assertThat(send("PUT /api/applications/app", sql, "Content-Type", "application/sql")
                        .has(400)
                        .json()
                        .get("message")
                        .asText())
                .contains("does not let applications read");
    }

    @Test
    void errorsAreListedCountedAndReplayedAfterAFix() {
        deploy("", SQL);
        put("{\"n\":5000000000}{\"n\":\"many\"}{\"n\":1}");

        JsonNode first = send("GET /api/applications/app/errors?limit=1").json();
        JsonNode second = send("GET /api/applications/app/errors?after=" + first.get("next"))
                .json();
        assertThat(first.findValuesAsText("MESSAGE")).singleElement().asString().contains("5000000000");
        assertThat(second.findValuesAsText("MESSAGE"))
                .singleElement()
                .asString()
                .contains("many");
        assertThat(send("GET /metrics").has(200).response().body().lines())
                .contains(
                        "pumphouse_ingest_records_total 3.0",
                        "pumphouse_source_bad_rows_total{application=\"app\",source=\"NUMBERS\"} 2.0",
                        "pumphouse_pump_rows_out_total{application=\"app\",pump=\"SUMMING\"} 1.0",
                        "pumphouse_sink_rows_total{application=\"app\",sink=\"TOTALS\",target=\"totals\"} 1.0",
                        "pumphouse_application_lag_seconds{application=\"app\"} 0.0")
                .anyMatch(line -> line.startsWith("jvm_memory_used_bytes"));

        deploy("", SQL.replace("INTEGER", "BIGINT"));
        assertThat(send("POST /api/applications/app/errors/replay")
                        .json()
                        .get("replayed")
                        .asInt())
                .isEqualTo(2);
        assertThat(send("POST /api/applications/app/errors/replay")
                        .json()
                        .get("replayed")
                        .asInt())
                .isLessThan(2);
    }

    @Test
    void aBackupIsSentToTheClientAndLeavesNothingOnTheServer() throws IOException {
        send("POST /api/backup", "{\"target\":\"elsewhere\"}").blames(400, "body");
        byte[] zip = HTTP.sendAsync(
                        request("POST /api/backup", HttpRequest.BodyPublishers.noBody()),
                        HttpResponse.BodyHandlers.ofByteArray())
                .join()
                .body();

        List<String> names = new ArrayList<>();
        try (ZipInputStream archive = new ZipInputStream(new ByteArrayInputStream(zip))) {
            for (ZipEntry entry; (entry = archive.getNextEntry()) != null; ) {
                names.add(entry.getName());
            }
        }
        assertThat(names).contains("log/CURRENT").endsWith("FORMAT");
        assertThat(folder.resolve("data").toFile().list())
                .containsExactlyInAnyOrder("FORMAT", "LOCK", "log", "snapshots");
    }

    @Test
    void theDescriptionHasExactlyTheRoutesWithTheirRolesAndFields() {
        JsonNode api = send("GET /api/openapi.json").has(200).json();
        List<String> described = new ArrayList<>();
        api.get("paths")
                .forEachEntry((path, item) -> item.forEachEntry((method, operation) -> {
                    if (!method.equals("parameters")) {
                        described.add(method + " " + path + " "
                                + operation.at("/security/0/key/0").asText("null"));
                    }
                }));

        Vertx vertx = Vertx.vertx();
        try (Queries queries = new Queries(new Store(folder, null));
                RestApi rest = new RestApi(vertx, server.log(), server.applications(), queries, folder);
                ConsoleApi console =
                        new ConsoleApi(vertx, new Drafts(server.log(), server.applications(), Allowances.NONE), null)) {
            assertThat(Stream.concat(rest.routes().stream(), console.routes().stream()))
                    .map(route -> (route.method() + " " + route.path() + " " + route.role()).toLowerCase(Locale.ROOT))
                    .containsExactlyInAnyOrderElementsOf(described);
        } finally {
            vertx.close().await();
        }
        JsonNode report = deploy("", "CREATE TABLE kept (n INTEGER);" + SQL);
        Map.of(
                        "Report",
                        report,
                        "Status",
                        report.get("status"),
                        "Stage",
                        report.at("/status/pumps/0"),
                        "Stream",
                        send("GET /api/streams/totals").json())
                .forEach((schema, answer) -> assertThat(answer.fieldNames())
                        .toIterable()
                        .containsExactlyInAnyOrderElementsOf(
                                api.at("/components/schemas/" + schema + "/properties")::fieldNames));
    }

    private JsonNode deploy(String query, String sql) {
        return send("PUT /api/applications/app" + query, sql, "Content-Type", "application/sql")
                .has(200)
                .json();
    }

    private void put(String body) {
        send("PUT /api/streams/numbers/records", body).has(200);
        server.applications().caughtUp("app").join();
    }
}
