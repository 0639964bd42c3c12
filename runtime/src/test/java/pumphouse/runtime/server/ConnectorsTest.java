package pumphouse.runtime.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pumphouse.connectors.StartPoint;
import pumphouse.connectors.aws.StandIns;
import pumphouse.log.Log;
import pumphouse.runtime.connect.ConnectorStatus;
import pumphouse.runtime.connect.SinkCursor;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.WebServer;

/** What the server does around any connector. The sinks here are webhooks, and the sources poll a URL. */
class ConnectorsTest {
    private static final String TOKEN = "s3cret-t0ken-in-the-path";
    private static final String SOURCE = "CREATE SOURCE numbers (n INTEGER);";

    private final List<Integer> received = new CopyOnWriteArrayList<>();
    private final WebServer hook = new WebServer(request -> {
        int number = Integer.parseInt(request.body().replaceAll("\\D", ""));
        if (number == 13) {
            return WebServer.Reply.of(422, "unlucky at " + request.target());
        }
        received.add(number);
        return WebServer.Reply.of(200, "");
    });
    private final WebServer feed =
            new WebServer(request -> WebServer.Reply.of(200, "{\"n\":1,\"at\":\"2024-03-01 09:00:10\"}"));
    private TestServer server;

    @BeforeEach
    void start(@TempDir Path folder) {
        Map<String, String> environment =
                Map.of("HOOK", hook.url("/" + TOKEN), "FEED", feed.url("/"), "NOWHERE", feed.url("/nowhere"));
        server = new TestServer(
                clock -> Log.open(folder, clock),
                new Allowances(List.of(), environment.keySet(), environment, StandIns.NONE));
    }

    @AfterEach
    void stop() {
        server.close();
        hook.close();
        feed.close();
    }

    @Test
    void aSinkThatIsAddedGetsItsPastUnlessItNotifiesAPerson() {
        server.deploy(SOURCE);
        put(1, 2);

        server.deploy(SOURCE + sink(""));
        put(3);
        delivered();
        assertThat(received).containsExactly(3);

        server.deploy(SOURCE + sink("")
                + "CREATE SINK past FROM numbers WITH (connector = 'webhook', url = '${HOOK}', start = 'earliest');");
        delivered();
        assertThat(received).containsExactly(3, 1, 2, 3);
    }

    @Test
    void aNewApplicationTellsNobodyOfItsBacklog() {
        put(1, 2);
        server.applications.deployStopped(TestServer.deployment(SOURCE + sink("")));
        put(3);

        server.applications.start(TestServer.NAME);
        delivered();

        assertThat(received).containsExactly(3);
    }

    @Test
    void aBacklogOutlastsRetentionRestartsAndRedeploysAndIsNotDroppedInSilence() {
        server.deploy(SOURCE + sink(""));
        hook.stop();
        put(1, 2);
        eventually(() -> assertThat(connector().problem()).isNotBlank().doesNotContain(TOKEN));
        server.jump(Duration.ofDays(8));
        server.restartAfter(() -> {});
        server.applications.trim();
        eventually(() -> assertThat(connector().problem()).isNotNull());
        assertThat(connector().lagMillis()).isGreaterThan(Duration.ofDays(8).toMillis() - 1);

        assertThatThrownBy(() -> server.deploy(SOURCE))
                .hasMessageContainingAll("OUT has not yet delivered", "--discard");
        eventually(() -> assertThat(connector().problem()).isNotNull());
        assertThatThrownBy(() -> server.applications.drop(TestServer.NAME))
                .hasMessageContaining("OUT has not yet delivered");
        server.deploy(SOURCE + sink(", format = 'csv'"));
        put(3);
        hook.start();

        eventually(() -> assertThat(received).containsExactly(1, 2, 3));
        eventually(() -> assertThat(connector())
                .extracting(ConnectorStatus::rows, ConnectorStatus::lagMillis, ConnectorStatus::problem)
                .containsExactly(3L, 0L, null));
        server.applications.drop(TestServer.NAME);
        assertThat(server.log.streams()).noneMatch(stream -> stream.name().startsWith(StoredSink.STREAMS));
        assertThat(SinkCursor.all(server.log)).isEmpty();
    }

    @Test
    void aRedeployInTheMiddleOfAParcelRepeatsNoRow() {
        AtomicBoolean down = new AtomicBoolean(true);
        hook.answerWith(request -> {
            int number = Integer.parseInt(request.body().replaceAll("\\D", ""));
            if (number == 3 && down.get()) {
                return WebServer.Reply.of(503, "");
            }
            received.add(number);
            return WebServer.Reply.of(200, "");
        });
        server.deploy(SOURCE + sink(""));
        put(1, 2, 3, 4);
        eventually(() -> assertThat(connector().problem()).isNotNull());

        server.deploy(SOURCE + sink(", format = 'csv'"));
        down.set(false);
        delivered();

        assertThat(received).containsExactly(1, 2, 3, 4);
    }

