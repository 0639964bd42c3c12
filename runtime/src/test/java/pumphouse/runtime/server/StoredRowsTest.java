package pumphouse.runtime.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the store shows for tables and views. */
class StoredRowsTest extends WithTables {
    private static final String EVENTS = "CREATE SOURCE events (k VARCHAR, n BIGINT, d DECIMAL(8,2), x DOUBLE);\n";
    private static final String LATEST = """
            CREATE TABLE latest (k VARCHAR PRIMARY KEY, n BIGINT) %1$s;
            CREATE TABLE every_row (k VARCHAR, n BIGINT) %1$s;
            CREATE PUMP keep AS INSERT INTO latest SELECT STREAM k, n FROM events;
            CREATE PUMP add_row AS INSERT INTO every_row SELECT STREAM k, n FROM events;
            CREATE MATERIALIZED VIEW totals %1$s AS SELECT k, SUM(n) AS total FROM events GROUP BY k HAVING SUM(n) < 100;
            """;

    @Test
    void lookupsAndQueriesFollowEachCommitAndSurviveARestart() {
        server.deploy(EVENTS + LATEST.formatted(""));
        assertThat(List.of(lookup("latest", "a"), lookup("totals", "a"))).containsOnly("none");

        put("{'k':'a','n':1}", "{'k':'b','n':2}", "{'k':'a','n':3}");
        assertThat(List.of(lookup("latest", "a"), lookup("totals", "a"), lookup("totals", "b")))
                .containsExactly("a 3", "a 4", "b 2");

        put("{'k':'a','n':5}", "{'k':'b','n':98}");
        for (int round = 0; round < 2; round++) {
            assertThat(List.of(lookup("latest", "a"), lookup("totals", "a"), lookup("totals", "b")))
                    .containsExactly("a 5", "a 9", "none");
            assertThat(query("SELECT * FROM latest")).containsExactly("a 5", "b 98");
            assertThat(query("SELECT * FROM every_row")).containsExactly("a 1", "a 3", "a 5", "b 2", "b 98");
            server.restartAfter(() -> {});
            awaitTables();
        }
        assertThatThrownBy(() -> lookup("every_row", "a")).hasMessage("every_row has no key");
        assertThat(server.status().tables())
                .isEqualTo(new ApplicationStatus.Tables(List.of("latest", "every_row", "totals"), 0, null));
    }

    @Test
    void everyTypeComesBackAsItWentIn() {
        server.deploy("""
                CREATE SOURCE events (k VARCHAR);
                CREATE TABLE kinds (k VARCHAR PRIMARY KEY, a BOOLEAN, b TINYINT, c INTEGER, d DECIMAL(19,4), e DECIMAL(4,1), f REAL, g DOUBLE,
                  h CHAR(3), i VARBINARY, j DATE, l TIME, m TIMESTAMP, p GEO_POINT, q VARCHAR);
                CREATE PUMP fill AS INSERT INTO kinds SELECT STREAM k, TRUE, -128, 7, -922337203685477.5807, 1.5, 0.1, 1e-300,
                  'é', X'005CFF', DATE '0001-01-01', TIME '23:59:00', TIMESTAMP '1969-12-31 23:59:59.999', GEO_POINT(51.5, -0.1), NULL FROM events;
                CREATE MATERIALIZED VIEW extremes AS SELECT i, m, MIN(a) AS a, MAX(d) AS d, MIN(f) AS f, MAX(i) AS most, MIN(j) AS j, MAX(h) AS h
                  FROM CHANGES(kinds) GROUP BY i, m;
                """);
        String longKey = longKey();
        put("{'k':'\\t\\n\\\\N\\u0027😀\\u0000'}", "{'k':'" + longKey + "'}");
        String key = "\t\n\\N'😀\0";
        String fromCache = lookup("kinds", key);

        server.restartAfter(() -> {});

        assertThat(lookup("kinds", key))
                .isEqualTo(fromCache)
                .startsWith(
                        "\t\n\\N'😀\uFFFD true -128 7 -922337203685477.5807 1.5 0.1 1.0E-300 é   AFz/ 0001-01-01 23:59:00.000 1969-12-31 23:59:59.999")
                .endsWith("NULL");
        assertThat(lookup("kinds", longKey)).startsWith(longKey);
        assertThat(lookup("extremes", "AFz/", "1970-01-01T00:59:59.999+01:00"))
                .endsWith("true -922337203685477.5807 0.1 AFz/ 0001-01-01 é  ");
        assertThatThrownBy(() -> lookup("extremes", "AFz/", "soon"))
                .hasMessage("The key's column m takes a value of type TIMESTAMP");
    }

