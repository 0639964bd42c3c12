package pumphouse.runtime.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pumphouse.connectors.StartPoint;
import pumphouse.log.Log;
import pumphouse.log.LogException;
import pumphouse.log.StreamInfo;
import pumphouse.sql.text.SqlText;

class ApplicationsTest {
    private static final String SOURCE = "CREATE SOURCE numbers (n INTEGER, note VARCHAR);";
    private static final String TOTALS = """
            CREATE STREAM totals (total BIGINT);
            CREATE PUMP adding AS INSERT INTO totals SELECT STREAM SUM(n) OVER (ROWS UNBOUNDED PRECEDING) FROM numbers;
            """;
    private static final String MINUTES = """
            CREATE STREAM minutes (n BIGINT);
            CREATE PUMP counting AS INSERT INTO minutes SELECT STREAM COUNT(*) FROM numbers GROUP BY FLOOR(numbers.ROWTIME TO MINUTE);
            """;

    @TempDir
    private Path folder;

    private TestServer server;

    @BeforeEach
    void open() {
        server = TestServer.in(folder.resolve("data"));
    }

    @AfterEach
    void close() {
        server.close();
    }

    @Test
    void aWindowClosesOnAQuietStreamOnceAndAfterARestart() {
        server.deploy(SOURCE + MINUTES);
        server.put("numbers", "{}", "{}");
        server.restartAfter(() -> {});
        server.put("numbers", "{}", "{}");

        server.pass(59);
        assertThat(server.read("app.MINUTES")).isEmpty();
        server.pass(5);
        server.restartAfter(() -> {});
        assertThat(server.read("app.MINUTES")).containsExactly("{\"N\":4}");
    }

    @Test
    void aServerWithNothingToWaitForLogsNoHeartbeat() {
        server.deploy(SOURCE + TOTALS);
        server.put("numbers", "{\"n\":1}");
        server.pass(3);
        long position = server.log.head().position();

        server.pass(10);

        assertThat(server.log.head().position()).isEqualTo(position);
    }

    @Test
    void timeWithTheServerDownOrAsleepIsNotIdleTime() {
        server.deploy("CREATE SOURCE numbers (t TIMESTAMP) WITH (rowtime = 't', idle = '5 seconds');" + MINUTES);
        server.put("numbers", "{\"t\":\"2024-03-01 10:00:00\"}");

        server.restartAfter(() -> server.jump(Duration.ofHours(1)));
        server.pass(1);
        server.jump(Duration.ofHours(1));
        server.pass(1);
        server.put("numbers", "{\"t\":\"2024-03-01 10:00:01\"}");
        server.pass(130);

        assertThat(server.read("app.MINUTES")).containsExactly("{\"N\":2}");
    }

    @Test
    void aSinkOfAnAlertWritesNamesAsTypedToo() {
        server.deploy(SOURCE + """
                CREATE ALERT big ON numbers PARTITION BY note WHEN n > 0 MESSAGE 'big';
                CREATE SINK of_alert FROM big WITH (connector = 'stream');
                """);

        server.put("numbers", "{\"n\":1,\"note\":\"a\"}");
        server.pass(1);

        assertThat(server.read("of_alert"))
                .containsExactly("{\"note\":\"a\",\"STATE\":\"firing\",\"MESSAGE\":\"big\"}");
    }

    @Test
    void aSinkWritesNamesAsTypedOrFoldedAndTakesItsKeyFromAColumn() {
        server.deploy(SOURCE + """
                CREATE STREAM copies (Amount INTEGER, partition_key VARCHAR);
                CREATE PUMP copying AS INSERT INTO copies SELECT STREAM n, note FROM numbers;
                CREATE SINK typed FROM copies WITH (connector = 'stream');
                CREATE SINK folded FROM copies WITH (stream = 'as-kda', names = 'folded');
                CREATE SINK lines FROM copies WITH (format = 'csv');
                """);

        server.put("numbers", "{\"n\":1,\"note\":\"a,b\"}");

        assertThat(server.read("typed")).containsExactly("{\"Amount\":1,\"partition_key\":\"a,b\"}");
        assertThat(server.read("as-kda")).containsExactly("{\"AMOUNT\":1,\"PARTITION_KEY\":\"a,b\"}");
        assertThat(server.read("lines")).containsExactly("1,\"a,b\"\n");
        assertThat(server.log
                        .read(server.log.stream("typed").orElseThrow(), 0, 0, 1, 1)
                        .records()
                        .get(0)
                        .partitionKey())
                .isEqualTo("a,b");
    }

