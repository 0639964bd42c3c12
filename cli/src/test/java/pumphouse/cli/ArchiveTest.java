package pumphouse.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import pumphouse.api.server.Server;
import pumphouse.api.server.Settings;
import pumphouse.api.server.SettingsFile;
import pumphouse.connectors.objects.ArchiveReader;
import pumphouse.log.NewRecord;
import pumphouse.log.Transaction;
import pumphouse.runtime.connect.ConnectorStatus;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.TestLambda;

/** What a server gave, against what its raw archives give. */
class ArchiveTest extends WithFiles {
    private static final int ROUNDS = 40;
    private static final int EACH_ROUND = 12;

    /** One source goes by log time; one by event time, in two shards, with some rows too late; and one is preprocessed. */
    private static final String SQL = """
            CREATE SOURCE clicks (page INTEGER) WITH (stream = 'clicks');
            CREATE SOURCE sales (page INTEGER, price INTEGER, sold TIMESTAMP)
              WITH (stream = 'sales', rowtime = 'sold', lateness = '2 seconds');
            CREATE SINK click_archive FROM clicks
              WITH (connector = 'file', path = 'clicks', raw = true, format = 'parquet', buffer_size = '1 KB');
            CREATE SINK sales_archive FROM sales
              WITH (connector = 'file', path = 'sales', raw = true, compression = 'gzip', buffer_size = '4 KB');

            CREATE SOURCE notes (length INTEGER) WITH (stream = 'notes', preprocess = 'measure');
            CREATE SINK note_archive FROM notes WITH (connector = 'file', path = 'notes', raw = true, format = 'csv');
            CREATE MATERIALIZED VIEW lengths AS SELECT length, COUNT(*) AS notes FROM notes GROUP BY 1;

            CREATE STREAM visits (t TIMESTAMP, page INTEGER, recent BIGINT);
            CREATE PUMP visiting AS INSERT INTO visits
              SELECT STREAM ROWTIME, page, COUNT(*) OVER (PARTITION BY page RANGE INTERVAL '3' SECOND PRECEDING) FROM clicks;
            CREATE STREAM takings (page INTEGER, total BIGINT);
            CREATE PUMP taking AS INSERT INTO takings
              SELECT STREAM page, SUM(price) FROM sales GROUP BY page, STEP(sales.ROWTIME BY INTERVAL '5' SECOND);
            CREATE MATERIALIZED VIEW busy AS
              SELECT FLOOR(t TO MINUTE) AS bin, page, SUM(recent) AS weight FROM visits GROUP BY 1, 2;
            CREATE MATERIALIZED VIEW earned AS SELECT page, SUM(total) AS total FROM takings GROUP BY 1;
            CREATE SINK visit_copy FROM visits WITH (stream = 'VISITS', names = 'folded');
            CREATE SINK takings_copy FROM takings WITH (stream = 'TAKINGS', names = 'folded');
            """;

    /** The same views by another way, so that they must be rebuilt, and must come out as they were. */
    private static final String CHANGED = SQL.replace("FROM visits GROUP", "FROM visits WHERE recent > 0 GROUP")
            .replace("FROM notes GROUP", "FROM notes WHERE length > 0 GROUP")
            .replace("FROM takings GROUP", "FROM takings WHERE total > 0 GROUP");

    private final AtomicLong now =
            new AtomicLong(Instant.parse("2024-03-01T10:59:45Z").toEpochMilli());
    private final Random random = new Random(7);
    private final TestLambda measure = TestLambda.forEachRecord((record, answer) -> {
        int length = TestLambda.textOf(record).length();
        answer.put("result", List.of("Dropped", "ProcessingFailed", "Ok", "Ok").get(length))
                .put("data", ("{\"length\":" + length + "}").getBytes(StandardCharsets.UTF_8));
    });

    private Server server;
    private Path archives;
    private int notesPut;

    @BeforeEach
    void runLive() throws IOException {
        archives = Files.createDirectory(folder.resolve("archives"));
        start("data");
        server.log().createStream("sales", 2, UnaryOperator.identity()).join();
        command("deploy", file("app.sql", SQL)).exits(0);
        for (int round = 0; round < ROUNDS; round++) {
            putRound();
        }
        closeWindowsAndFiles();
    }

    @AfterEach
    void stop() {
        server.close();
        measure.close();
    }

    @Test
    void duckDbReadsTheParquetAndARunOverTheArchivesGivesTheLiveRows() throws Exception {
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement();
                ResultSet clicks = statement.executeQuery(
                        "SELECT count(*), count(DISTINCT position), max(decode(data)::JSON->>'page') FROM '%s/clicks/2024/03/01/*/*.parquet'"
                                .formatted(archives))) {
            assertThat(clicks.next()).isTrue();
            assertThat(List.of(clicks.getInt(1), clicks.getInt(2), clicks.getInt(3)))
                    .containsExactly(ROUNDS * EACH_ROUND, ROUNDS * EACH_ROUND, 2);
        }

        long errorRows =
                command("tail", "app.error_stream", "--no-follow").out().lines().count();
        assertThat(errorRows).isPositive();
        for (String stream : List.of("VISITS", "TAKINGS")) {
            Path errors = folder.resolve("errors");
            List<String> live =
                    command("tail", stream, "--no-follow").out().lines().toList();
            assertThat(live).hasSizeGreaterThan(20);
            Invocation.of(
                            "run",
                            folder.resolve("app.sql"),
                            "--output",
                            stream,
                            "--errors",
                            errors,
                            "--input",
                            "clicks=" + archives.resolve("clicks"),
                            "sales=" + archives.resolve("sales"),
                            "notes=" + archives.resolve("notes"),
                            "--lambda",
                            measure.url())
                    .exits(3)
                    .prints(live.toArray(String[]::new));
            assertThat(Files.readAllLines(errors)).hasSize((int) errorRows);
        }

