package pumphouse.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import pumphouse.api.server.Server;
import pumphouse.api.server.Settings;
import pumphouse.api.server.SettingsFile;
import pumphouse.testkit.TestDatabase;
import pumphouse.testkit.TestPostgres;

/**
 * Opens the data folders, PostgreSQL stores and raw archives that earlier builds wrote, and goes on from there. With {@code -Dfixture=N}, it first
 * writes the fixtures {@code N*.zip} with this build.
 */
class StoredDataTest extends WithFiles {
    private static final Path FIXTURES = Invocation.ROOT.resolve("cli/src/test/stored");
    private static final String TO_WRITE = System.getProperty("fixture", "");
    private static final String ON_POSTGRES = "-postgres.zip";
    private static final String DUMP = "store.sql";
    private static final List<String> ARCHIVE_FORMATS = List.of("json", "csv", "parquet");
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final String DASHBOARD = "{\"version\":1,\"title\":\"Kept\",\"panels\":[]}";
    private static final String FIRST_RECORDS =
            "{\"k\":\"a\",\"n\":1} {\"k\":\"b\",\"n\":10} {\"k\":\"a\",\"n\":\"x\"}";

    private volatile Instant now = Instant.parse("2024-03-01T10:00:00Z");
    private Server server;
    /** The JDBC URL of the store, or null for the embedded one. */
    private String postgres;

    static Stream<String> dataFolders() throws IOException {
        return Stream.concat(fixtures(".zip"), fixtures(ON_POSTGRES));
    }

    static Stream<String> archives() throws IOException {
        return fixtures("-archives.zip");
    }

    private static Stream<String> fixtures(String ending) throws IOException {
        try (Stream<Path> files = Files.list(FIXTURES)) {
            return Stream.concat(files.map(file -> file.getFileName().toString()), Stream.of(TO_WRITE + ending))
                    .filter(name -> name.matches("\\d+" + Pattern.quote(ending)))
                    .distinct()
                    .toList()
                    .stream();
        }
    }

    private static boolean isToWrite(String fixture) {
        return fixture.split("[-.]", -1)[0].equals(TO_WRITE);
    }

    @AfterEach
    void stop() {
        if (server != null) {
            server.close();
        }
    }

    @ParameterizedTest
    @MethodSource("dataFolders")
    void everythingGoesOnFromWhereItWas(String fixture) throws Exception {
        if (isToWrite(fixture)) {
            writeFixture(FIXTURES.resolve(fixture));
        }
        Path home = Files.createDirectories(folder.resolve("later"));
        unpack(fixture, home.resolve("data"));
        if (fixture.endsWith(ON_POSTGRES)) {
            postgres = TestPostgres.shared().newDatabase();
            TestDatabase.run(
                    postgres,
                    "writer",
                    "",
                    Files.readString(home.resolve("data").resolve(DUMP)));
        }
        Files.writeString(Files.createDirectories(home.resolve("inbox")).resolve("a.log"), "one\ntwo\n");
        now = Instant.parse("2024-03-01T10:00:30Z");
        start(home);

        assertThat(send("POST", "/api/streams/events/records", FIRST_RECORDS, "Idempotency-Key", "first")
                        .headers()
                        .firstValue("Idempotent-Replayed"))
                .hasValue("true");
        assertThat(send("GET", "/api/dashboards/kept", "").body()).isEqualToIgnoringNewLines(DASHBOARD);
        assertThat(analytics("DescribeApplication", "{\"ApplicationName\":\"defined\"}"))
                .contains("Made through the API");
        put("events", "{\"k\":\"a\",\"n\":6} {\"k\":\"b\",\"n\":3}");
        put("timed", "{\"n\":3,\"seen\":\"2024-03-01 09:30:00\"}");
        await(() -> output("HEARD").size() >= 2);
        now = Instant.parse("2024-03-01T10:10:00Z");
        await(() -> archived(home).size() >= 5 && output("WINDOWED").size() >= 8);

        assertThat(server.applications().status("kept").orElseThrow().notices())
                .as("no state was rebuilt")
                .isEmpty();
        assertThat(output("TUMBLED")).containsExactly("a 9 3 2.0", "b 13 2 3.0");
        assertThat(output("WINDOWED"))
                .containsExactly(
                        "hop a 9",
                        "hop b 13",
                        "stagger a 9",
                        "stagger b 13",
                        "hop a 9",
                        "hop b 13",
                        "session a 9",
                        "session b 13");
        assertThat(output("SLID")).endsWith("Ann 9 6 2", "null 13 10 10").hasSize(5);
        assertThat(output("JOINED")).containsExactly("2 1", "6 1", "6 2");
        assertThat(output("ORDERED")).containsExactly("1 null", "2 1");
        assertThat(output("HEARD")).containsExactly("one", "two");
        assertThat(output("LARGE")).containsExactly("b firing b is large", "b resolved b is large");
        assertThat(archived(home)).containsExactly("a 1", "b 10", "a 2", "a 6", "b 3");
        assertThat(server.applications().replayErrors("kept").replayed())
                .as("the one that failed again")
                .isEqualTo(1);
        server.applications().tablesCurrent("kept").join();
        command("sql", "--format", "csv", "SELECT * FROM latest JOIN means USING (k) ORDER BY k")
                .prints("k,n,seen,mean", "a,6,3,3.0", "b,3,2,6.5");
        redshift(
                "CREATE MATERIALIZED VIEW again AS SELECT COUNT(*) AS n FROM kinesis.events",
                "REFRESH MATERIALIZED VIEW records");
        command("sql", "--format", "csv", "SELECT n FROM records").prints("n", "6");
    }