    @Test
    void aRedeployKeepsUnchangedStateWarmsTheRestAndSendsNothingTwice() {
        server.deploy(SOURCE + TOTALS);
        server.put("numbers", "{\"n\":1}", "{\"n\":2}");
        long firstRecord = server.log.now();
        server.pass(5);

        DeployReport report = server.deploy(SOURCE + MINUTES + TOTALS);
        server.put("numbers", "{\"n\":4}");
        server.restartAfter(() -> {});
        server.pass(60);

        assertThat(report)
                .isEqualTo(
                        new DeployReport("app", false, List.of("ADDING"), List.of("COUNTING"), firstRecord, List.of()));
        assertThat(server.read("app.TOTALS")).containsExactly("{\"TOTAL\":1}", "{\"TOTAL\":3}", "{\"TOTAL\":7}");
        assertThat(server.read("app.MINUTES")).containsExactly("{\"N\":3}");
    }

    @Test
    void rowsThatWaitToBeMergedOutlastAChangeToAnotherPump() {
        String sql = """
                CREATE SOURCE timed (n BIGINT, seen TIMESTAMP) WITH (rowtime = 'seen');
                CREATE STREAM mixed (n BIGINT);
                CREATE PUMP counting AS INSERT INTO mixed SELECT STREAM COUNT(*) FROM timed GROUP BY FLOOR(timed.ROWTIME TO HOUR);
                CREATE PUMP copying AS INSERT INTO mixed SELECT STREAM n FROM timed;
                """;
        server.deploy(sql);
        server.put("timed", "{\"n\":7,\"seen\":\"2020-01-01 10:00:00\"}");
        server.catchUp();

        DeployReport report =
                server.deploy(sql + "CREATE PUMP more AS INSERT INTO mixed SELECT STREAM n FROM timed WHERE n < 0;");
        server.put("timed", "{\"n\":8,\"seen\":\"2020-01-01 10:05:00\"}");
        server.catchUp();

        assertThat(server.read("app.MIXED")).containsExactly("{\"N\":7}");
        assertThat(report.rebuilt()).containsExactly("MIXED");
    }

    @Test
    void keptStateOutlivesTheRecordsThatMadeIt() {
        server.deploy(SOURCE + TOTALS);
        server.put("numbers", "{\"n\":5}");
        server.deploy(SOURCE + TOTALS);
        server.jump(Duration.ofDays(8));
        server.applications.trim();
        assertThat(server.read("numbers")).isEmpty();

        server.deploy(SOURCE + TOTALS + MINUTES);
        server.put("numbers", "{\"n\":1}");

        assertThat(server.read("app.TOTALS")).containsExactly("{\"TOTAL\":6}");
    }

    @Test
    void wrongSqlLeavesTheOldVersionRunning() {
        server.deploy(SOURCE + TOTALS);

        assertThatThrownBy(() -> server.deploy(SOURCE + TOTALS.replace("SUM(n)", "SUM(m)")))
                .hasMessageContaining("app.sql:2:");
        server.put("numbers", "{\"n\":1}");

        assertThat(server.read("app.TOTALS")).hasSize(1);
    }

    @Test
    void aStoppedApplicationPinsItsBacklogAndShowsItsLag() {
        server.deploy(SOURCE + TOTALS);
        server.applications.stop("app");
        server.put("numbers", "{\"n\":1}");
        server.restartAfter(() -> server.jump(Duration.ofDays(9)));
        server.applications.trim();

        assertThat(server.status().state()).isEqualTo(ApplicationStatus.State.STOPPED);
        assertThat(server.status().lagMillis()).isEqualTo(Duration.ofDays(9).toMillis());
        server.applications.start("app");
        server.catchUp();
        assertThat(server.read("app.TOTALS")).containsExactly("{\"TOTAL\":1}");
    }

    @Test
    void seekingForwardSkipsAndSeekingBackStartsAfresh() {
        server.deploy(SOURCE + TOTALS);
        server.put("numbers", "{\"n\":1}");
        server.applications.stop("app");
        server.put("numbers", "{\"n\":10}");
        server.applications.seek("app", StartPoint.LATEST);
        server.applications.start("app");
        server.put("numbers", "{\"n\":100}");
        assertThat(server.read("app.TOTALS")).containsExactly("{\"TOTAL\":1}", "{\"TOTAL\":101}");

        server.applications.seek("app", StartPoint.EARLIEST);
        server.catchUp();

        assertThat(server.read("app.TOTALS"))
                .endsWith("{\"TOTAL\":1}", "{\"TOTAL\":11}", "{\"TOTAL\":111}")
                .hasSize(5);
    }