    @Test
    void aViewComputesAsAPumpWould() {
        server.deploy(EVENTS + """
                CREATE MATERIALIZED VIEW exact AS SELECT k, COUNT(*) AS a, COUNT(n) AS b, SUM(n) AS c, AVG(n) AS d, SUM(n) / COUNT(x) AS e,
                    SUM(d) AS f, AVG(d) AS g, SUM(d) / 3 AS h, ROUND(SUM(d), 1) AS i, CAST(SUM(d) AS INTEGER) AS j, ABS(-MIN(d) * MAX(d)) AS l,
                    CASE WHEN SUM(d) < MIN(n) THEN 'low' ELSE COALESCE(MAX(k), 'none') END AS m, EVERY(n < 0) AS o
                  FROM events GROUP BY k;
                CREATE MATERIALIZED VIEW floating AS SELECT k, SUM(x) AS a, AVG(x) AS b, ROUND(MAX(x), 2) AS c, CAST(MIN(x) AS INTEGER) AS d,
                    SUM(x) / (COUNT(*) - 2) AS e, VAR_SAMP(d) AS f, STDDEV_POP(n) AS g, SUM(d) + MAX(x) AS h
                  FROM events GROUP BY k;
                CREATE MATERIALIZED VIEW overall AS SELECT COUNT(*) AS a, SUM(n) AS b FROM events WHERE k = 'absent';
                """);

        put("{'k':'a','n':-3,'d':-1.25,'x':2.675}", "{'k':'big','n':9223372036854775807}", "{}");
        put("{'k':'a','n':-4,'d':-1.30,'x':-2.5}", "{'k':'big','n':9223372036854775807}");

        assertThat(lookup("exact", "a")).isEqualTo("a 2 2 -7 -3 -3 -2.55 -1.28 -0.850000000000 -2.6 -3 1.6250 a true");
        assertThat(lookup("exact", "big")).startsWith("big 2 2 NULL 9223372036854775807 NULL NULL");
        assertThat(query("SELECT a, b, c, m FROM exact WHERE k IS NULL")).containsExactly("1 0 null none");
        assertThat(lookup("floating", "a"))
                .isEqualTo("a 0.17499999999999982 0.08749999999999991 2.68 -3 NULL 0.00125 0.5 0.125");
        assertThat(query("SELECT * FROM overall")).containsExactly("0 null");
    }

