package pumphouse.api.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import pumphouse.store.Dialect;

class RollupRoutesTest extends WithStore {
    private static final String SQL = """
            CREATE SOURCE s (place VARCHAR, kind VARCHAR, seen TIMESTAMP, v DOUBLE);
            CREATE MATERIALIZED VIEW t WITH (geohash = 'cell', time = 'bin') AS
              SELECT SUBSTRING(place, 1, 5) AS cell, kind, STEP(seen BY INTERVAL '15' MINUTE) AS bin, COUNT(*) AS n, AVG(v) AS mean
              FROM s GROUP BY 1, 2, 3;
            CREATE MATERIALIZED VIEW plain AS SELECT kind, COUNT(*) AS n FROM s GROUP BY kind;
            """;

    @ParameterizedTest
    @EnumSource
    void mergesPlacesAndTimesByWeight(Dialect dialect) {
        deploy(dialect, SQL);
        assertThat(rows("t/snapshot?step=hour&geohashes=u14")).isEmpty();
        assertThat(send("GET /api/tables/t/extent").json())
                .hasToString("{\"rows\":0,\"from\":null,\"to\":null,\"precision\":null,\"bbox\":null}");
        put(
                "s",
                List.of(
                        reading("u14dh", "a", "2024-05-01 10:00", 10),
                        reading("u14dh", "b", "2024-05-01 10:05", 10),
                        reading("u14dh", "a", "2024-05-01 10:20", 10),
                        reading("u14dk", "a", "2024-05-01 10:50", 30),
                        reading("u155m", "a", "2024-05-01 08:10", 1),
                        reading("u155m", "a", "2024-05-01 09:10", 2),
                        reading("rzzzz", "a", "2024-05-01 11:00", 7),
                        reading("80000", "a", "2024-05-01 11:00", 9)));

        assertThat(send("GET /api/tables/t/extent").json())
                .hasToString(
                        "{\"rows\":8,\"from\":\"2024-05-01 08:00:00.000\",\"to\":\"2024-05-01 11:00:00.000\",\"precision\":5,"
                                + "\"bbox\":[-180.0,-0.0439453125,180.0,51.240234375]}");
        assertThat(send("GET /api/tables/plain/extent").json().get("rows").asInt())
                .isEqualTo(2);
        assertThat(send("POST /api/sql?limit=1", "{\"sql\":\"SELECT kind, n FROM plain ORDER BY 1\"}")
                        .json())
                .hasToString(
                        "{\"columns\":[\"kind\",\"n\"],\"types\":[\"VARCHAR\",\"BIGINT\"],\"rows\":[[\"a\",7]],\"more\":true}");
        assertThat(send("POST /api/sql?limit=2", "{\"sql\":\"SELECT * FROM plain\"}")
                        .json()
                        .get("more")
                        .asBoolean())
                .isFalse();
        assertThat(rows("t/history?geohashes=u14d&step=hour"))
                .hasToString("[{\"bin\":\"2024-05-01 10:00:00.000\",\"n\":4,\"mean\":15.0}]");
        gives("history?geohashes=U14D,u14dh,u155&step=2h&from=&to=", "05-01 08:00 2 1.5", "05-01 10:00 4 15.0");
        gives("history?geohashes=u155,u14d,U14D&step=2h", "05-01 08:00 2 1.5", "05-01 10:00 4 15.0");
        gives("history?geohashes=u155,u14d,u14dh,zz&step=2h", "05-01 08:00 2 1.5", "05-01 10:00 4 15.0");
        gives(
                "history?from=2024-05-01T10:00:00Z&to=2024-05-01+12:45+02:00",
                "05-01 10:00 2 10.0",
                "05-01 10:15 1 10.0");
        gives("history?step=week&geohashes=r", "04-29 00:00 1 7.0");
        gives("history?step=3months&geohashes=r", "04-01 00:00 1 7.0");

        gives("snapshot", "80000 05-01 11:00 1 9.0", "rzzzz 05-01 11:00 1 7.0");
        gives("snapshot?at=2024-05-01T10:29:59", "u14dh 05-01 10:15 1 10.0");
        gives("snapshot?geohashes=u1&step=hour&precision=4", "u14d 05-01 10:00 4 15.0");
        gives(
                "snapshot?at=1714559400000&step=hour&precision=3&lookback=3h",
                "u14 05-01 10:00 4 15.0",
                "u15 05-01 09:00 1 2.0");
        gives("snapshot?at=2024-05-01T12:00&step=hour&precision=3&lookback=2h&geohashes=u", "u14 05-01 10:00 4 15.0");
        gives("snapshot?step=day&precision=4&bbox=3.52,51.0,3.53,51.01", "u14d 05-01 00:00 4 15.0");
        gives("snapshot?step=day&bbox=4.4718,51.2376,4.4719,51.2377", "u155m 05-01 00:00 2 1.5");
        gives("snapshot?step=day&precision=2&bbox=179,-1,-179,1", "80 05-01 00:00 1 9.0", "rz 05-01 00:00 1 7.0");

        Answer map = send("GET /api/tables/t/snapshot?precision=1&geohashes=8", "", "Accept", "application/geo+json");
        assertThat(map.has(200).json().at("/features/0/geometry/coordinates"))
                .hasToString("[[[-180.0,0.0],[-135.0,0.0],[-135.0,45.0],[-180.0,45.0],[-180.0,0.0]]]");
        assertThat(map.json().at("/features/0/properties/mean").asDouble()).isEqualTo(9);
    }

