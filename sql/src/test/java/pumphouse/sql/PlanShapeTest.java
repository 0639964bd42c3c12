package pumphouse.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static pumphouse.sql.Compilations.PUMP;
import static pumphouse.sql.Compilations.compile;

import java.util.List;
import org.junit.jupiter.api.Test;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Sink;
import pumphouse.sql.plan.StreamDefinition;
import pumphouse.sql.text.SqlText;

/** What the rows of a query do not show: how much work and state its plan asks for. */
class PlanShapeTest {
    @Test
    void aFilterTheItemsAndTheirAssignmentAreOneStep() {
        assertThat(steps("SELECT k, n + 1 FROM (SELECT * FROM s) WHERE d > 0")).isEqualTo("""
                Project K, CAST(N + 1 AS BIGINT) AS N where D > 0
                  Scan S
                """);
    }

    @Test
    void whatMayFailIsNotMovedBehindAFilter() {
        assertThat(steps("SELECT k, q FROM (SELECT k, m, 1 / m AS q FROM u) WHERE m <> 0"))
                .isEqualTo("""
                Project K, Q AS N where M <> 0
                  Project K, M, 1 / M AS Q
                    Scan U
                """);
    }

    @Test
    void aTimeKeyIsNotLookedUpAndAnUnreadAggregateIsNotKept() {
        assertThat(steps("""
                SELECT k, c FROM (SELECT k, COUNT(*) c, MAX(t) FROM s GROUP BY FLOOR(s.ROWTIME TO MINUTE), k)""")).isEqualTo("""
                Project K, "COUNT(*)" AS N
                  Tumble until FLOOR(ROWTIME TO MINUTE) changes, by K: COUNT(*)
                    Project K
                      Scan S
                """);
    }

    @Test
    void windowsWithOnePartitionShareAStepAndEqualFunctionsAreComputedOnce() {
        Plan plan = compile(PUMP + """
                SELECT k, SUM(m) OVER a + SUM(m) OVER (PARTITION BY k ROWS 1 PRECEDING) + MAX(m) OVER b + COUNT(*) OVER ()
                FROM u WINDOW a AS (PARTITION BY k ROWS 1 PRECEDING), b AS (PARTITION BY u.k RANGE INTERVAL '2' HOUR PRECEDING)""");
        assertThat(Compilations.steps(plan)).endsWith("""
                  Slide: COUNT(*) over every row
                    Project K, "SUM(m) OVER a", "MAX(m) OVER b"
                      Slide by K: SUM(M) over the last 2 rows, MAX(M) over 2 hours
                        Scan U
                """);
    }

    @Test
    void aJoinWrittenWithACommaHasKeysAndKeepsOnlyWhatIsRead() {
        assertThat(steps("SELECT s.k, v FROM r, s WHERE r.k = s.k")).endsWith("""
                  Table join, INNER, on K = K
                    Project K
                      Scan S
                    Scan table R
                """);
    }

    @Test
    void aStreamJoinKeepsTheRowtimeOfASideOnlyIfItIsRead() {
        assertThat(steps("""
                SELECT a.k, TSDIFF(ROWTIME, a.ROWTIME)
                FROM s OVER (RANGE INTERVAL '1' MINUTE PRECEDING) a JOIN u b ON a.n = b.m""")).endsWith("""
                  Stream join of the last 1 minute with the current rows, on N = M
                    Project K, N, ROWTIME AS "A.ROWTIME"
                      Scan S
                    Project M
                      Scan U
                """);
    }

    @Test
    void aSortByTheWindowOfItsGroupsAddsNoDelay() {
        assertThat(steps("""
                SELECT k, COUNT(*) FROM s GROUP BY k, FLOOR(ROWTIME TO HOUR)
                ORDER BY FLOOR(s.ROWTIME TO HOUR), 2 DESC LIMIT 3""")).contains("Sort each closed window by \"COUNT(*)\" DESC, keeping 3");
    }

    @Test
    void streamsComeAfterThoseThatTheyRead() {
        Plan plan = compile("""
                CREATE PUMP a AS INSERT INTO s (k) SELECT k FROM o;
                CREATE PUMP b AS INSERT INTO o SELECT * FROM u""");
        assertThat(plan.streams()).extracting(StreamDefinition::name).containsExactly("U", "O", "S");
    }

    @Test
    void aSinkIsKeptWithItsOptions() {
        Plan plan = compile("CREATE SINK out FROM o WITH (Connector = 'file', raw = TRUE, stream = '${NAME}', n = -2)");
        Sink sink = plan.sinks().get(0);
        assertThat(sink.stream()).isEqualTo("O");
        assertThat(sink.options().values().entrySet())
                .extracting(option -> option.getKey() + "=" + option.getValue().value())
                .containsExactly("connector=file", "raw=true", "stream=${NAME}", "n=-2");
    }

    @Test
    void explainShowsEveryKindOfStatement() {
        String sql = """
                CREATE SOURCE feed (id INTEGER NOT NULL, at BIGINT, note VARCHAR, half AS id / 2)
                  WITH (rowtime = 'at', rowtime_unit = 'ms', lateness = '90s');
                CREATE REFERENCE TABLE places (id INTEGER);
                CREATE ALERT quiet ON feed PARTITION BY half WHEN SILENT FOR INTERVAL '1' DAY;
                CREATE SINK pager FROM quiet
                """;
        assertThat(Explain.of(SqlCompiler.compile(List.of(new SqlText("app.sql", sql)), Environment.NONE)))
                .isEqualTo("""
                        SOURCE FEED (ID INTEGER NOT NULL, AT BIGINT, NOTE VARCHAR, HALF INTEGER)
                          decodes ID, AT
                          HALF is ID / 2
                          ROWTIME is TO_TIMESTAMP(AT), with a lateness of 90 seconds
                        REFERENCE TABLE PLACES (ID INTEGER)
                        STREAM QUIET (HALF INTEGER, STATE VARCHAR(8), MESSAGE VARCHAR)
                          PUMP QUIET
                            Alert by HALF when silent for 1 day
                              Project HALF
                                Scan FEED
                        SINK PAGER FROM QUIET
                        """);
    }

    private static String steps(String query) {
        return Compilations.steps(compile(PUMP + query));
    }
}
