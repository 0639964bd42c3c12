package pumphouse.api.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import pumphouse.connectors.http.Answer;
import pumphouse.runtime.server.Deployment;
import pumphouse.sql.text.SqlText;

class DraftRoutesTest extends WithConsole {
    private static final String SOURCE = "CREATE SOURCE numbers (n INTEGER, \"Odd name\" VARCHAR);\n";
    private static final String SUMS = SOURCE + """
            CREATE TABLE sums (total INTEGER);
            CREATE PUMP summing AS INSERT INTO sums
              SELECT STREAM SUM(n) FROM numbers GROUP BY STEP(ROWTIME BY INTERVAL '1' MINUTE);
            CREATE SINK copies FROM numbers;
            """;
    private static final String HOARD = SOURCE + """
            SELECT STREAM MAX(LPAD(CAST(n AS VARCHAR), 4000, 'x')) OVER (PARTITION BY n ROWS UNBOUNDED PRECEDING) AS text FROM numbers;""";

    private JsonNode check(ObjectNode draft) {
        return send("POST /api/drafts/check", draft.toString()).has(200).json();
    }

    private String preview(ObjectNode draft) {
        return "/api/previews/"
                + send("POST /api/previews", draft.toString())
                        .has(201)
                        .json()
                        .get("id")
                        .asText();
    }

    @Test
    void aCheckPlacesTheErrorAndKnowsWhatWasDeclaredBeforeIt() {
        String sql = SOURCE + "SELECT STREAM '😀;', m FROM numbers;";
        JsonNode wrong = check(draft(sql));
        assertThat(wrong.get("ok").asBoolean()).isFalse();
        int at = sql.indexOf("m FROM");
        assertThat(lines(wrong.get("diagnostics"), "severity", "code", "place/line", "place/start", "place/end"))
                .containsExactly("error UNKNOWN_COLUMN 2 " + at + " " + (at + 1));
        assertThat(lines(wrong.at("/streams/0/columns"), "sql", "type"))
                .containsExactly("N INTEGER", "\"Odd name\" VARCHAR");
        assertThat(lines(check(draft(SOURCE + "SELECT STREAM ")).get("streams"), "name"))
                .contains("NUMBERS");

        JsonNode right = check(draft(SUMS));
        assertThat(right.get("ok").asBoolean()).isTrue();
        assertThat(lines(right.get("streams"), "name", "kind"))
                .containsExactly("NUMBERS source", "sums table", "error_stream errors");
        assertThat(lines(check(draft("CREATE SOURCE empty;")).get("diagnostics"), "code"))
                .containsExactly("NO_SAMPLE");
        assertThat(lines(get("/api/functions").get("functions"), "name", "kind"))
                .contains("STEP scalar", "AVG aggregate", "HOTSPOTS table");
        assertThat(get("/api/streams").get("streams")).isEmpty();
    }

    @Test
    void aDraftReadsNoFileOfTheServersButKeepsThoseOfItsApplication() throws IOException {
        Path names = Files.writeString(folder.resolve("names.csv"), "n,name\n1,one\n");
        String sql = SOURCE + """
                CREATE REFERENCE TABLE names WITH (path = '%s');
                SELECT STREAM name FROM numbers AS s JOIN names AS t ON s.n = t.n;
                """.formatted(names);
        assertThat(check(draft(sql)).at("/diagnostics/0/message").asText()).contains("does not let applications read");
        server.applications()
                .deploy(new Deployment("app", List.of(new SqlText("app.sql", sql)), Map.of(), folder, null));
        assertThat(get("/api/applications/app/sql").at("/sql/0/text").asText()).isEqualTo(sql);

        assertThat(check(draft(sql).put("name", "app")).get("diagnostics")).isEmpty();
        assertThat(check(draft(sql.replace("names.csv", "other.csv")).put("name", "app"))
                        .get("ok")
                        .asBoolean())
                .isFalse();
        String changed =
                draft(sql.replace("STREAM name", "STREAM UPPER(name) AS name")).toString();
        send("PUT /api/applications/app", changed).has(400);
        send("PUT /api/applications/app?keep_references=true", changed.replace("UPPER", "LOWER"))
                .has(200);
        send("PUT /api/applications/app?keep_references=true", changed).has(200);
        put("numbers", numbers(1, 2));
        assertThat(texts("app.DESTINATION_SQL_STREAM")).containsExactly("{\"NAME\":\"ONE\"}");
    }

    @Test
    void aPreviewRunsOnTheRecentLogAndThenLiveAndWritesNothing() {
        String early = preview(draft(SUMS));
        send("PUT /api/streams/numbers").has(201);
        put("numbers", numbers(1, 4) + "{\"n\":\"bad\"}");
        now.addAndGet(60_000);
        String preview = preview(draft(SUMS));
        JsonNode sums = get(preview + "/streams/sums/rows");
        assertThat(column(sums, "total")).containsExactly("6");
        assertThat(column(get(early + "/streams/sums/rows"), "total"))
                .as("its stream came later")
                .containsExactly("6");

        put("numbers", "{\"n\":10,\"Odd name\":\"seen\"}");
        String more = preview + "/streams/sums/rows?after=" + sums.get("next").asText();
        assertThat(get(more).get("rows")).isEmpty();
        now.addAndGet(60_000);
        assertThat(column(get(more), "total")).containsExactly("10");
        assertThat(column(get(preview + "/streams/numbers/rows?limit=1"), "Odd name"))
                .containsExactly("seen");
        assertThat(lines(get(preview).get("streams"), "name", "rows"))
                .containsExactly("NUMBERS 4", "sums 2", "error_stream 1");

        assertThat(lines(get("/api/streams").get("streams"), "name")).containsExactly("numbers");
        assertThat(get("/api/tables").get("tables")).isEmpty();
        assertThat(get("/api/applications").get("applications")).isEmpty();
        send("POST /api/previews", draft(SOURCE + "SELECT").toString()).blames(400, "sql");
    }

