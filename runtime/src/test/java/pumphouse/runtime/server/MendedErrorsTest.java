package pumphouse.runtime.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** A row that failed counts once, from its replay, however often the mended SQL is rebuilt from the log. */
class MendedErrorsTest extends WithTables {
    private static String sql(String type, String divisor, String filter) {
        return """
                CREATE SOURCE events (k VARCHAR, n %s, unread VARCHAR);
                CREATE STREAM copies (k VARCHAR, n DOUBLE);
                CREATE PUMP copying AS INSERT INTO copies SELECT STREAM k, n + 0 / (n - 7 + %2$s) FROM events WHERE %3$s;
                CREATE STREAM shares (k VARCHAR, share DOUBLE);
                CREATE PUMP dividing AS INSERT INTO shares SELECT STREAM k, 12 / (n + %2$s) FROM copies;
                CREATE MATERIALIZED VIEW counts AS SELECT k, COUNT(*) AS seen FROM shares GROUP BY k;
                CREATE MATERIALIZED VIEW errors AS SELECT error_name, COUNT(*) AS seen FROM error_stream WHERE %3$s GROUP BY 1;
                CREATE STREAM running (seen BIGINT);
                CREATE PUMP counting AS INSERT INTO running SELECT STREAM COUNT(*) OVER (ROWS UNBOUNDED PRECEDING) FROM shares;
                """.formatted(type, divisor, filter);
    }

    @Test
    void aRebuildLeavesItOutUntilItsReplay() {
        server.deploy(sql("INTEGER", "0", "TRUE"));
        put("{'k':'good','n':1}", "{'k':'source','n':2.5}", "{'k':'source','n':2.5}");
        server.pass(1_000);
        put("{'k':'first pump','n':7,'unread':'x'} {'k':'second pump','n':0} {'k':'good','n':2}");
        server.pass(1_000);

        server.deploy(sql("DOUBLE", "0.5", "TRUE"));
        awaitTables();
        assertThat(query("SELECT * FROM counts")).containsExactly("good 2");

        assertThat(server.applications.replayErrors("app").replayed()).isEqualTo(4);
        put("{'k':'good','n':3}");
        List<String> once = List.of("first pump 1", "good 3", "second pump 1", "source 2");
        assertThat(query("SELECT * FROM counts")).isEqualTo(once);
        assertThat(server.read("app.RUNNING")).last().isEqualTo("{\"SEEN\":7}");

        assertThat(server.deploy(sql("DOUBLE", "0.25", "ROWTIME IS NOT NULL")).rebuilt())
                .contains("counts", "errors");
        put("{'k':'good','n':4}");
        assertThat(query("SELECT * FROM counts WHERE k <> 'good'"))
                .containsExactly("first pump 1", "second pump 1", "source 2");
        assertThat(server.read("app.RUNNING")).last().isEqualTo("{\"SEEN\":8}");
        assertThat(query("SELECT * FROM errors")).containsExactly("Coercion error 2", "Division by zero 2");
    }

    @Test
    void onlyTheRowsThatFailedAreReplayedFromARecordOfMany() {
        String copy = "CREATE SOURCE events (n %s); SELECT STREAM n FROM events;";
        server.deploy(copy.formatted("INTEGER"));
        server.put(
                "events",
                "{\"n\":0}",
                "[{\"n\":1}, {\"n\":2.5}, {\"n\":3}, {\"n\":\"x\"}, {\"n\":\"y\"}, {\"n\":4.5}]");
        for (String type : List.of("DOUBLE", "VARCHAR")) {
            server.deploy(copy.formatted(type));
            server.applications.replayErrors("app");
            server.catchUp();
        }

        assertThat(server.read("app.DESTINATION_SQL_STREAM"))
                .map(row -> row.replaceAll("^\\{\"N\":|[\"}]", ""))
                .containsExactly("0", "1", "3", "2.5", "4.5", "x", "y");
    }
}