        Invocation.of(
                        "run",
                        file("bare.sql", "CREATE SOURCE clicks WITH (format = 'json');"),
                        "--input",
                        archives.resolve("clicks"))
                .exits(0)
                .tells(ROUNDS * EACH_ROUND + " ");
    }

    @Test
    void aChangedViewIsRebuiltFromTheArchiveAndTheLogUnlessAFileIsMissing() throws Exception {
        now.addAndGet(Duration.ofDays(8).toMillis());
        // A start takes snapshots, which lets go of the log.
        for (int restart = 0; restart < 2; restart++) {
            server.close();
            start("data");
        }
        server.applications().trim();
        assertThat(server.log().stream("clicks").orElseThrow().trimmedThrough()).isPositive();
        putRound();
        closeWindowsAndFiles();
        String live = views();
        Path changed = file("app.sql", CHANGED);

        command("deploy", changed).exits(1).tells("no longer holds all of its input");
        Path third = ArchiveReader.filesOf(archives.resolve("clicks")).get(2);
        Path aside = Files.move(third, folder.resolve("aside"));
        backfill(changed).exits(1).tells("busy would be rebuilt", "nor does the archive");
        Files.move(aside, third);
        assertThat(backfill(changed).exits(0).out()).contains("busy", "earned", "2024-03-01T10:59:4");

        assertThat(views()).isEqualTo(live);
    }

    @Test
    void anotherServerGetsTheViewsFromTheArchivesAndGoesOnFromThere() throws Exception {
        String live = views();
        server.close();
        start("other");
        notesPut = 0;
        Path withoutSinks = file("app.sql", SQL.replaceAll("CREATE SINK[^;]*;", ""));

        command("deploy", withoutSinks, "--backfill", "clicks=" + folder)
                .exits(1)
                .tells("does not let applications use");
        command("deploy", withoutSinks, "--backfill", "clicks").exits(1).tells("Say which source");
        backfill(withoutSinks).exits(0);
        closeWindowsAndFiles();

        assertThat(views()).isEqualTo(live);
        server.close();
        start("other");
        assertThat(views()).isEqualTo(live);
        command("deploy", file("app.sql", CHANGED)).exits(1).tells("no longer holds all of its input");
    }

    private void start(String data) {
        Settings usual = Settings.of(folder.resolve(data), 0);
        Settings allowing = SettingsFile.read(configuration(), usual, Map.of());
        server = Server.start(allowing, () -> Instant.ofEpochMilli(now.get()));
    }

    private Path configuration() {
        try {
            return file("server.yaml", "allow: {folders: [archives]}\nlambdas: {measure: '" + measure.url() + "'}");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void putRound() {
        notesPut += EACH_ROUND;
        long time = now.addAndGet(200 + random.nextInt(1500));
        put("clicks", () -> "{\"page\":%d}".formatted(random.nextInt(3)));
        put("notes", () -> "x".repeat(random.nextInt(4)));
        put(
                "sales",
                () -> "{\"page\":%d,\"price\":%d,\"sold\":\"%s\"}"
                        .formatted(
                                random.nextInt(3),
                                1 + random.nextInt(99),
                                Instant.ofEpochMilli(time - random.nextInt(4000))));
    }

    private void put(String stream, Supplier<String> data) {
        List<NewRecord> records = IntStream.range(0, EACH_ROUND)
                .mapToObj(key -> new NewRecord("k" + key, data.get().getBytes(StandardCharsets.UTF_8)))
                .toList();
        server.log()
                .ingest(new Transaction().append(server.log().stream(stream).orElseThrow(), records))
                .join();
    }

    /** Lets the source fall idle, and the last files of the archives fall due. */
    private void closeWindowsAndFiles() {
        Eventually.passes(() -> {
            now.addAndGet(20);
            assertThat(connectors())
                    .filteredOn(connector -> connector.name().equals("NOTES"))
                    .singleElement()
                    .matches(notes -> notes.rows() == notesPut);
        });
        for (int step = 0; step < 80; step++) {
            // A tick logs a heartbeat only once the application has said that a window waits for one.
            server.applications().caughtUp("app").join();
            now.addAndGet(4_000);
            server.applications().tick();
        }
        server.applications().tablesCurrent("app").join();
        Eventually.passes(() -> assertThat(connectors()).allMatch(sink -> sink.lagMillis() == 0));
    }

    private List<ConnectorStatus> connectors() {
        return server.applications().status("app").orElseThrow().connectors();
    }

    private String views() {
        server.applications().tablesCurrent("app").join();
        String views = command("sql", "SELECT * FROM busy ORDER BY 1, 2")
                        .exits(0)
                        .out()
                + command("sql", "SELECT * FROM earned ORDER BY 1").exits(0).out()
                + command("sql", "SELECT * FROM lengths ORDER BY 1").exits(0).out();
        assertThat(views.lines()).hasSizeGreaterThanOrEqualTo(11);
        return views;
    }

    private Invocation backfill(Path application) {
        return command(
                "deploy",
                application,
                "--backfill",
                "clicks=clicks",
                "--backfill",
                "notes=notes",
                "--backfill",
                "sales=" + archives.resolve("sales"));
    }

    private Invocation command(Object... arguments) {
        return Invocation.of(Stream.concat(Stream.of(arguments), Stream.of("--server", server.address()))
                .toArray());
    }
}
