package pumphouse.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import pumphouse.connectors.Bench;
import pumphouse.connectors.Destination;
import pumphouse.connectors.EveryType;
import pumphouse.connectors.Parcel;
import pumphouse.rows.Batch;
import pumphouse.rows.WordColumn;
import pumphouse.sql.text.SqlException;
import pumphouse.testkit.TestCertificate;
import pumphouse.testkit.TestDatabase;
import pumphouse.testkit.TestMariaDb;
import pumphouse.testkit.TestPostgres;

class JdbcSinkTest {
    private final Bench bench = new Bench();
    private String url;

    enum Kind {
        POSTGRESQL,
        MARIADB
    }

    @ParameterizedTest
    @EnumSource
    void createsATableThatKeepsEveryValue(Kind kind) throws Exception {
        newDatabase(kind);
        try (Destination sink = bench.sink(EveryType.STREAM + sink("table = 'odd `\" name?'"))) {
            sink.deliver(bench.parcel(EveryType.rows(bench)));
        }
        boolean postgres = kind == Kind.POSTGRESQL;
        assertThat(run("SELECT * FROM " + (postgres ? "\"odd `\"\" name?\"" : "`odd ``\" name?`") + " ORDER BY id"))
                .containsExactly(
                        "1|%s|-128|-9223372036854775808|92233720368547758.07|0.1|0.30000000000000004|abc|%s|%s|1500-02-03|23:59:59.999|2021-03-28 02:30:00.%s|{\"lat\": 40.758, \"lon\": -73.9855}"
                                .formatted(
                                        postgres ? "t" : "1",
                                        EveryType.TEXT,
                                        postgres ? "\\x6869" : "hi",
                                        postgres ? "123" : "123000"),
                        "2" + "|null".repeat(13));
    }

    @ParameterizedTest
    @EnumSource
    void aParcelThatIsOfferedAgainAddsNothing(Kind kind) throws Exception {
        newDatabase(kind);
        Parcel first = parcel("a|1", "a|1");
        deliver("", first);
        deliver("", first, parcel("b|2"));
        assertThat(rows()).containsExactly("a|1", "a|1", "b|2");
    }

    /** The statements are a fixture: every later build must go on from what they make. */
    @ParameterizedTest
    @EnumSource
    void aReceiptOfTheFirstFormatIsHonoured(Kind kind) throws Exception {
        newDatabase(kind);
        run("CREATE TABLE pumphouse_sinks"
                + " (writer CHAR(32) PRIMARY KEY, version INTEGER, application TEXT, sink TEXT, parcel CHAR(32))");
        run("INSERT INTO pumphouse_sinks VALUES"
                + " ('00000000000000000000000000000000', 1, 'test', 'sink', '00000000000000000000000000000001')");
        deliver("", parcel("committed|1"), parcel("new|2"));
        assertThat(rows()).containsExactly("new|2");
    }

    @ParameterizedTest
    @EnumSource
    void aLaterRowReplacesThatOfExactlyItsKey(Kind kind) throws Exception {
        newDatabase(kind);
        deliver(", key = 'k'", parcel("a|1", "A|2", "a |3", "a|4", "null|5"), parcel("A|null"));
        assertThat(rows()).containsExactlyInAnyOrder("a|4", "A|null", "a |3");
        assertThat(bench.refused()).containsExactly(new Parcel.Refusal(4, "The key column k is NULL"));
    }

    @ParameterizedTest
    @EnumSource
    void badRowsAreRefusedOneByOneAndTheRestKeepTheirOrder(Kind kind) throws Exception {
        newDatabase(kind);
        run(
                "CREATE TABLE t (K VARCHAR(3) PRIMARY KEY, V INTEGER NOT NULL CHECK (V < 100), note VARCHAR(9) DEFAULT 'mine')");
        deliver(", key = 'k'", parcel("a|1", "long|2", "b|3", "a|100", "c|null", "b|6", "d|seven", "e|8"));
        assertThat(run("SELECT * FROM t ORDER BY k")).containsExactly("a|1|mine", "b|6|mine", "e|8|mine");
        assertThat(bench.refused()).extracting(Parcel.Refusal::row).containsExactly(1, 3, 4, 6);
        assertThat(bench.refused().get(0).reason()).contains("too long");
    }