    @Test
    void sumsOfDoublesAreExactInAnyOrderAndThroughMerges() {
        server.deploy(
                EVENTS
                        + "CREATE MATERIALIZED VIEW sums AS SELECT k, SUM(x) AS s, AVG(x) AS a, VAR_POP(x) AS v FROM events GROUP BY k;");
        Random random = new Random(5);
        List<Double> values = random.doubles(400)
                .map(value -> (value - 0.5) * Math.pow(10, random.nextInt(12)))
                .boxed()
                .toList();
        List<String> records = new ArrayList<>();
        values.forEach(value -> records.addAll(
                List.of("{'k':'a','x':" + value + "}", "{'k':'b','x':" + value + "}", "{'k':'same','x':0.1}")));
        IntStream.range(0, 400).forEach(index -> records.add("{'k':'close','x':" + (1e12 + index % 2) + "}"));
        Collections.shuffle(records, random);

        for (int from = 0; from < records.size(); from += 80) {
            put(records.subList(from, from + 80).toArray(String[]::new));
        }

        BigDecimal sum = values.stream().map(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
        assertThat(query("SELECT s, a FROM sums WHERE k IN ('a', 'b')"))
                .containsOnly(sum.doubleValue() + " "
                        + sum.divide(new BigDecimal(400)).doubleValue());
        assertThat(query("SELECT DISTINCT v FROM sums WHERE k IN ('a', 'b')")).hasSize(1);
        assertThat(lookup("sums", "same")).isEqualTo("same 40.0 0.1 0.0");
        assertThat(query("SELECT v FROM sums WHERE k = 'close'")).containsExactly("0.25");
        assertThat(query("SELECT count(*) FROM " + table("sums").storage()))
                .as("one merged run of 4 groups, and 4 later runs")
                .containsExactly("20");
    }

    @Test
    void manyGroupsAreMergedAsAWhole() {
        server.deploy(EVENTS + "CREATE MATERIALIZED VIEW counts AS SELECT n, COUNT(*) AS c FROM events GROUP BY n;");
        for (int round = 0; round < 3; round++) {
            put(IntStream.range(0, 1_200).mapToObj(key -> "{'n':" + key + "}").toArray(String[]::new));
        }
        assertThat(query("SELECT c, count(*) FROM counts GROUP BY c")).containsExactly("3 1200");
        assertThat(query("SELECT count(*) FROM " + table("counts").storage())).containsExactly("1200");
    }

    @Test
    void aRowFromTheFarFutureMakesNoOtherExpire() {
        server.deploy("CREATE SOURCE events (k VARCHAR, n BIGINT, t TIMESTAMP) WITH (rowtime = 't');"
                + LATEST.formatted("WITH (retention = '1 day')"));
        put("{'k':'a','n':1,'t':'2024-01-01 10:00:00'}", "{'k':'b','n':2,'t':'9000-01-01 00:00:00'}");
        server.restartAfter(() -> {});
        put("{'k':'c','n':3,'t':'2024-01-01 20:00:00'}");
        assertThat(query("SELECT * FROM every_row")).containsExactly("a 1", "b 2", "c 3");

        put("{'k':'d','n':4,'t':'2024-01-02 15:00:00'}");
        assertThat(query("SELECT * FROM totals")).containsExactly("b 2", "c 3", "d 4");
    }

    @Test
    void timesFarFromOursStopNoTable() {
        server.deploy(EVENTS + """
                CREATE TABLE times (t TIMESTAMP PRIMARY KEY, d DATE, k VARCHAR);
                CREATE PUMP keep AS INSERT INTO times SELECT STREAM TO_TIMESTAMP(n), CAST(TO_TIMESTAMP(n) AS DATE), k FROM events;
                """);
        put("{'k':'a','n':-62162121600000}", "{'k':'b','n':253402300800000}");
        put("{'k':'c','n':1700000000000000000}", "{'k':'d','n':1700000000000000001}");

        assertThat(
                        query(
                                "SELECT k, CAST(extract(year FROM t) AS INTEGER), CAST(d - DATE '1970-01-01' AS INTEGER) FROM times WHERE k > 'a'"))
                .containsExactly("b 10000 2932897", "d 200000 72328972");
        assertThat(query("SELECT CAST(d - DATE '1970-01-01' AS INTEGER) FROM times WHERE k = 'a'"))
                .containsExactly("-719469");
    }

    @Test
    void aKeyThatIsWidenedTakesLongValues() {
        String sql = EVENTS
                + "CREATE TABLE t (k %s PRIMARY KEY); CREATE PUMP p AS INSERT INTO t SELECT STREAM k FROM events;";
        server.deploy(sql.formatted("VARCHAR(64)"));
        put("{'k':'a'}");
        server.deploy(sql.formatted("VARCHAR"));
        put("{'k':'" + longKey() + "'}");

        assertThat(query("SELECT length(k) FROM t")).containsExactly("1", "6000");
    }

    @Test
    void retentionCountsFromARowsLastChange() {
        server.deploy(EVENTS + LATEST.formatted("WITH (retention = '1 minute')"));
        put("{'k':'a','n':1}", "{'k':'b','n':2}");
        server.jump(Duration.ofSeconds(40));
        put("{'k':'a','n':3}");
        assertThat(List.of(lookup("latest", "b"), lookup("totals", "b"))).containsOnly("b 2");

        server.jump(Duration.ofSeconds(40));
        put("{'k':'c','n':4}");

        assertThat(query("SELECT * FROM latest")).containsExactly("a 3", "c 4");
        assertThat(query("SELECT * FROM every_row")).containsExactly("a 3", "c 4");
        assertThat(query("SELECT * FROM totals")).containsExactly("a 4", "c 4");
        assertThat(List.of(lookup("latest", "b"), lookup("totals", "b"))).containsOnly("none");
    }

    /** It does not compress to what a B-tree takes. */
    private static String longKey() {
        return new Random(1).ints(6_000, 'a', 'z').mapToObj(Character::toString).collect(Collectors.joining());
    }
}