    @Test
    void previewsAreBoundedInRecordsStateNumberAndAge() {
        send("PUT /api/streams/numbers").has(201);
        String first = preview(draft(SUMS));
        String hoarder = preview(draft(HOARD));
        put("numbers", numbers(0, 25_000));

        assertThat(lines(JSON.createArrayNode().add(get(first)), "state", "records", "skipped_records"))
                .containsExactly("LIVE 10000 15000");
        assertThat(get(hoarder).get("problem").asText()).contains("32 MB");
        assertThat(get(hoarder + "/streams/numbers/rows").get("rows")).hasSize(100);

        get(first);
        List<String> later = Stream.generate(() -> preview(draft(SOURCE)))
                .limit(DraftRoutes.MOST_PREVIEWS - 1)
                .toList();
        send("GET " + hoarder).has(404);
        send("DELETE " + first).has(200);
        send("GET " + first).has(404);
        get(later.get(0));
        now.addAndGet(DraftRoutes.PREVIEW_PATIENCE.toMillis() + 1);
        send("GET " + later.get(0)).has(404);
    }

    @Test
    void aSampleFileGivesASourceAPreviewAndRecords() {
        String file = "\uFEFFstop;fare\r\nNorth;1,5\r\n\"So;uth\";2,25\r\n";
        JsonNode found = send("POST /api/drafts/discover?file=my+trips.csv", file)
                .has(200)
                .json();
        assertThat(found.get("stream").asText()).isEqualTo("my_trips");
        String source = found.get("sql").asText();

        ObjectNode draft =
                draft(source + "SELECT STREAM SUM(fare) AS fares FROM my_trips GROUP BY FLOOR(ROWTIME TO MINUTE);");
        withFile(draft.putObject("sample"), "my trips.csv", file);
        assertThat(column(get(preview(draft) + "/streams/DESTINATION_SQL_STREAM/rows"), "FARES"))
                .containsExactly("3.75");

        deploy(draft(source + "SELECT STREAM stop, fare FROM my_trips;"));
        JsonNode sent = send("POST /api/streams/my_trips/file?file=trips.csv", file + "East;free\r\n")
                .has(200)
                .json();
        assertThat(sent.get("records").asInt()).isEqualTo(2);
        assertThat(sent.get("warnings")).singleElement().asString().contains("trips.csv:4", "free", "left out");
        server.applications().caughtUp("app").join();
        assertThat(texts("app.DESTINATION_SQL_STREAM"))
                .containsExactly("{\"stop\":\"North\",\"fare\":1.5}", "{\"stop\":\"So;uth\",\"fare\":2.25}");
        send("POST /api/drafts/discover?file=empty.csv", "").blames(400, "body");
        send("POST /api/streams/my_trips/file", "stop;fare\n" + "a;1\n".repeat(500_001))
                .has(413);
    }

    private String previewOfSample(String sql, String name, String content) {
        ObjectNode draft = draft(sql);
        withFile(draft.putObject("sample"), name, content);
        return preview(draft);
    }

    private List<String> errorsOf(String preview) {
        return lines(get(preview + "/streams/error_stream/rows").get("rows"), "values/MESSAGE");
    }

    @Test
    void aPreviewTakesAWholeSampleAndTellsWhatItLeavesOut() {
        String csv = previewOfSample(SUMS, "n.csv", "n,Odd name\nmany,a\n" + "1,a\n".repeat(25_000));
        assertThat(column(get(csv + "/streams/sums/rows"), "total")).containsExactly("25000");
        assertThat(errorsOf(csv)).singleElement().asString().contains("n.csv:2", "many");

        String json = previewOfSample(SUMS, "n.json", "{\"n\":1}\n{\"n\":\"many\"}\n{\"n\" 2}\n{\"n\":3}\n");
        assertThat(column(get(json + "/streams/sums/rows"), "total")).containsExactly("4");
        assertThat(errorsOf(json)).as("each is told once").hasSize(2);

        String tooMany = previewOfSample(SUMS, "n.json", "{\"n\":1}\n".repeat(500_001));
        assertThat(column(get(tooMany + "/streams/sums/rows"), "total")).containsExactly("500000");
        assertThat(errorsOf(tooMany)).singleElement().asString().contains("Only its first 500000 records");

        JsonNode hoarder = get(previewOfSample(HOARD, "n.json", numbers(0, 25_000)));
        assertThat(hoarder.get("problem").asText()).contains("32 MB");
        assertThat(hoarder.get("records").asInt()).isEqualTo(10_000);
    }

    @Test
    void anImportGivesSqlAndReadsNoFile() throws IOException {
        JsonNode application = send(
                        "POST /api/drafts/import?file=template.yaml",
                        Files.readString(Path.of("../examples/traffic/aws/template.yaml")))
                .has(200)
                .json()
                .at("/applications/0");
        assertThat(application.get("sql").asText()).contains("CREATE SOURCE", "PUMP");

        Path secret = Files.writeString(folder.resolve("secret.sql"), "hush");
        Answer refused =
                send("POST /api/drafts/import?file=" + folder.resolve("serverless.yml"), """
                service: s
                resources:
                  Resources:
                    App:
                      Type: AWS::KinesisAnalytics::Application
                      Properties:
                        ApplicationCode: ${file(%s)}
                """.formatted(secret));
        assertThat(refused.has(400).response().body())
                .contains("imported by the command")
                .doesNotContain("hush");
    }
}