    @ParameterizedTest
    @EnumSource
    void aKeyTooLargeForItsIndexIsRefused(Kind kind) throws Exception {
        newDatabase(kind);
        String noise = new Random(1)
                .ints(20_000, 'a', 'z')
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
        deliver(", key = 'k'", parcel(noise + "|1", noise.substring(0, 3000) + "|2", "a|3"));
        assertThat(rows()).containsExactly("a|3");
        assertThat(bench.refused()).extracting(Parcel.Refusal::row).containsExactly(0, 1);
    }

    @Test
    void mariaDbIsSentNoPacketOnWhichItWouldHangUp() throws Exception {
        newDatabase(Kind.MARIADB);
        String large = "x".repeat(9 << 20);
        deliver("", parcel("a|" + large, "b|" + large + large, "c|" + large));
        assertThat(run("SELECT k, LENGTH(v) FROM t ORDER BY k")).containsExactly("a|9437184", "c|9437184");
        assertThat(bench.refused()).extracting(Parcel.Refusal::row).containsExactly(1);
    }

    @Test
    void aYearThatMariaDbLacksIsRefused() throws Exception {
        newDatabase(Kind.MARIADB);
        long far = Instant.parse("+12000-01-01T00:00:00Z").toEpochMilli();
        try (Destination sink = bench.sink("CREATE STREAM s (seen TIMESTAMP);" + sink("table = 't'"))) {
            sink.deliver(bench.parcel(new Batch(2, List.of(new WordColumn(new long[] {far, 0})))));
        }
        assertThat(run("SELECT YEAR(seen) FROM t")).containsExactly("1970");
        assertThat(bench.refused()).extracting(Parcel.Refusal::row).containsExactly(0);
    }

    @ParameterizedTest
    @EnumSource
    void aFailureBeforeTheCommitLeavesNeitherRowsNorReceipt(Kind kind) throws Exception {
        newDatabase(kind);
        Parcel parcel = parcel("a|1", "null|2");
        Parcel doomed = new Parcel(
                parcel.id(),
                1,
                parcel.rows(),
                parcel.rowtimes(),
                0,
                0,
                parcel.rowIds(),
                refused -> {
                    throw new IllegalStateException("crash");
                },
                parcel.headway());
        assertThatThrownBy(() -> deliver(", key = 'k'", doomed)).hasMessage("crash");
        assertThat(rows()).isEmpty();
        deliver(", key = 'k'", parcel);
        assertThat(rows()).containsExactly("a|1");
    }