    @ParameterizedTest
    @MethodSource("archives")
    void anArchiveOfEachFormatGivesItsRecordsAsTheyCame(String fixture) throws Exception {
        if (isToWrite(fixture)) {
            writeArchives(FIXTURES.resolve(fixture));
        }
        unpack(fixture, folder.resolve("archives"));
        Path sql = file(
                "read.sql", "CREATE SOURCE events (k VARCHAR); SELECT STREAM ROWTIME, PARTITION_KEY, k FROM events");

        for (String format : ARCHIVE_FORMATS) {
            Invocation run = Invocation.of("run", sql, "--input", folder.resolve("archives/" + format))
                    .exits(0);
            assertThat(values(run.out()))
                    .as(format)
                    .containsExactly("2024-03-01 10:00:00.000 one é", "2024-03-01 10:10:00.000 two b");
        }
    }

    /** Two files in each format. */
    private void writeArchives(Path fixture) throws Exception {
        Path home = Files.createDirectories(folder.resolve("earlier"));
        start(home);
        String sinks = ARCHIVE_FORMATS.stream()
                .map(
                        "CREATE SINK as_%1$s FROM events WITH (connector = 'file', path = 'out/%1$s', format = '%1$s', raw = true);"
                                ::formatted)
                .collect(Collectors.joining());
        command("deploy", file("kept.sql", "CREATE SOURCE events (k VARCHAR);" + sinks));
        int files = 0;
        for (String[] record : new String[][] {{"one", "é"}, {"two", "b"}}) {
            send("POST", "/api/streams/events/records?partition-key=" + record[0], "{\"k\":\"" + record[1] + "\"}");
            server.applications().caughtUp("kept").join();
            now = now.plusSeconds(600);
            int wanted = ++files;
            await(() -> server.applications().status("kept").orElseThrow().connectors().stream()
                    .allMatch(sink -> sink.rows() == wanted));
        }
        pack(home.resolve("out"), fixture);
    }

    /** A backup, taken with one record after the last snapshot, and with rows that wait for their sink. */
    private void writeFixture(Path fixture) throws Exception {
        Path home = Files.createDirectories(folder.resolve("earlier"));
        Files.writeString(Files.createDirectories(home.resolve("inbox")).resolve("a.log"), "one\n");
        postgres =
                fixture.toString().endsWith(ON_POSTGRES) ? TestPostgres.shared().newDatabase() : null;
        start(home);
        ObjectNode deployment =
                new ObjectMapper().createObjectNode().put("sql", Files.readString(FIXTURES.resolve("kept.sql")));
        deployment
                .putArray("references")
                .addObject()
                .put("table", "names")
                .put("file", "names.csv")
                .put("content_base64", "k,name\na,Ann\n".getBytes(StandardCharsets.UTF_8));
        deployment.putRawValue("dashboard", new RawValue(DASHBOARD));
        send("PUT", "/api/applications/kept", deployment.toString());
        send("POST", "/api/streams/events/records", FIRST_RECORDS, "Idempotency-Key", "first");
        put("timed", "{\"n\":2,\"seen\":\"2024-03-01 09:00:20\"} {\"n\":1,\"seen\":\"2024-03-01 09:00:10\"}");
        server.applications().replayErrors("kept");
        analytics(
                "CreateApplication",
                "{\"ApplicationName\":\"defined\",\"ApplicationDescription\":\"Made through the API\"}");
        redshift(
                "CREATE EXTERNAL SCHEMA kinesis FROM KINESIS IAM_ROLE default",
                "CREATE MATERIALIZED VIEW records AS SELECT COUNT(*) AS n FROM kinesis.events",
                "REFRESH MATERIALIZED VIEW records");
        await(() -> output("HEARD").size() == 1);
        server.close();

        start(home);
        put("events", "{\"k\":\"a\",\"n\":2}");
        Path backup = home.resolve("backup");
        // The log can bring an older store level, but not a newer one.
        String dump = postgres == null ? null : dump();
        command("backup", backup);
        server.close();
        if (dump != null) {
            Files.writeString(backup.resolve(DUMP), dump);
        }
        pack(backup, fixture);
    }