    @Test
    void aHeaderThatTheServerQuotesStaysSecret() {
        hook.answerWith(
                request -> WebServer.Reply.of(401, "Not " + request.header("X-Key") + ", nor Basic bWU6c2VjcmV0"));
        server.deploy(SOURCE + sink(", headers = 'X-Key: abcd1234efgh\\nX-Team: ops'"));
        put(1);

        eventually(() -> assertThat(connector().problem()).endsWith("Not <headers>, nor Basic <password>"));
    }

    @Test
    void seekSkipsABacklogOrDeliversItAgain() {
        server.deploy(SOURCE + sink(""));
        hook.stop();
        put(1, 2);

        server.applications.seekSink(TestServer.NAME, "out", StartPoint.LATEST);
        hook.start();
        put(3);
        delivered();
        assertThat(received).containsExactly(3);

        server.applications.seekSink(TestServer.NAME, "out", StartPoint.EARLIEST);
        delivered();
        assertThat(received).containsExactly(3, 1, 2, 3);
        assertThatThrownBy(() -> server.applications.seekSink(TestServer.NAME, "otu", StartPoint.LATEST))
                .hasMessageContaining("Did you mean OUT?");
    }

    @Test
    void aRefusedRowReachesErrorStreamOnceWithNoSecretEvenWhereASinkRefusesErrorsToo() {
        feed.answerWith(request -> WebServer.Reply.of(400, "no"));
        server.deploy(SOURCE + sink("")
                + "CREATE SINK errors FROM error_stream WITH (connector = 'webhook', url = '${FEED}');");

        put(12, 13, 14);

        eventually(() -> assertThat(server.status().connectors())
                .extracting(ConnectorStatus::refused)
                .containsExactly(1L, 1L));
        delivered();
        server.restartAfter(() -> {});
        assertThat(received).containsExactly(12, 14);
        assertThat(server.read("app.error_stream"))
                .singleElement()
                .asString()
                .contains("\"ERROR_NAME\":\"Refused\"", "\"PUMP_NAME\":\"OUT\"", "unlucky at", "${HOOK}")
                .doesNotContain(TOKEN);
    }

    @Test
    void noWindowClosesWhileItsSourceIsFailing() {
        server.deploy("""
                CREATE SOURCE polled (n INTEGER, "at" TIMESTAMP)
                  WITH (connector = 'http', url = '${FEED}', every = '1 second', rowtime = 'at', idle = '20 seconds', lateness = '0');
                CREATE STREAM counts (total BIGINT);
                CREATE PUMP counting AS INSERT INTO counts
                  SELECT STREAM COUNT(*) FROM polled AS p GROUP BY FLOOR(p.ROWTIME TO MINUTE);
                """);
        Eventually.passes(() -> assertThat(connector().rows()).isOne());
        feed.stop();
        // Until a poll has failed the source counts as caught up, so the clock must stay well short of its idleness.
        Eventually.passes(() -> {
            server.jump(Duration.ofMillis(25));
            assertThat(connector().problem()).isNotNull();
        });

        server.pass(300);
        server.restartAfter(() -> {});
        Eventually.passes(() -> assertThat(connector().problem()).isNotNull());
        server.pass(300);
        assertThat(server.read("app.COUNTS")).isEmpty();

        feed.start();
        eventually(() -> assertThat(server.read("app.COUNTS")).containsExactly("{\"TOTAL\":1}"));
    }