    @ParameterizedTest
    @EnumSource
    void aTableThatFitsNoRowHoldsThemAllBack(Kind kind) {
        newDatabase(kind);
        assertHeldBack("(k TEXT)", "", "has no column");
        assertHeldBack("(k TEXT, v TEXT, needed INTEGER NOT NULL)", "", "needed");
        assertHeldBack("(k CHAR(9), v CHAR(9), UNIQUE (k, v))", ", key = 'k'", "no primary key or unique index");
        if (kind == Kind.POSTGRESQL) {
            assertHeldBack("(k TEXT, v TEXT) PARTITION BY LIST (k)", "", "no partition");
        } else {
            assertHeldBack("(k TEXT, v TEXT) ENGINE MyISAM", "", "has no transactions");
            assertHeldBack("(k TEXT, v TEXT, UNIQUE (k(2)))", ", key = 'k'", "no primary key or unique index");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTableMayBeInAnotherSchema(Kind kind) throws Exception {
        newDatabase(kind);
        run("CREATE SCHEMA other");
        try (Destination sink =
                bench.sink("CREATE STREAM s (k VARCHAR, v VARCHAR);" + sink("table = 'other.t', key = 'v, k'"))) {
            sink.deliver(parcel("a|1", "a|1"));
        }
        assertThat(run("SELECT k, sink FROM other.t, other.pumphouse_sinks")).containsExactly("a|sink");
    }

    @ParameterizedTest
    @EnumSource
    void tlsIsVerified(Kind kind) throws Exception {
        newDatabase(kind);
        String plain = url;
        deliver(", ca_file = '" + TestCertificate.file() + "'", parcel("a|1"));
        url += kind == Kind.POSTGRESQL ? "?sslmode=verify-full" : "?sslMode=verify-full";
        assertThatThrownBy(() -> deliver("", parcel("b|2"))).hasStackTraceContaining("certificat");
        url = plain;
        assertThat(rows()).containsExactly("a|1");
    }

    @Test
    void theSchemeMysqlWorksAndTheUrlMayHoldThePassword() throws Exception {
        newDatabase(Kind.MARIADB);
        String sql =
                "CREATE STREAM s (k VARCHAR, v VARCHAR); CREATE SINK out FROM s WITH (connector = 'jdbc', table = 't', url = '%s?user=%s&password=%s')";
        String mysql = url.replace("mariadb", "mysql");
        try (Destination sink = bench.sink(sql.formatted(mysql, TestDatabase.USER, TestDatabase.PASSWORD))) {
            sink.deliver(parcel("a|1"));
        }
        assertThat(rows()).containsExactly("a|1");
        assertThatThrownBy(() -> bench.sink(sql.formatted(mysql, TestDatabase.USER, "wrong")))
                .hasMessageContaining("Access denied");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://127.0.0.1/d?socketFactory=a.B",
                "jdbc:postgresql://127.0.0.1/d?user=u&sslrootcert=secret.pem",
                "jdbc:postgresql://127.0.0.1/d?service=s",
                "jdbc:postgresql://127.0.0.1/d?sslMode=verify-full",
                "jdbc:mysql://127.0.0.1/d?allowLocalInfile",
                "jdbc:mariadb://127.0.0.1/d?serverRsaPublicKeyFile=secret.pem",
                "jdbc:mariadb://address=(host=127.0.0.1)(localSocket=socket)/d",
                "jdbc:mariadb:replication://127.0.0.1/d",
                "jdbc:duckdb:file.db"
            })
    void aUrlCanNameNoFileOrClass(String given) {
        url = given;
        assertThatThrownBy(() -> bench.plan("CREATE STREAM s (k VARCHAR);" + sink("table = 't'")))
                .isInstanceOf(SqlException.class)
                .hasMessageMatching("(?s).*(not allowed|must be jdbc).*");
    }

    @Test
    void onlyOneHostOfThisMachineGoesWithoutTls() {
        assertThat(Stream.of("localhost", "127.0.0.1:1", "[::1]", "db", "localhost.example", "127.0.0.1,db")
                        .filter(host -> JdbcUrl.TYPE
                                .reader()
                                .apply("jdbc:mysql://" + host + "/d")
                                .orElseThrow()
                                .isLoopback()))
                .containsExactly("localhost", "127.0.0.1:1", "[::1]");
    }

    private void assertHeldBack(String definition, String options, String message) {
        run("CREATE TABLE t " + definition);
        assertThatThrownBy(() -> deliver(options, parcel("a|1", "b|2")))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining(message);
        assertThat(bench.refused()).isEmpty();
        run("DROP TABLE t");
    }

    private void newDatabase(Kind kind) {
        url = (kind == Kind.POSTGRESQL ? TestPostgres.shared() : TestMariaDb.shared()).newDatabase();
    }

    private String sink(String options) {
        return "CREATE SINK out FROM s WITH (connector = 'jdbc', url = '%s', user = '%s', password = '%s', %s)"
                .formatted(url, TestDatabase.USER, TestDatabase.PASSWORD, options);
    }

    private void deliver(String options, Parcel... parcels) throws Exception {
        try (Destination sink = bench.sink("CREATE STREAM s (k VARCHAR, v VARCHAR);" + sink("table = 't'" + options))) {
            for (Parcel parcel : parcels) {
                sink.deliver(parcel);
            }
        }
    }

    private Parcel parcel(String... rows) {
        return bench.parcelOf(rows);
    }

    private List<String> rows() {
        return run("SELECT k, v FROM t ORDER BY k");
    }

    private List<String> run(String sql) {
        return TestDatabase.run(url, sql);
    }
}
