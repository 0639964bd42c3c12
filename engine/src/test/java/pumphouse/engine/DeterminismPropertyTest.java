package pumphouse.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import pumphouse.sql.plan.Plan;

/** The engine's invariant: output depends on the log alone, in a graph that mixes every way in which rows can wait. */
class DeterminismPropertyTest {
    private static final String APPLICATION = """
            CREATE SOURCE a %1$s WITH (rowtime = 't', lateness = '1 second', idle = '10 seconds');
            CREATE SOURCE b %1$s WITH (rowtime = 't', lateness = '2 seconds', idle = '20 seconds');
            CREATE STREAM both_sources (k INTEGER, v INTEGER);
            CREATE PUMP from_a AS INSERT INTO both_sources SELECT STREAM k, 100 / v FROM a;
            CREATE PUMP from_b AS INSERT INTO both_sources SELECT STREAM k, v FROM b WHERE v > -5;
            CREATE STREAM mixed (k INTEGER, n BIGINT);
            CREATE PUMP tumbling AS INSERT INTO mixed
              SELECT STREAM k, 1000 / SUM(v) FROM both_sources GROUP BY k, FLOOR(both_sources.ROWTIME TO SECOND);
            CREATE PUMP inclusive AS INSERT INTO mixed SELECT STREAM k, COUNT(*) FROM a GROUP BY k, CEIL(a.ROWTIME TO SECOND);
            CREATE PUMP sliding AS INSERT INTO mixed
              SELECT STREAM k, SUM(v * 922337203685477580) OVER (PARTITION BY k RANGE INTERVAL '3' SECOND PRECEDING) FROM b;
            CREATE PUMP joined AS INSERT INTO mixed SELECT STREAM l.k, r.id FROM a OVER (RANGE INTERVAL '1' SECOND PRECEDING) AS l
              FULL JOIN b OVER (RANGE INTERVAL '1' SECOND FOLLOWING) AS r ON l.k = r.k AND 10 / l.v > r.v;
            CREATE PUMP retimed AS INSERT INTO mixed SELECT STREAM t AS ROWTIME, k, id FROM b;
            CREATE STREAM sessions (k INTEGER, n BIGINT);
            CREATE PUMP sessions AS INSERT INTO sessions
              SELECT STREAM k, LAST_VALUE(n) FROM mixed WINDOWED BY SESSION (PARTITION BY k GAP INTERVAL '1' SECOND);
            CREATE STREAM ranked (k INTEGER, n BIGINT, place INTEGER);
            CREATE PUMP ranked AS INSERT INTO ranked SELECT STREAM * FROM
              TABLE(GROUP_RANK(CURSOR(SELECT STREAM k, n FROM mixed), 'N', 'PLACE', 'desc', 'asc', 700, 3));
            CREATE ALERT low ON a PARTITION BY k WHEN v < 3 FOR INTERVAL '1' SECOND MESSAGE name
              RESOLVE WHEN v > 6 EXPIRE AFTER INTERVAL '4' SECOND;
            CREATE ALERT quiet ON sessions PARTITION BY k WHEN SILENT FOR INTERVAL '3' SECOND MESSAGE 'quiet'
              EXPIRE AFTER INTERVAL '5' SECOND;
            CREATE TABLE latest (k INTEGER PRIMARY KEY, name VARCHAR, v INTEGER) WITH (retention = '3 seconds');
            CREATE PUMP upserting AS INSERT INTO latest SELECT STREAM k, name, v FROM a;
            CREATE MATERIALIZED VIEW sums WITH (retention = '2 seconds') AS
              SELECT k, SUM(v) AS total FROM b GROUP BY k HAVING SUM(v) > -3;
            CREATE STREAM lookups (id BIGINT, v INTEGER, total BIGINT);
            CREATE PUMP looking AS INSERT INTO lookups
              SELECT STREAM b.id, l.v, s.total FROM b JOIN latest AS l ON b.name = l.name LEFT JOIN sums AS s ON b.k = s.k;
            CREATE MATERIALIZED VIEW highest AS SELECT * FROM
              (SELECT id, k, name, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v DESC, name) AS n FROM a) WHERE n <= 3;
            CREATE STREAM growth (k INTEGER, difference BIGINT);
            CREATE PUMP growing AS INSERT INTO growth SELECT STREAM k, total - OLD.total FROM CHANGES(sums);
            CREATE STREAM error_counts (name VARCHAR, n BIGINT);
            CREATE PUMP count_errors AS INSERT INTO error_counts
              SELECT STREAM error_name, COUNT(*) FROM "error_stream" AS e GROUP BY error_name, FLOOR(e.ROWTIME TO SECOND);
            """.formatted(Event.COLUMNS);

