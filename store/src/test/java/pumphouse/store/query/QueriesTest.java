package pumphouse.store.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import pumphouse.store.Dialect;
import pumphouse.store.Store;
import pumphouse.store.StoreSettings;
import pumphouse.store.TestStores;

class QueriesTest {
    private static final Duration LONG = Duration.ofMinutes(5);
    private static final Duration SHORT = Duration.ofMillis(300);
    private static final String NUMBERS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) ";

    @TempDir
    Path data;

    private Store store;
    private Queries queries;
    private QuerySession session;

    @AfterEach
    void close() {
        queries.close();
        store.close();
    }

    @ParameterizedTest
    @EnumSource
    void bothStoresGiveTheSameClasses(Dialect dialect) throws SQLException {
        open(dialect, QueryLimits.DEFAULT);
        assertThat(rows("""
                        SELECT TRUE, 1::SMALLINT, 2::INT, 3::BIGINT, 1.5::REAL, 2.5::FLOAT8, 1.50::DECIMAL(4,2), 'a?$1', NULL::INT,
                          DATE '1500-01-01', TIME '01:02:03', TIMESTAMP '2024-03-31 02:30:00.125',
                          TIMESTAMPTZ '2024-01-01 01:00:00+01', ARRAY[1, NULL], INTERVAL '1 day', '{}'::JSON;"""))
                .containsExactly(Arrays.asList(
                        true,
                        (short) 1,
                        2,
                        3L,
                        1.5f,
                        2.5,
                        new BigDecimal("1.50"),
                        "a?$1",
                        null,
                        LocalDate.of(1500, 1, 1),
                        LocalTime.of(1, 2, 3),
                        LocalDateTime.parse("2024-03-31T02:30:00.125"),
                        OffsetDateTime.parse("2024-01-01T00:00Z"),
                        Arrays.asList(1, null),
                        "1 day",
                        "{}"));
    }

    @ParameterizedTest
    @EnumSource
    void parametersAreDescribedAndBoundByNumber(Dialect dialect) throws SQLException {
        open(dialect, QueryLimits.DEFAULT);
        String sql = "SELECT name, $3 AS echo FROM places WHERE name <> $2 AND id >= $1 AND id <= $1 LIMIT $4";

        Description description = session.describe(sql);

        assertThat(description.parameters())
                .extracting(ResultColumn::type)
                .containsExactly(ResultType.INTEGER, ResultType.TEXT, ResultType.TEXT, ResultType.BIGINT);
        assertThat(description.columns())
                .containsExactly(ResultColumn.of("name", ResultType.TEXT), ResultColumn.of("echo", ResultType.TEXT));
        assertThat(rows(sql, "1", "'; --", "hi", 5L)).containsExactly(List.of("Gent", "hi"));
        failsWith(QueryException.BAD_PARAMETER, () -> rows(sql, 1));
    }

    @ParameterizedTest
    @EnumSource
    void catalogsCanBeRead(Dialect dialect) throws SQLException {
        open(dialect, QueryLimits.DEFAULT);
        assertThat(rows("SELECT table_name FROM information_schema.tables WHERE table_schema = 'public'"))
                .containsExactly(List.of("places"));
        assertThat(rows("SELECT c.relname FROM pg_catalog.pg_class c WHERE c.relname = 'places'"))
                .hasSize(1);
        assertThat(rows("EXPLAIN SELECT * FROM places")).isNotEmpty();
        assertThat(rows("SELECT 'set_config(; pumphouse_internal' /* ; /* ; */ DELETE */ -- ;"))
                .hasSize(1);
    }

    @ParameterizedTest
    @EnumSource
    void onlyReadingIsAllowed(Dialect dialect) throws SQLException, IOException {
        open(dialect, QueryLimits.DEFAULT);
        Path inside = Files.writeString(store.scratch().resolve("mine.csv"), "a\n1\n");
        Path written = store.scratch().resolve("written.csv");
        List<String> refused = new ArrayList<>(List.of(
                "DELETE FROM places",
                "WITH gone AS (DELETE FROM places RETURNING *) SELECT * FROM gone",
                "EXPLAIN ANALYZE DELETE FROM places",
                "SELECT 1; DELETE FROM places",
                "SELECT 1; COMMIT",
                "SELECT 1; (SELECT 2)",
                "SELECT * INTO copied FROM places",
                "CREATE TEMP TABLE t (a INT)",
                "COPY places TO '" + written + "'",
                "SET TimeZone = 'Asia/Tokyo'",
                "LOAD 'json'",
                "CHECKPOINT",
                "",
                "SELECT * FROM pumphouse_internal.hidden",
                "SELECT (SELECT count(*) FROM \"pumphouse_internal\" . hidden)"));
        refused.addAll(
                dialect == Dialect.DUCKDB
                        ? List.of(
                                "FROM '" + inside + "'",
                                "FROM read_csv('" + inside + "')",
                                "FROM range((SELECT count(*) FROM read_text('" + inside + "')))",
                                "FROM read_csv('http://127.0.0.1:1/a.csv')",
                                "FROM query('FROM pumphouse_internal.hidden')",
                                "FROM query_table('pumphouse_internal.hidden')",
                                "DESCRIBE PUMPHOUSE_INTERNAL.hidden",
                                "FROM enable_logging()",
                                "ATTACH ':memory:' AS other",
                                "USE pumphouse_internal")
                        : List.of(
                                "SELECT pg_read_file('" + inside + "')",
                                "SELECT set_config('TimeZone', 'Asia/Tokyo', false)",
                                "SELECT (1::BIGINT).pg_advisory_lock",
                                "SELECT U&\"pg_advisory_l\\006fck\"(1)",
                                "SELECT table_to_xml('pumphouse_internal.hidden', true, true, '')",
                                "DO $$ BEGIN END $$"));

        for (String sql : refused) {
            assertThatThrownBy(() -> rows(sql), sql)
                    .isInstanceOfSatisfying(
                            QueryException.class,
                            failure -> assertThat(failure.sqlState())
                                    .as(sql + ": " + failure.getMessage())
                                    .isIn(QueryException.READ_ONLY, QueryException.FORBIDDEN, QueryException.SYNTAX));
        }
        assertThat(rows("SELECT count(*), current_setting('TimeZone') FROM places"))
                .containsExactly(List.of(1L, "UTC"));
        assertThat(written).doesNotExist();
    }

    @ParameterizedTest
    @EnumSource
    void errorsKeepTheirCause(Dialect dialect) throws SQLException {
        open(dialect, QueryLimits.DEFAULT);
        failsWith("42P01", () -> rows("SELECT * FROM nowhere"));
        failsWith("42703", () -> rows("SELECT nothing FROM places"));
        failsWith("42601", () -> rows("SELECT FROM WHERE"));
        failsWith("42601", () -> rows("SELEC 1"));
        failsWith("22P02", () -> rows("SELECT name::INT FROM places"));
        assertThatThrownBy(() -> rows("SELECT name::INT FROM places")).hasMessageContaining("Gent");
    }

    @ParameterizedTest
    @EnumSource
    void aRunawayQueryIsStoppedBeforeOrAfterItsFirstRows(Dialect dialect) throws SQLException {
        open(dialect, new QueryLimits(SHORT, LONG, 1, LONG));
        failsWith(QueryException.CANCELLED, () -> rows(NUMBERS + "SELECT count(*) FROM n"));
        failsWith(QueryException.CANCELLED, () -> {
            QueryResult result = session.run(endless(dialect) + " WHERE i < 2000000 OR i::TEXT = 'never'", List.of());
            while (true) {
                assertThat(result.next()).isNotNull();
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void anEndlessResultIsStreamedAndHoldsItsTurnUntilCancelled(Dialect dialect) throws SQLException {
        open(dialect, new QueryLimits(LONG, LONG, 1, SHORT));
        QueryResult result = session.run(endless(dialect), List.of());
        assertThat(result.next()).hasSize(1);
        failsWith(QueryException.BUSY, () -> rows("SELECT 1"));

        session.cancel();

        failsWith(QueryException.CANCELLED, result::next);
        assertThat(rows("SELECT 1")).hasSize(1);
    }

    @Test
    void aResultThatNobodyReadsGivesUpItsTurn() throws SQLException {
        open(Dialect.DUCKDB, new QueryLimits(LONG, Duration.ofSeconds(1), 1, LONG));
        QueryResult forgotten = session.run(endless(Dialect.DUCKDB), List.of());
        assertThat(rows("SELECT 1")).hasSize(1);
        assertThatThrownBy(forgotten::next).hasMessageContaining("kept open");
    }

    @Test
    void aHugeValueIsRefused() throws SQLException {
        open(Dialect.DUCKDB, QueryLimits.DEFAULT);
        failsWith(QueryException.TOO_LARGE, () -> rows("SELECT repeat('x', 1000000000)"));
        failsWith(QueryException.TOO_LARGE, () -> rows("SELECT repeat(repeat('x', 50000), 50000)"));
        assertThat(rows("SELECT count(*) FROM range(1000000)")).containsExactly(List.of(1_000_000L));
    }

    private static String endless(Dialect dialect) {
        return dialect == Dialect.DUCKDB ? "SELECT i FROM range(1000000000000) AS n(i)" : NUMBERS + "SELECT i FROM n";
    }

    /** The readers are given every right to the tables, so that it is the guard that refuses. */
    private void open(Dialect dialect, QueryLimits limits) throws SQLException {
        StoreSettings settings = TestStores.settingsFor(dialect);
        store = new Store(data, settings);
        queries = new Queries(store, limits);
        session = queries.session();
        assertThat(store.tables()).isEmpty();
        try (Connection writer = settings == null ? store.connect() : DriverManager.getConnection(settings.url())) {
            Backend.run(writer, "CREATE TABLE places AS SELECT 1 AS id, 'Gent' AS name");
            Backend.run(writer, "CREATE TABLE pumphouse_internal.hidden (a INT)");
            if (settings != null) {
                Backend.run(writer, "GRANT ALL ON places, pumphouse_internal.hidden TO reader");
            }
        }
    }

    private List<List<Object>> rows(String sql, Object... parameters) {
        try (QueryResult result = session.run(sql, List.of(parameters))) {
            return Stream.generate(result::next)
                    .takeWhile(Objects::nonNull)
                    .map(Arrays::asList)
                    .toList();
        }
    }

    private static void failsWith(String state, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        QueryException.class,
                        failure -> assertThat(failure.sqlState())
                                .as(failure.getMessage())
                                .isEqualTo(state));
    }
}