    @ParameterizedTest
    @EnumSource
    void daysFollowTheClocksOfTheirZone(Dialect dialect) {
        deploy(dialect, SQL);
        put(
                "s",
                Stream.of("2024-03-30T00:00", "2024-10-26T00:00")
                        .flatMap(start -> IntStream.range(0, 72).mapToObj(LocalDateTime.parse(start)::plusHours))
                        .map(time -> reading("u14dh", "a", time.toString(), 1))
                        .toList());

        gives(
                "history?step=day&tz=Europe/Brussels&from=2024-03-31&to=2024-10-29",
                "03-30 23:00 23 1.0",
                "03-31 22:00 24 1.0",
                "04-01 22:00 2 1.0",
                "10-25 22:00 22 1.0",
                "10-26 22:00 25 1.0",
                "10-27 23:00 24 1.0");
        assertThat(rows("t/history?step=hour&tz=Europe/Brussels&from=2024-10-27&to=2024-10-28"))
                .hasSize(25);
        gives("snapshot?step=day&tz=CET&at=2024-10-27T23:30", "u14dh 10-26 22:00 25 1.0");
        gives("snapshot?step=hour&tz=+05:30&at=2024-10-27T12:00Z", "u14dh 10-27 11:30 1 1.0");
        gives("history?step=month&tz=America/New_York&to=2024-05-01", "03-01 05:00 52 1.0", "04-01 04:00 20 1.0");
    }

    @Test
    void namesAndValuesAreCheckedAndNeverRun() {
        deploy(Dialect.DUCKDB, SQL);
        put("s", List.of(reading("u14dh", "a", "2024-05-01 10:00", 10)));

        for (String parameter : List.of("geohashes", "at", "step", "tz", "precision", "lookback", "bbox", "other")) {
            send("GET /api/tables/t/snapshot?" + parameter + "=u'%20OR%201=1--").blames(400, parameter);
        }
        send("GET /api/tables/t%22;DROP%20VIEW%20t/history").blames(404, "name");
        send("GET /api/tables/t/history?from=2024-02-30").blames(400, "from");
        send("GET /api/tables/t/history?from=1714559400").blames(400, "from");
        send("GET /api/tables/t/history?from=2024-02-02&to=2024-02-01").blames(400, "to");
        assertThat(send("GET /api/tables/t/history?geohashes=u14dhq")
                        .has(400)
                        .response()
                        .body())
                .contains("no cells as small");
        assertThat(send("GET /api/tables/plain/history").has(400).response().body())
                .contains("option geohash or time");
        assertThat(rows("t/snapshot?at=9999-12-31&step=9999years&lookback=9999years"))
                .hasSize(1);
    }

    /** Each expected row is its values, with times cut down to the month, day, hour and minute. */
    private void gives(String question, String... expected) {
        assertThat(rows("t/" + question))
                .as(question)
                .map(row -> row.valueStream()
                        .map(JsonNode::asText)
                        .collect(Collectors.joining(" "))
                        .replaceAll("2024-|:00\\.000", ""))
                .containsExactly(expected);
    }

    private static String reading(String place, String kind, String minute, int value) {
        return "{\"place\":\"%s\",\"kind\":\"%s\",\"seen\":\"%s:00\",\"v\":%s}".formatted(place, kind, minute, value);
    }
}
