package pumphouse.connectors.http;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import pumphouse.connectors.Bench;
import pumphouse.connectors.Fetched;
import pumphouse.connectors.Incoming;
import pumphouse.connectors.RecordSource;
import pumphouse.connectors.TryAgain;
import pumphouse.sql.plan.Plan;
import pumphouse.testkit.WebServer;
import pumphouse.testkit.WebServer.Reply;

class HttpSourceTest {
    private static final String LONG_AGO = "Wed, 01 Jan 2020 00:00:00 GMT";

    private final Bench bench = new Bench();
    private final WebServer server = new WebServer(request -> Reply.of(200, "{\"n\":1}"));

    @AfterEach
    void stopServer() {
        server.close();
    }

    @Test
    void anUnchangedDocumentIsTakenOnceThroughRestarts() throws Exception {
        RecordSource source = open("", null);
        Fetched first = source.fetch();
        assertThat(texts(first)).containsExactly("{\"n\":1}");
        assertThat(first.pause()).isEqualTo(Duration.ofMinutes(1));
        assertThat(texts(source.fetch())).isEmpty();

        RecordSource restarted = open("", first.position());
        assertThat(texts(restarted.fetch())).isEmpty();
        serve(Reply.of(200, "{\"n\":2}"));
        assertThat(texts(restarted.fetch())).containsExactly("{\"n\":2}");
        serve(Reply.of(200, "{\"n\":1}"));
        assertThat(texts(restarted.fetch())).containsExactly("{\"n\":1}");
    }

    @Test
    void requestsAreConditionalAfterARestartToo() throws Exception {
        serve(Reply.of(200, "{}").with("ETag", "W/\"7\"").with("Last-Modified", LONG_AGO));
        byte[] position = open("", null).fetch().position();
        serve(Reply.of(304, ""));

        Fetched fetched = open("", position).fetch();

        assertThat(fetched.records()).isEmpty();
        assertThat(fetched.caughtUp()).isTrue();
        assertThat(server.requests().get(1).header("If-None-Match")).isEqualTo("W/\"7\"");
        assertThat(server.requests().get(1).header("If-Modified-Since")).isEqualTo(LONG_AGO);
    }

    @Test
    void aTimeWhoseSecondIsNotOverIsNoValidator() throws Exception {
        server.answerWith(request -> Reply.of(200, "{}").with("Last-Modified", "Fri, 01 Jan 2100 00:00:00 GMT"));
        RecordSource source = open("", null);
        source.fetch();
        source.fetch();

        assertThat(server.requests().get(1).header("If-Modified-Since")).isEmpty();
    }

    @Test
    void gzipIsUndoneBeforeDocumentsAreCompared() throws Exception {
        RecordSource source = open("", null);
        serve(Reply.of(200, gzip(gzip("{}".getBytes(StandardCharsets.UTF_8)))).with("Content-Encoding", "gzip"));
        assertThat(texts(source.fetch())).containsExactly("{}");
        serve(Reply.of(200, "{}"));
        assertThat(texts(source.fetch())).isEmpty();
        assertThat(server.requests().get(0).header("Accept-Encoding")).isEqualTo("gzip");
    }

    @Test
    void eightMegabytesOfXmlAreOneRecord() throws Exception {
        String document = "<all>" + "<p><n>1</n></p>\n".repeat(1 << 19) + "</all>";
        serve(Reply.of(200, document));

        assertThat(texts(open(", format = 'xml', row_path = '/all/p'", null).fetch()))
                .containsExactly(document);
    }

    @Test
    void csvIsReadByItsHeaderAsAFileIs() throws Exception {
        serve(Reply.of(200, "Counts\nplace;n\nGent;1\nLier;x\n"));

        List<Incoming> records = open(", format = 'csv'", null).fetch().records();

        assertThat(records.get(0).data()).asString(StandardCharsets.UTF_8).isEqualTo("1,Gent");
        assertThat(records.get(1).problem()).startsWith("document:4: column N");
    }

    @Test
    void aDocumentOverTheLimitIsRefusedWithoutBeingRead() throws Exception {
        RecordSource source = open(", max_size = '4 KB'", null);
        serve(new Reply(200, Map.of(), new InputStream() {
            @Override
            public int read() {
                return ' ';
            }

            @Override
            public int read(byte[] target, int offset, int length) {
                return length;
            }
        }));
        assertThatThrownBy(source::fetch).hasMessage("The document is over max_size, which is 4 KB");
        serve(Reply.of(200, gzip(new byte[1 << 20])));
        assertThatThrownBy(source::fetch).hasMessageContaining("over max_size");
    }