    @Test
    void aSeekGoesBackOverRowsThatHaveGivenNoOutputYet() {
        server.deploy(SOURCE + MINUTES);
        server.put("numbers", "{}", "{}", "{}");
        server.jump(Duration.ofSeconds(1));
        StartPoint between = new StartPoint(server.log.now());
        server.put("numbers", "{}", "{}");

        server.applications.seek("app", between);
        server.catchUp();
        server.pass(65);

        assertThat(server.read("app.MINUTES")).containsExactly("{\"N\":2}");
    }

    @Test
    void damagedSnapshotsFallBackToTheLog() {
        server.deploy(SOURCE + TOTALS);
        server.put("numbers", "{\"n\":1}");
        server.restartAfter(() -> {});
        server.put("numbers", "{\"n\":2}");
        server.restartAfter(
                () -> Stream.of(folder.resolve("data/snapshots").toFile().listFiles())
                        .forEach(file -> write(file.toPath(), "rubbish")));

        server.put("numbers", "{\"n\":4}");

        assertThat(server.read("app.TOTALS")).containsExactly("{\"TOTAL\":1}", "{\"TOTAL\":3}", "{\"TOTAL\":7}");
        assertThat(server.status().notices()).anyMatch(notice -> notice.contains("could not be used"));
    }

    @Test
    void errorsAreReplayedOnceToWhereTheyFailed() {
        String shares = """
                CREATE STREAM shares (share INTEGER);
                CREATE PUMP dividing AS INSERT INTO shares SELECT STREAM 12 / %s FROM numbers;
                """;
        server.deploy(SOURCE + TOTALS + shares.formatted("n"));
        server.put("numbers", "{\"n\":0,\"note\":\"unread\"}", "{\"n\":\"2.5\"}", "{\"n\":");
        assertThat(server.read("app.error_stream")).hasSize(3);

        server.deploy(SOURCE.replace("INTEGER", "DECIMAL(4,1)") + TOTALS + shares.formatted("(n + 1.5)"));
        assertThat(server.applications.replayErrors("app")).isEqualTo(new ReplayReport(3, Map.of()));
        server.catchUp();
        assertThat(server.applications.replayErrors("app").replayed())
                .as("the record that is still broken")
                .isEqualTo(1);
        server.restartAfter(() -> {});

        assertThat(server.read("app.SHARES")).containsExactly("{\"SHARE\":8}", "{\"SHARE\":3}");
        assertThat(server.read("app.TOTALS")).hasSize(2);
    }

    @Test
    void columnsAreDiscoveredFromTheFirstRecordsAndThenStay() {
        server.deploy("""
                CREATE STREAM prices (price DOUBLE);
                CREATE PUMP copying AS INSERT INTO prices SELECT STREAM "price" FROM "SOURCE_SQL_STREAM_001";
                """);
        assertThat(server.status().state()).isEqualTo(ApplicationStatus.State.WAITING);

        server.put("SOURCE_SQL_STREAM_001", "{\"price\":1.5}");
        server.applications.refresh();
        server.put("SOURCE_SQL_STREAM_001", "{\"price\":\"dear\"}");
        server.restartAfter(() -> {});

        assertThat(server.read("app.PRICES")).containsExactly("{\"PRICE\":1.5}");
        assertThat(server.read("app.error_stream")).singleElement().asString().contains("dear");
    }

    @Test
    void aReloadedReferenceTableAffectsOnlyLaterRows() {
        Path file = write(folder.resolve("names.csv"), "n,name\n1,one\n");
        String sql = SOURCE + """
                CREATE REFERENCE TABLE names (n INTEGER, name VARCHAR) WITH (path = 'names.csv', refresh = '5 seconds');
                CREATE STREAM named (name VARCHAR);
                CREATE PUMP naming AS INSERT INTO named SELECT STREAM name FROM numbers JOIN names USING (n);
                """;
        assertThatThrownBy(() -> server.deploy(sql))
                .as("over the network")
                .hasMessageContaining("does not let applications read names.csv");
        server.applications.deploy(new Deployment("app", List.of(new SqlText("app.sql", sql)), Map.of(), folder, null));
        server.applications.refresh();
        write(file, "n,name\n1,een\n");
        server.restartAfter(() -> {});
        server.applications.refresh();
        server.put("numbers", "{\"n\":1}");

        server.pass(5);
        server.applications.refresh();
        server.put("numbers", "{\"n\":1}");

        assertThat(server.read("app.NAMED")).containsExactly("{\"NAME\":\"one\"}", "{\"NAME\":\"een\"}");
    }