    @Test
    void aConnectorsColumnsAreDiscoveredAndItsRawRecordsCopied() {
        server.deploy("""
                CREATE SOURCE polled WITH (connector = 'http', url = '${FEED}');
                CREATE SINK copies FROM polled WITH (raw = true);
                CREATE STREAM doubled (n BIGINT);
                CREATE PUMP doubling AS INSERT INTO doubled SELECT STREAM 2 * n FROM polled;
                """);

        Eventually.passes(() -> {
            server.applications.refresh();
            assertThat(server.read("app.DOUBLED")).containsExactly("{\"N\":2}");
            assertThat(server.read("copies")).containsExactly("{\"n\":1,\"at\":\"2024-03-01 09:00:10\"}");
        });
        server.applications.trim();
        assertThat(server.log.streams())
                .filteredOn(stream -> stream.name().startsWith(Supply.STREAMS))
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            connector = 'webhok'                                  | Did you mean 'webhook'?
            connector = 'webhook'                                 | Option url is missing
            connector = 'webhook', url = 'ftp://x'                | Option url must be an http or https URL
            connector = 'webhook', url = '${HOOK}', timout = '1s' | Did you mean timeout?
            connector = 'webhook', url = '${HOME}'                | does not let applications use the variable HOME
            connector = 'webhook', url = '${HOOK}', start = '2999-01-01' | cannot start in the future
            connector = 's3', bucket = 'any', endpoint = '${HOOK}' | cannot send the server's AWS credentials
            connector = 'file', path = '/tmp/out'                  | does not let applications use /tmp/out
            """)
    void aWrongSinkIsRefusedAtItsPlace(String options, String message) {
        assertThatThrownBy(() -> server.deploy(SOURCE + "\nCREATE SINK s FROM numbers WITH (" + options + ");"))
                .hasMessageContainingAll("app.sql:2:", message);
        assertThat(server.applications.statuses()).isEmpty();
    }

    @Test
    void aVariableThatIsNotAllowedIsRefusedInAnyOption() {
        assertThatThrownBy(
                        () -> server.deploy(
                                "CREATE SOURCE s (n INTEGER) WITH (connector = 'http', url = '${FEED}', format = 'csv', delimiter = '${D}');"))
                .hasMessageContaining("variable D");
        assertThat(server.applications.statuses()).isEmpty();
    }

    @Test
    void addingOrRemovingAFunctionNeitherRepeatsNorSkipsARecord() {
        String preprocessed = "CREATE SOURCE numbers (n INTEGER) WITH (preprocess = '${FEED}');";
        WebServer.Handler passes = request ->
                WebServer.Reply.of(200, request.body().replace("\"recordId\"", "\"result\":\"Ok\",\"recordId\""));
        feed.answerWith(passes);
        server.deploy(SOURCE + sink(""));
        put(1);

        server.deploy(preprocessed + sink(""));
        put(2);
        eventually(() -> assertThat(received).containsExactly(1, 2));

        feed.answerWith(request -> WebServer.Reply.of(500, "broken"));
        put(3);
        eventually(() -> assertThat(connector().problem()).isNotNull());
        server.pass(2);
        server.applications.stop(TestServer.NAME);
        assertThatThrownBy(() -> server.deploy(SOURCE + sink(""))).hasMessageContainingAll("NUMBERS", "--discard");
        server.applications.start(TestServer.NAME);
        feed.answerWith(passes);
        eventually(() -> assertThat(received).containsExactly(1, 2, 3));

        server.deploy(SOURCE + sink(""));
        put(4);
        delivered();
        assertThat(received).containsExactly(1, 2, 3, 4);
    }

    @Test
    void aRawSinkGoesOnWhereItWasWhenItsSourceLosesOrGainsAFunction() {
        String preprocessed = "CREATE SOURCE numbers (n INTEGER) WITH (preprocess = '${FEED}');";
        String copy = "CREATE SINK copies FROM numbers WITH (stream = 'copies', raw = true);";
        feed.answerWith(request ->
                WebServer.Reply.of(200, request.body().replace("\"recordId\"", "\"result\":\"Ok\",\"recordId\"")));
        server.deploy(preprocessed + copy);
        put(1, 2, 3);
        eventually(() -> assertThat(server.read("copies")).hasSize(3));
        server.catchUp();

        server.deploy(SOURCE + copy);
        put(4);
        delivered();
        assertThat(server.read("copies")).hasSize(4);

        // The sink of a stopped application runs ahead of it.
        server.applications.stop(TestServer.NAME);
        put(5, 6);
        server.deploy(preprocessed + copy);
        put(7);
        server.applications.start(TestServer.NAME);
        eventually(() -> assertThat(server.read("copies")).contains("{\"n\":7}"));

        server.catchUp();
        server.deploy(SOURCE + copy);
        server.applications.stop(TestServer.NAME);
        put(8);
        server.deploy(preprocessed + copy);
        server.applications.start(TestServer.NAME);
        eventually(() -> assertThat(connector().rows()).isEqualTo(7));
        delivered();
        put(9);
        eventually(() -> assertThat(server.read("copies")).contains("{\"n\":9}"));
        assertThat(server.read("copies"))
                .map(record -> record.replaceAll("\\D", ""))
                .containsExactly("1", "2", "3", "4", "5", "6", "7", "8", "9");
    }

    private static String sink(String moreOptions) {
        return "CREATE SINK \"OUT\" FROM numbers WITH (connector = 'webhook', url = '${HOOK}'" + moreOptions + ");";
    }

    private void put(int... numbers) {
        server.put(
                "numbers",
                IntStream.of(numbers)
                        .mapToObj(number -> "{\"n\":" + number + "}")
                        .toArray(String[]::new));
    }

    private void delivered() {
        CompletableFuture<Void> delivery = server.applications.delivered(TestServer.NAME);
        eventually(() -> assertThat(delivery).isCompleted());
    }

    /** The clock moves on meanwhile, so that what failed is tried again. */
    private void eventually(Executable assertions) {
        Eventually.passes(() -> {
            server.pass(1);
            assertions.execute();
        });
    }

    private ConnectorStatus connector() {
        return server.status().connectors().get(0);
    }
}