    @Test
    void aBodyThatStallsTimesOut() throws Exception {
        serve(new Reply(200, Map.of(), new PipedInputStream(new PipedOutputStream())));

        assertThatThrownBy(open(", timeout = '200 ms'", null)::fetch)
                .isInstanceOf(TryAgain.class)
                .hasMessage("The server gave no whole answer within 200 ms");
    }

    @Test
    void failuresSayWhatHappenedAndHonourRetryAfter() throws Exception {
        RecordSource source = open("", null);
        serve(Reply.of(503, "down for\nrepairs").with("Retry-After", "120"));
        assertThatThrownBy(source::fetch)
                .hasMessage("The server answered 503: down for repairs")
                .isInstanceOfSatisfying(
                        TryAgain.class, again -> assertThat(again.after()).hasSeconds(120));
        server.stop();
        assertThatThrownBy(source::fetch).hasMessage("Cannot connect to the server");
    }

    @Test
    void headersAndPasswordsStayWithTheirOrigin() throws Exception {
        try (WebServer other = new WebServer(request -> Reply.of(200, "{}"))) {
            server.answerWith(request -> Reply.of(302, "")
                    .with("Location", request.target().getPath().equals("/feed") ? "moved" : other.url("/there")));
            String sql =
                    "CREATE SOURCE feed (n INTEGER) WITH (connector = 'http', url = '%s', headers = 'X-Key: k1\\nAccept: text/xml');"
                            .formatted(server.url("/feed").replace("//", "//me:p%40ss@"));

            assertThat(texts(bench.source(sql, null).fetch())).containsExactly("{}");

            assertThat(server.requests()).hasSize(2).allSatisfy(request -> {
                assertThat(request.header("X-Key")).isEqualTo("k1");
                assertThat(request.header("Accept")).isEqualTo("text/xml");
                assertThat(request.header("Authorization")).isEqualTo("Basic bWU6cEBzcw==");
            });
            assertThat(other.requests().get(0).headers()).doesNotContainKeys("X-Key", "Authorization");
        }
    }

    @Test
    void aRedirectLeadsOnlyToTheWeb() throws Exception {
        RecordSource source = open("", null);
        serve(Reply.of(302, "").with("Location", "file:feed.json"));
        assertThatThrownBy(source::fetch).hasMessageContaining("no http or https URL");
        server.answerWith(request -> Reply.of(307, "").with("Location", "/feed"));
        assertThatThrownBy(source::fetch).hasMessageContaining("more than 5 times");
    }

    @Test
    void startingAtTheLatestSkipsTheDocumentThatIsThere() throws Exception {
        RecordSource source = open(", start = 'latest'", null);
        assertThat(texts(source.fetch())).isEmpty();
        serve(Reply.of(200, "{\"n\":2}"));
        assertThat(texts(source.fetch())).containsExactly("{\"n\":2}");
    }

    @ParameterizedTest
    @CsvSource({"'', 180", "', every = ''1 second''', 60", "', every = ''1 hour''', 10800", "', idle = ''5 s''', 5"})
    void theSourceIsIdleAfterThreePolls(String options, long seconds) {
        Plan plan = bench.plan(sql(", rowtime = 'n', rowtime_unit = 's'" + options));

        assertThat(requireNonNull(plan.sources().get(0).eventTime()).idle()).isEqualTo(1000 * seconds);
    }

    @ParameterizedTest
    @ValueSource(strings = {"no colon", "Host: other", "Bad(Name): x", "X-Key: é"})
    void headersAreChecked(String headers) {
        assertThatThrownBy(() -> bench.plan(sql(", headers = '" + headers + "'")))
                .hasMessageContaining("Option headers must be lines of the form Name: value");
    }

    private void serve(Reply once) {
        server.answerWith(request -> once);
    }

    private RecordSource open(String options, byte @Nullable [] position) throws Exception {
        return bench.source(sql(options), position);
    }

    private String sql(String options) {
        return "CREATE SOURCE feed (n INTEGER) WITH (connector = 'http', url = '%s'%s);"
                .formatted(server.url("/feed"), options);
    }

    private static List<String> texts(Fetched fetched) {
        return fetched.records().stream()
                .map(record -> new String(record.data(), StandardCharsets.UTF_8))
                .toList();
    }

    private static byte[] gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }
}
