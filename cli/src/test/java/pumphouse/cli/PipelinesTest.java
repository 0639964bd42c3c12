package pumphouse.cli;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingInt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static pumphouse.cli.Invocation.example;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The examples on public data, against answers that were computed separately. */
class PipelinesTest extends WithFiles {
    private static final String SENSOR = """
            CREATE SOURCE sensor ("timestamp" TIMESTAMP, "value" INTEGER) WITH (rowtime = 'timestamp');
            CREATE STREAM averages (taken TIMESTAMP, average INTEGER);
            CREATE PUMP p AS INSERT INTO averages
              SELECT STREAM "timestamp", AVG("value") OVER (RANGE INTERVAL '10' MINUTE PRECEDING) FROM sensor;
            CREATE ALERT jam ON averages WHEN average < 40 MESSAGE 'Jam at ' || taken RESOLVE WHEN average >= 40
              MESSAGE 'Clear at ' || taken;
            """;

    @ParameterizedTest
    @CsvSource({
        "traffic, traffic/verkeersdata-2017-04-27T1439.xml.gz",
        "traffic/aws/template.yaml, derived/traffic-events.jsonl.gz"
    })
    void trafficSpeeds(String application, String input) throws IOException {
        List<JsonNode> speeds = Invocation.of(
                        "run",
                        example(application),
                        "-i",
                        data(input),
                        "--reference",
                        data("derived/meetpunten.tsv"),
                        "-o",
                        "speeds")
                .rows();

        assertThat(speeds).hasSize(3710);
        assertThat(sum(speeds, "SPEED")).isEqualTo(327_313);
        assertThat(speeds).filteredOn(row -> row.get("SPEED").asInt() < 40).hasSize(258);
        assertThat(speeds)
                .filteredOn(row -> row.get("ID").asInt() == 30)
                .extracting(row -> row.get("PLACE").asText() + " " + row.get("SPEED"))
                .containsExactly("Temsebrug 64");
    }

    @Test
    void slidingAveragesAndTheirAlert() throws IOException {
        Path application = file("sensor.sql", SENSOR);
        Path input = data("traffic/mndot/speed_7578.csv");

        List<JsonNode> averages =
                Invocation.of("run", application, "-i", input, "-o", "averages").rows();
        List<JsonNode> changes = Invocation.of("run", application, "-i", input).rows();

        assertThat(averages).hasSize(1127);
        assertThat(sum(averages, "AVERAGE")).isEqualTo(71_940);
        assertThat(changes).hasSize(9);
        assertThat(changes.get(0).get("MESSAGE").asText()).startsWith("Jam at 2015-09-14 17:10");
        assertThat(changes.get(1).get("MESSAGE").asText()).startsWith("Clear at 2015-09-14 17:20");
    }

    @Test
    void theHighestAnomalyScoresFallOnJams() throws IOException {
        Path application = file("scores.sql", """
                CREATE SOURCE speeds ("value" INTEGER);
                SELECT STREAM "value" AS speed, anomaly_score AS score
                FROM TABLE(RANDOM_CUT_FOREST(CURSOR(SELECT STREAM * FROM speeds))) WHERE anomaly_score > 0
                """);

        List<JsonNode> rows =
                Invocation.of("run", application, "-i", data("traffic/mndot/speed_7578.csv")).rows().stream()
                        .sorted(Comparator.comparingDouble(
                                row -> -row.get("SCORE").asDouble()))
                        .toList();

        assertThat(rows.get(rows.size() / 2).get("SCORE").asDouble()).isBetween(0.6, 0.8);
        assertThat(rows.subList(0, 10))
                .allMatch(row -> row.get("SCORE").asDouble() > 2)
                .filteredOn(row -> row.get("SPEED").asInt() < 30)
                .hasSizeGreaterThan(5);
    }

    @Test
    void statusCountsOfALogThatIsOutOfOrder() throws IOException {
        List<JsonNode> counts = webStatus("access-2015-05.log.gz", "status_counts");

        assertThat(counts).hasSize(291);
        Map<Integer, Integer> totals = counts.stream()
                .collect(groupingBy(
                        row -> row.get("status").asInt(),
                        summingInt(row -> row.get("hits").asInt())));
        assertThat(totals).isEqualTo(Map.of(200, 9126, 304, 445, 404, 213, 301, 164, 206, 45, 500, 3, 403, 2, 416, 2));
    }

    @Test
    void badRequestsInALogWithMalformedLines() throws IOException {
        String log = "access-2025-01-29.log.gz";
        List<JsonNode> counts = webStatus(log, "status_counts");
        List<JsonNode> health = webStatus(log, "health");

        assertThat(counts).hasSize(477);
        assertThat(sum(counts, "hits")).isEqualTo(4775);
        assertThat(Collections.max(
                        health, Comparator.comparingInt(row -> row.get("BAD").asInt())))
                .hasToString("{\"BIN\":\"2025-01-29 12:05:00.000\",\"HITS\":638,\"BAD\":317}");
        assertThat(webStatus(log, "bad_requests"))
                .map(row ->
                        row.get("STATE").asText() + ": " + row.get("MESSAGE").asText())
                .contains("firing: 317 of 638 requests failed");
    }

    @Test
    void ridesInsideNewYork() throws IOException {
        List<String> cells =
                Invocation.of("run", example("taxi"), "-i", data("taxi/fares-10k.csv.gz"), "-o", "rides")
                        .rows()
                        .stream()
                        .map(row -> row.get("PICKUP_CELL").asText())
                        .toList();

        assertThat(cells).hasSize(9772).startsWith("dr5rxth4y");
        Map<String, Long> pickups = cells.stream().collect(groupingBy(cell -> cell.substring(0, 6), counting()));
        assertThat(pickups.entrySet().stream().filter(cell -> cell.getValue() >= 343))
                .containsExactlyInAnyOrder(Map.entry("dr5rus", 363L), Map.entry("dr5rud", 343L));
    }

    private static List<JsonNode> webStatus(String log, String output) throws IOException {
        return Invocation.of("run", example("web-status"), "-i", data("weblogs/" + log), "-o", output)
                .rows();
    }

    private static int sum(List<JsonNode> rows, String column) {
        return rows.stream().mapToInt(row -> row.get(column).asInt()).sum();
    }

    private static Path data(String name) {
        Path file = Invocation.ROOT.resolve("../shared/data").resolve(name);
        assumeTrue(Files.exists(file), "the public data is not at " + file);
        return file;
    }
}
