package pumphouse.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.StreamDefinition;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** Damaged SQL gives a located error or a sound plan, and nothing else. */
class FuzzTest {
    private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 150);
    private static final Pattern TOKEN = Pattern.compile("'[^']*'|\\w+|[<>|:]+|\\S");

    private static final List<String> QUERIES = List.of(
            "SELECT STREAM k, CASE WHEN n BETWEEN 1 AND 2 THEN -n ELSE d::INT END FROM s WHERE k LIKE 'a%' OR n IN (1, NULL)",
            "SELECT k, SUM(d) FILTER (WHERE n > 0) AS c FROM s GROUP BY 1, STEP(s.ROWTIME BY INTERVAL '10' SECOND)"
                    + " HAVING COUNT(DISTINCT n) > 1 ORDER BY FLOOR(ROWTIME TO HOUR), c DESC NULLS LAST LIMIT 3",
            "SELECT MAX(k), COUNT(*) FROM s GROUP BY MONOTONIC(FLOOR(t TO DAY)), n HAVING n IN (SELECT v FROM r) ORDER BY 2",
            "SELECT LAG(k, 2, k) IGNORE NULLS OVER w, AVG(n) OVER (w RANGE INTERVAL '1' MINUTE PRECEDING) FROM s"
                    + " WINDOW w AS (PARTITION BY k) ORDER BY ROWTIME, NTH_VALUE(t, n) FROM LAST OVER (ROWS 3 PRECEDING)",
            "SELECT k, TSDIFF(WINDOW_END, WINDOW_START) FROM s"
                    + " WINDOWED BY HOP (PARTITION BY k RANGE INTERVAL '2' HOUR EVERY INTERVAL '1' HOUR)",
            "SELECT s.ROWTIME, k, APPROX_PERCENTILE(d, 0.5) FROM s WINDOWED BY SESSION (PARTITION BY k GAP INTERVAL '1' DAY)",
            "SELECT k, m FROM s OVER (RANGE INTERVAL '1' MINUTE PRECEDING) AS a FULL JOIN u OVER (ROWS 2 PRECEDING) b"
                    + " USING (k) LEFT JOIN (SELECT v FROM r) x ON v = d AND a.ROWTIME < ROWTIME",
            "SELECT DISTINCT ROWTIME, r.k, n FROM r, s WHERE r.k = s.k AND NOT EXISTS (SELECT * FROM r q WHERE q.v > s.n)",
            "WITH w (a, b) AS (SELECT * FROM r EXCEPT VALUES ('a', 1), ('b', 2)) SELECT a, SUM(b) FROM w GROUP BY a"
                    + " UNION (SELECT * FROM r INTERSECT SELECT * FROM w) ORDER BY a LIMIT 5",
            "SELECT t AS ROWTIME, k, n FROM s UNION ALL SELECT ROWTIME, k, m FROM u ORDER BY 1 WITHIN INTERVAL '2' SECOND, n",
            "SELECT p.f.COLUMN1, f.COLUMN2 FROM (SELECT FAST_REGEX_LOG_PARSE(k, '(a)(b)') FROM s) AS p(f)",
            "SELECT k, ANOMALY_SCORE FROM TABLE(RANDOM_CUT_FOREST(CURSOR(SELECT STREAM * FROM s), 10, 20, 30, 2))",
            "SELECT ITEM, r FROM TABLE(GROUP_RANK(CURSOR(SELECT * FROM TABLE(TOP_K_ITEMS_TUMBLING("
                    + "CURSOR(SELECT n FROM s), 'N', 3, 60))), 'ITEM_COUNT', 'R', 'desc', 'asc', 0, 2))",
            "SELECT TRIM(BOTH 'a' FROM SUBSTRING(k FROM 2 FOR n)) || U&'\\0041', EXTRACT(DAY FROM (t - DATE '2020-01-01') DAY)"
                    + " FROM s WHERE (t, t) OVERLAPS (ROWTIME, INTERVAL '1:30' HOUR TO MINUTE) AND X'0A' IS NOT NULL");

    static Stream<String> applications() {
        return Stream.concat(
                QUERIES.stream().map(query -> Compilations.PUMP + query),
                Stream.of(
                        "CREATE OR REPLACE FUNCTION f(x INT, y VARCHAR(2)) RETURNS INT RETURNS NULL ON NULL INPUT RETURN x * 2;"
                                + " CREATE VIEW v AS SELECT f(n, k) AS g FROM s; CREATE PUMP p AS INSERT INTO o (n) SELECT g FROM v",
                        "CREATE SOURCE x (a INT NOT NULL PATH '$.a', b AS TO_TIMESTAMP(a)) WITH (rowtime = 'b', idle = '1 s');"
                                + " CREATE ALERT j ON x PARTITION BY a WHEN AVG(a) OVER () < 4 FOR INTERVAL '2' MINUTE MESSAGE 'at ' || b"
                                + " RESOLVE WHEN a > 5 MESSAGE SHARD_ID EXPIRE AFTER INTERVAL '1' HOUR; CREATE SINK y FROM j"));
    }

    @ParameterizedTest
    @MethodSource("applications")
    void truncated(String sql) {
        checkPlan(Compilations.compile(sql));
        for (int length = 0; length < sql.length(); length++) {
            check(sql.substring(0, length));
        }
    }

    @ParameterizedTest
    @MethodSource("applications")
    void mutated(String sql) {
        Random random = new Random(sql.hashCode());
        List<String> anyToken =
                applications().flatMap(other -> tokens(other).stream()).toList();
        for (int round = 0; round < ROUNDS; round++) {
            List<String> tokens = new ArrayList<>(tokens(sql));
            for (int change = random.nextInt(2); change >= 0; change--) {
                int at = random.nextInt(tokens.size());
                int from = random.nextInt(anyToken.size());
                List<String> run = anyToken.subList(from, Math.min(anyToken.size(), from + 1 + random.nextInt(8)));
                switch (random.nextInt(6)) {
                    case 0 ->
                        tokens.subList(at, Math.min(tokens.size() - 1, at + random.nextInt(6)))
                                .clear();
                    case 1 -> tokens.set(at, run.get(0));
                    case 2 -> tokens.set(at, String.join(" ", run));
                    case 3 -> tokens.addAll(at, run);
                    case 4 -> tokens.add(at, Character.toString(random.nextInt(random.nextBoolean() ? 128 : 0x20000)));
                    default -> Collections.swap(tokens, at, random.nextInt(tokens.size()));
                }
            }
            check(String.join(" ", tokens)
                    .replace("U & '", "U&'")
                    .replace("X '", "X'")
                    .replace("0 . 5", "0.5"));
        }
    }

    /** Swapping one value for another keeps the syntax, and so reaches deeper than other damage. */
    @ParameterizedTest
    @MethodSource("applications")
    void withOtherValues(String sql) {
        List<String> values = List.of(
                "NULL",
                "0",
                "k",
                "t",
                "ROWTIME",
                "s.ROWTIME",
                "COUNT(*)",
                "MAX(t) OVER ()",
                "WINDOW_END",
                "(n, n)",
                "MONOTONIC(n)",
                "CURRENT_DATE",
                "(n IN (SELECT v FROM r))",
                "GEO_POINT(1, 2)",
                "INTERVAL '1' YEAR");
        Random random = new Random(sql.hashCode());
        List<MatchResult> places = Pattern.compile("(?<![.'\\w])([a-z]|\\d+|ROWTIME|'[^',]*')(?![.'\\w])")
                .matcher(sql)
                .results()
                .toList();
        for (int round = 0; round < ROUNDS; round++) {
            MatchResult place = places.get(random.nextInt(places.size()));
            String value = values.get(random.nextInt(values.size()));
            check(sql.substring(0, place.start()) + value + sql.substring(place.end()));
        }
    }

    private static List<String> tokens(String sql) {
        return TOKEN.matcher(sql).results().map(MatchResult::group).toList();
    }

    private static void check(String sql) {
        try {
            checkPlan(Compilations.compile(sql));
        } catch (SqlException refused) {
            Diagnostic error = refused.diagnostic();
            Span span = error.span();
            assertThat(span.end())
                    .as(sql)
                    .isBetween(span.start() + 1, span.text().content().length());
            assertThat(error.hint()).as(sql).isNotBlank().doesNotContain("Expected .", "<EOF>", "WORD", "QUOTED_NAME");
            assertThat(error.render()).startsWith(span.toString());
        } catch (RuntimeException | AssertionError fault) {
            throw new AssertionError(sql, fault);
        }
    }

    private static void checkPlan(Plan plan) {
        assertThat(Explain.of(plan)).contains("STREAM O");
        for (StreamDefinition stream : plan.streams()) {
            for (StreamDefinition.Pump pump : stream.pumps()) {
                assertThat(pump.query().schema()).isEqualTo(stream.schema());
                checkTypes(pump.query());
            }
        }
    }

    /** Each projection reads columns that exist, as the types that they have. */
    private static void checkTypes(PlanNode node) {
        node.inputs().forEach(FuzzTest::checkTypes);
        if (node instanceof PlanNode.Project project) {
            Schema input = project.input().schema();
            assertThat(project.columns().stream().map(Expression::type).toList())
                    .isEqualTo(node.schema().fields().stream().map(Field::type).toList());
            assertThat(Stream.concat(project.columns().stream(), Stream.ofNullable(project.filter())))
                    .noneMatch(value -> value.contains(part -> part instanceof Expression.ColumnRef column
                            && !column.type().equals(input.type(column.index()))));
        }
    }
}
