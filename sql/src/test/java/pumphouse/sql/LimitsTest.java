package pumphouse.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static pumphouse.sql.Compilations.PUMP;
import static pumphouse.sql.Compilations.compile;
import static pumphouse.sql.Compilations.refusal;

import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import pumphouse.sql.text.ErrorCode;

class LimitsTest {
    static Stream<Named<String>> large() {
        return Stream.of(
                Named.of("brackets", item(nested("(", "n", ")", 500))),
                Named.of("calls", item(nested("ABS(", "n", ")", 500))),
                Named.of("CASE", item(nested("CASE WHEN n > 0 THEN ", "n", " END", 500))),
                Named.of("subqueries", PUMP + "SELECT * FROM " + nested("(SELECT k, n + 1 n FROM ", "s", ")", 500)),
                Named.of("OR", item("1") + " WHERE " + joined(5_000, " OR ", index -> "n = " + index)),
                Named.of("IN", item("1") + " WHERE n IN (" + joined(20_000, ",", Integer::toString) + ")"),
                Named.of("a sum", item(joined(1_000, " + ", index -> "n"))),
                Named.of("UNION ALL", PUMP + joined(1_000, " UNION ALL ", index -> "SELECT k, n FROM s")),
                Named.of(
                        "pumps",
                        PUMP + "SELECT * FROM x0; CREATE STREAM x1000 (k VARCHAR, n INT);"
                                + chain(
                                        1_000,
                                        "CREATE STREAM x%1$d (k VARCHAR, n INT);"
                                                + "CREATE PUMP p%1$d AS INSERT INTO x%1$d SELECT * FROM x%2$d;")));
    }

    static Stream<Named<String>> excessive() {
        return Stream.of(
                Named.of("brackets", item(nested("(", "n", ")", 501))),
                Named.of("open brackets", item("(".repeat(100_000))),
                Named.of("CASE", item(nested("CASE WHEN n > 0 THEN ", "n", " END", 501))),
                Named.of("signs", item("- ".repeat(50_000) + "n")),
                Named.of("a sum", item(joined(50_000, "+", index -> "n"))),
                Named.of("a repeated operand", item(nested("CASE ", "n", " WHEN 1 THEN 2 WHEN 2 THEN 3 END", 60))),
                Named.of("doubling columns", PUMP + "SELECT 1 FROM " + nested("(SELECT *, * FROM ", "s", ")", 60)),
                Named.of(
                        "doubling views",
                        PUMP + "SELECT * FROM v0; CREATE VIEW v60 AS SELECT k, n FROM s;"
                                + chain(60, "CREATE VIEW v%1$d AS SELECT * FROM v%2$d UNION ALL SELECT * FROM v%2$d;")),
                Named.of(
                        "doubling functions",
                        "CREATE FUNCTION f60(x INT) RETURNS INT RETURN x;"
                                + chain(60, "CREATE FUNCTION f%1$d(x INT) RETURNS INT RETURN f%2$d(x) + f%2$d(x);")),
                Named.of("a window of itself", item("SUM(n) OVER w") + " WINDOW w AS (PARTITION BY SUM(n) OVER w)"),
                Named.of("a name", item("n".repeat(129))));
    }

    @ParameterizedTest
    @MethodSource("large")
    void compiles(String sql) {
        assertThat(Compilations.steps(compile(sql))).contains("Scan");
    }

    @ParameterizedTest
    @MethodSource("excessive")
    void isRefused(String sql) {
        assertThat(refusal(sql).code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED);
    }

    @Test
    void manyUnclosedCommentsAreReadOnce() {
        assertThat(refusal("/* ".repeat(200_000)).span().start()).isZero();
    }

    private static String item(String expression) {
        return PUMP + "SELECT k, " + expression + " FROM s";
    }

    private static String nested(String open, String core, String close, int depth) {
        return open.repeat(depth) + core + close.repeat(depth);
    }

    private static String joined(int count, String separator, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(separator));
    }

    /** Statements of which each uses the next. */
    private static String chain(int count, String statement) {
        return joined(count, "\n", index -> statement.formatted(index, index + 1));
    }
}
