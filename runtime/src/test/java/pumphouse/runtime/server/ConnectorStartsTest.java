package pumphouse.runtime.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import pumphouse.connectors.StartPoint;
import pumphouse.connectors.aws.StandIns;
import pumphouse.log.Log;
import pumphouse.sql.text.SqlText;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.WebServer;

/** Where sources and sinks begin after a deploy or a seek, and what one application's connectors may not reach. */
class ConnectorStartsTest {
    private static final String NUMBERS = "CREATE SOURCE numbers (n INTEGER);";
    private static final String COPY = "CREATE SINK copies FROM numbers;";

    private final WebServer function = new WebServer(request -> WebServer.Reply.of(500, "broken"));
    private final Map<String, String> environment = new HashMap<>(Map.of("FUNCTION", function.url("/")));

    @TempDir
    Path folder;

    private Path inbox;
    private TestServer server;

    @BeforeEach
    void start() throws IOException {
        inbox = Files.createDirectory(folder.resolve("inbox"));
        server = new TestServer(
                clock -> Log.open(folder.resolve("data"), clock),
                new Allowances(List.of(inbox), Set.of("FUNCTION"), environment, StandIns.NONE));
    }

    @AfterEach
    void stop() {
        server.close();
        function.close();
    }

    @Test
    void latestIsTheMomentOfTheDeployThroughARestartAndARedeploy() throws IOException {
        append("old.json", 1);
        server.applications.deployStopped(TestServer.deployment(fromInbox(", start = 'latest'")));
        append("new.json", 2);
        server.restartAfter(() -> {});
        server.deploy(fromInbox(", start = 'latest'") + " -- changed");
        server.applications.start(TestServer.NAME);

        awaitCopies(2);
    }

    @Test
    void seekSkipsWhatASourceHasYetToFetchOnceAndReplaysWhatItHasFetched() throws IOException {
        append("a.json", 1);
        server.deploy(fromInbox(""));
        awaitCopies(1);
        stopFetching();
        append("b.json", 2);
        server.applications.seek(TestServer.NAME, StartPoint.LATEST);
        append("a.json", 3);
        server.applications.start(TestServer.NAME);
        awaitCopies(1, 3);

        stopFetching();
        append("c.json", 4);
        StartPoint between = new StartPoint(server.log.now());
        append("d.json", 5);
        server.applications.seek(TestServer.NAME, between);
        server.applications.start(TestServer.NAME);
        awaitCopies(1, 3, 5);

        server.applications.seek(TestServer.NAME, between);
        append("e.json", 6);
        awaitCopies(1, 3, 5, 5, 6);
    }

    @Test
    void aPreprocessedSourceCountsLatestFromTheDeployAndSeeks() {
        put(1);
        server.applications.deployStopped(TestServer.deployment(
                "CREATE SOURCE numbers (n INTEGER) WITH (preprocess = '${FUNCTION}', start = 'latest');" + COPY));
        put(2);
        function.answerWith(request ->
                WebServer.Reply.of(200, request.body().replace("\"recordId\"", "\"result\":\"Ok\",\"recordId\"")));
        server.applications.start(TestServer.NAME);
        awaitCopies(2);

        stopFetching();
        put(3);
        server.applications.seek(TestServer.NAME, StartPoint.LATEST);
        put(4);
        server.applications.start(TestServer.NAME);
        awaitCopies(2, 4);
    }

    @Test
    void anAddedStreamSinkGetsItsPastIfItStatesAStartAndIsOtherwiseWarnedOf() {
        String past = "CREATE SINK past FROM numbers WITH (start = 'earliest', format = 'csv');";
        server.deploy(NUMBERS);
        put(1);
        assertThat(server.deploy(NUMBERS + COPY + past).warnings())
                .singleElement()
                .asString()
                .contains("COPIES gets the rows from this deploy on");
        put(2);
        awaitCopies(2);

        assertThat(server.deploy(NUMBERS + "CREATE SINK copies FROM numbers WITH (start = 'earliest');" + past)
                        .warnings())
                .isEmpty();
        put(3);
        awaitCopies(2, 3);
        eventually(() -> assertThat(server.read("past")).map(String::strip).containsExactly("1", "2", "3"));
    }

    @Test
    void applicationsWhoseSourcesLookAlikeEachDiscoverTheirOwnColumns() throws IOException {
        String sql = "CREATE SOURCE s WITH (connector = 'folder', path = 'in', settle = '0'); CREATE SINK %s FROM s;";
        for (String name : List.of("a", "b")) {
            Path home = folder.resolve(name);
            Files.writeString(Files.createDirectories(home.resolve("in")).resolve("f.json"), "{\"" + name + "\":1}\n");
            server.applications.deploy(
                    new Deployment(name, List.of(new SqlText("app.sql", sql.formatted(name))), Map.of(), home, null));
        }

        eventually(() -> {
            server.applications.refresh();
            assertThat(server.read("a")).containsExactly("{\"a\":1}");
            assertThat(server.read("b")).containsExactly("{\"b\":1}");
        });
    }

    @Test
    void aFileSinkDoesNotWriteThroughALinkThatLeavesTheAllowedFolder() throws IOException {
        Path outside = Files.createDirectory(folder.resolve("outside"));
        Files.createSymbolicLink(Files.createDirectory(inbox.resolve("out")).resolve("2024"), outside);
        server.deploy(NUMBERS + "CREATE SINK files FROM numbers WITH (connector = 'file', path = 'out'); -- hunter2");
        put(1);
        var unused = server.applications.delivered(TestServer.NAME);

        eventually(() -> assertThat(server.status().connectors().get(0).problem())
                .contains("does not let applications use")
                .doesNotContain("hunter2"));
        assertThat(outside).isEmptyDirectory();
    }

    @Test
    void theStatusOfAnApplicationThatDoesNotCompileQuotesNoSql() {
        server.deploy("CREATE SOURCE numbers; CREATE SINK s FROM nmubers; -- hunter2");
        put(1);
        server.applications.refresh();

        assertThat(server.status().problem())
                .contains("app.sql:1:", "no stream called nmubers")
                .doesNotContain("hunter2");
    }

    private static String fromInbox(String options) {
        return "CREATE SOURCE numbers (n INTEGER) WITH (connector = 'folder', path = '.', pattern = '*.json'" + options
                + ");" + COPY;
    }

    /** A source takes a moment to stop, and a restart waits for that. */
    private void stopFetching() {
        server.applications.stop(TestServer.NAME);
        server.restartAfter(() -> {});
    }

    /** A minute after what came before, and a minute before what comes next. */
    private void append(String name, int number) throws IOException {
        server.jump(Duration.ofMinutes(1));
        Path file = Files.writeString(
                inbox.resolve(name), "{\"n\":" + number + "}\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        Files.setLastModifiedTime(file, FileTime.fromMillis(server.log.now()));
        server.jump(Duration.ofMinutes(1));
    }

    private void put(int number) {
        server.put("numbers", "{\"n\":" + number + "}");
    }

    private void awaitCopies(Integer... numbers) {
        eventually(() -> assertThat(server.read("copies"))
                .map(record -> Integer.valueOf(record.replaceAll("\\D", "")))
                .containsExactly(numbers));
    }

    private void eventually(Executable assertions) {
        Eventually.passes(() -> {
            server.pass(1);
            assertions.execute();
        });
    }
}