    @Test
    void sqlSeesInsideAKplAggregateUnlessItReadsBytes() {
        server.deploy(SOURCE + """
                CREATE STREAM keyed (n INTEGER, k VARCHAR);
                CREATE PUMP keying AS INSERT INTO keyed SELECT STREAM n, partition_key FROM numbers;
                """);
        // Keys "a" and "b"; then the records {"n":2} under the second key, and {"n":3} under the first.
        byte[] message =
                HexFormat.of().parseHex("0a01610a0162" + "1a0b08011a077b226e223a327d" + "1a0b08001a077b226e223a337d");
        byte[] aggregate = ByteBuffer.allocate(message.length + 20)
                .putInt(0xF3899AC2)
                .put(message)
                .put(Digests.md5(message, 0, message.length))
                .array();

        server.putBytes("numbers", List.of("{\"n\":1}".getBytes(StandardCharsets.UTF_8), aggregate));

        assertThat(server.read("app.KEYED"))
                .containsExactly("{\"N\":1,\"K\":\"key\"}", "{\"N\":2,\"K\":\"b\"}", "{\"N\":3,\"K\":\"a\"}");

        server.applications.deploy(new Deployment("raw", List.of(new SqlText("raw.sql", """
                CREATE SOURCE numbers (data VARBINARY) WITH (format = 'bytes');
                CREATE STREAM sizes (n INTEGER);
                CREATE PUMP sizing AS INSERT INTO sizes SELECT STREAM LENGTH(data) FROM numbers;
                """)), Map.of(), null, null));
        server.catchUp();
        assertThat(server.read("raw.SIZES")).containsExactly("{\"N\":7}", "{\"N\":" + aggregate.length + "}");
    }

    @Test
    void anApplicationCanAlertOnTheStatusOfAnother() {
        server.deploy(SOURCE + TOTALS);
        String watcher =
                "CREATE ALERT broken ON pumphouse_status PARTITION BY application WHEN errors > 0 MESSAGE application || ' has errors'";
        server.applications.deploy(
                new Deployment("watch", List.of(new SqlText("watch.sql", watcher)), Map.of(), null, null));
        server.put("numbers", "{");

        server.applications.publishStatus();
        server.catchUp();

        assertThat(server.read("watch.BROKEN")).singleElement().asString().contains("firing", "app has errors");
    }

    @Test
    void aStreamInUseCannotBeDeletedUntilItsApplicationIsDropped() {
        server.deploy(SOURCE + TOTALS);
        StreamInfo numbers = server.log.stream("numbers").orElseThrow();

        assertThatThrownBy(() -> server.applications.deleteStream(numbers))
                .hasMessageContaining("is used by the application app");
        server.applications.drop("app");
        server.applications.deleteStream(numbers);
        server.applications.trim();

        assertThat(server.log.snapshots().names()).isEmpty();
        assertThat(server.applications.statuses()).isEmpty();
    }

    @Test
    void theServerRecoversByItselfFromFailedWritesAndAFullDisk() {
        FaultyStorage storage = new FaultyStorage(1);
        try (TestServer faulty = new TestServer(clock -> new Log(storage, clock, Runnable::run), Allowances.NONE)) {
            faulty.deploy(SOURCE + MINUTES);
            faulty.put("numbers", "{}");
            storage.setFreeBytes(0);
            assertThatThrownBy(() -> faulty.put("numbers", "{}")).hasMessageContaining("nearly full");
            storage.setFreeBytes(Long.MAX_VALUE);
            storage.failWrites(1);
            assertThatThrownBy(() -> faulty.deploy(SOURCE + MINUTES + TOTALS)).isInstanceOf(LogException.class);
            storage.failWrites(0);

            faulty.applications.refresh();
            faulty.put("numbers", "{}");
            faulty.pass(61);

            assertThat(faulty.read("app.MINUTES")).containsExactly("{\"N\":2}");
        }
    }

    private static Path write(Path file, String content) {
        try {
            return Files.writeString(file, content);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