    /** Plain SQL, without comments or the commands that only psql knows. */
    private String dump() throws Exception {
        String address = postgres.replace("jdbc:", "") + "?user=writer";
        Process dump = new ProcessBuilder("pg_dump", "--inserts", "--no-owner", "--no-privileges", address)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String sql = new String(dump.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(dump.waitFor()).isZero();
        return sql.replaceAll("(?m)^(\\\\|--).*\n", "");
    }

    private static void pack(Path files, Path fixture) throws IOException {
        Files.deleteIfExists(fixture);
        try (FileSystem zip = FileSystems.newFileSystem(fixture, Map.of("create", "true"))) {
            copy(files, zip.getPath("/"));
        }
    }

    private static void unpack(String fixture, Path to) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(FIXTURES.resolve(fixture))) {
            copy(zip.getPath("/"), to);
        }
    }

    private void start(Path home) throws IOException {
        String store = postgres == null
                ? ""
                : "store: {url: '%1$s?user=writer', reader_url: '%1$s?user=reader'}".formatted(postgres);
        Path config = Files.writeString(home.resolve("config.yaml"), "allow: {folders: [.]}\n" + store);
        server = Server.start(SettingsFile.read(config, Settings.of(home.resolve("data"), 0), Map.of()), () -> now);
    }

    private HttpResponse<String> send(String method, String path, String body, String... headers) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(server.address().resolve(path))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        HttpResponse<String> answer = HTTP.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return answer;
    }

    private void put(String stream, String records) throws Exception {
        send("POST", "/api/streams/" + stream + "/records", records);
        server.applications().caughtUp("kept").join();
    }

    private String analytics(String action, String request) throws Exception {
        return send(
                        "POST",
                        "/",
                        request,
                        "X-Amz-Target",
                        "KinesisAnalytics_20150814." + action,
                        "Content-Type",
                        "application/x-amz-json-1.1")
                .body();
    }

    private void redshift(String... statements) throws SQLException {
        String url = "jdbc:postgresql://127.0.0.1:" + server.postgresAddress().getPort() + "/pumphouse?user=pumphouse";
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    private Invocation command(Object... arguments) {
        return Invocation.of(Stream.concat(Stream.of(arguments), Stream.of("--server", server.address()))
                        .toArray())
                .exits(0);
    }

    private List<String> output(String stream) throws IOException {
        return values(command("tail", "kept." + stream, "--no-follow").out());
    }

    private static List<String> archived(Path home) throws IOException {
        StringBuilder lines = new StringBuilder();
        try (Stream<Path> files = Files.walk(Files.createDirectories(home.resolve("outbox")))) {
            for (Path file : files.filter(each -> each.getFileName().toString().startsWith("ARCHIVE"))
                    .sorted()
                    .toList()) {
                lines.append(Files.readString(file));
            }
        } catch (UncheckedIOException renamedMeanwhile) {
            return List.of();
        }
        return values(lines.toString());
    }

    /** Each JSON row as its values, with blanks between. */
    private static List<String> values(String rows) throws IOException {
        return new ObjectMapper()
                .readerFor(JsonNode.class).<JsonNode>readValues(rows).readAll().stream()
                        .map(row -> row.valueStream().map(JsonNode::asText).collect(Collectors.joining(" ")))
                        .toList();
    }

    private void await(Callable<Boolean> condition) throws Exception {
        for (long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1); !condition.call(); Thread.sleep(50)) {
            assertThat(System.nanoTime())
                    .as(() -> server.applications().statuses().toString())
                    .isLessThan(deadline);
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path target = to.resolve(from.relativize(file).toString());
                Files.createDirectories(target.getParent());
                Files.copy(file, target);
            }
        }
    }
}
