package pumphouse.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import pumphouse.engine.spread.Cut;
import pumphouse.sql.Environment;
import pumphouse.sql.SqlCompiler;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.text.SqlText;

class CutTest {
    @Test
    void rowsAreShuffledOnlyWhereTheirKeyChanges() {
        assertThat(placesOf("""
                CREATE STREAM s (city VARCHAR(8), sensor INTEGER, total BIGINT);
                CREATE PUMP p AS INSERT INTO s SELECT STREAM city, id, SUM(v) OVER (PARTITION BY id ROWS 3 PRECEDING) FROM a;
                CREATE STREAM same (sensor INTEGER, n BIGINT);
                CREATE PUMP q AS INSERT INTO same SELECT STREAM sensor, COUNT(*) FROM s WHERE total > 0
                  WINDOWED BY STAGGER (PARTITION BY sensor RANGE INTERVAL '1' MINUTE);
                CREATE STREAM other (city VARCHAR(8), n BIGINT);
                CREATE PUMP r AS INSERT INTO other SELECT STREAM city, COUNT(*) FROM s
                  WINDOWED BY STAGGER (PARTITION BY city RANGE INTERVAL '1' MINUTE);
                """))
                .containsExactly(
                        "in parallel by ID, after shuffle 1",
                        "in parallel by SENSOR, after shuffle 1",
                        "in parallel by CITY, after shuffle 2");
    }

    @Test
    void aJoinShufflesEachSideOnce() {
        assertThat(placesOf(Workloads.QUERIES.get("an outer join")))
                .containsExactly("in parallel by ID, after shuffle 1");
    }

    @Test
    void aWindowWithNoKeyHasTwoPhasesUnlessOrderMatters() {
        assertThat(placesOf(Workloads.QUERIES.get("no key, in two phases and in one task")))
                .containsExactly(
                        "in two phases: in parallel, then merged in one task, after shuffle 2",
                        "in one task, after shuffle 1");
    }

    private static List<String> placesOf(String queries) {
        Plan plan = SqlCompiler.compile(List.of(new SqlText("", Workloads.sql(queries, true))), Environment.NONE);
        return Cut.explain(plan)
                .lines()
                .map(String::strip)
                .filter(line -> line.startsWith("in "))
                .toList();
    }
}