    static IntStream seeds() {
        return IntStream.range(0, 20);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void stepsPartitionsAndRestoresChangeNoRow(int seed) {
        Map<String, List<List<Object>>> streams =
                Runs.everyWay(APPLICATION, Event.generate(seed, 500, 2_500, "a", "b"));

        assertThat(streams)
                .containsKeys("LOOKUPS", "HIGHEST", "GROWTH", "LOW", "QUIET", Plan.ERROR_STREAM, "ERROR_COUNTS");
        for (String ordered : List.of("MIXED", "SESSIONS", "RANKED", "LOW", "QUIET")) {
            assertThat(streams.get(ordered)).as(ordered).isSortedAccordingTo(Comparator.comparing(row ->
                    (Long) row.get(0)));
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachRowIsEitherOrderedOrReportedAsLate(int seed) {
        List<Event> events = Event.generate(seed, 300, 3_000, "a");
        String sql = """
                CREATE SOURCE a %s WITH (rowtime = 't', lateness = '1 second', idle = '1 hour');
                CREATE STREAM o (id BIGINT);
                CREATE PUMP p AS INSERT INTO o SELECT STREAM MAX(id) OVER (ROWS CURRENT ROW) FROM a
                """.formatted(Event.COLUMNS);
        List<Event> inTime = new ArrayList<>();
        long greatest = 0;
        for (Event event : events) {
            if (event.eventTime() >= greatest - 1_000) {
                inTime.add(event);
            }
            greatest = Math.max(greatest, event.eventTime());
        }
        inTime.sort(Comparator.comparing(Event::eventTime));

        Map<String, List<List<Object>>> streams = Runs.everyWay(sql, events);

        assertThat(streams.get("O"))
                .isEqualTo(inTime.stream()
                        .map(event -> Runs.row(event.eventTime(), event.id()))
                        .toList());
        assertThat(streams.get(Plan.ERROR_STREAM)).hasSize(events.size() - inTime.size());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void longRunsInOrderMergeWithStragglers(int seed) {
        Random random = new Random(seed);
        List<Event> events = new ArrayList<>();
        for (int id = 0; id < 3_000; id++) {
            long time = Event.START + id / 3 * 10L;
            long behind = random.nextInt(250) == 0 ? 10L * random.nextInt(101) : 0;
            events.add(new Event("a", time, id, time - behind, (long) id % 5, null, null, null));
        }
        String sql = """
                CREATE SOURCE a %s WITH (rowtime = 't', lateness = '1 second', idle = '1 hour');
                CREATE STREAM o (id BIGINT);
                CREATE PUMP p AS INSERT INTO o SELECT STREAM MAX(id) OVER (PARTITION BY k ROWS CURRENT ROW) FROM a;
                CREATE PUMP q AS INSERT INTO o SELECT STREAM id FROM a WHERE id < 0
                """.formatted(Event.COLUMNS);

        assertThat(Runs.everyWay(sql, events).get("O"))
                .isEqualTo(events.stream()
                        .sorted(Comparator.comparing(Event::eventTime))
                        .map(event -> Runs.row(event.eventTime(), event.id()))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void forestsAndHotspotsContinueExactlyAfterARestore(int seed) {
        String query = """
                SELECT STREAM anomaly_score, anomaly_explanation, hotspots_result FROM TABLE(HOTSPOTS(CURSOR(
                  SELECT STREAM * FROM TABLE(RANDOM_CUT_FOREST_WITH_EXPLANATION(CURSOR(SELECT STREAM k, v FROM a), 20, 32, 100, 2, TRUE))
                ), 100, 2, 4))
                """;
        List<List<Object>> rows = Runs.query("DOUBLE VARCHAR VARCHAR", query, Event.generate(seed, 600, 0, "a"));

        assertThat(rows)
                .anyMatch(
                        row -> (Double) row.get(1) > 0 && row.get(3).toString().contains("density"));
    }
}
