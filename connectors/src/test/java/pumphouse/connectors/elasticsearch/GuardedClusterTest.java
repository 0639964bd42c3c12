package pumphouse.connectors.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import pumphouse.connectors.Bench;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.TryAgain;
import pumphouse.testkit.TestCertificate;

/** What the real server of the tests cannot do: TLS, sign-in, and failing a chosen item. A stand-in gives scripted results. */
class GuardedClusterTest {
    private static final String DONE = "{\"index\": {\"status\": 201}}";
    private static final String BUSY =
            "{\"index\": {\"status\": 429, \"error\": {\"type\": \"es_rejected_execution_exception\", \"reason\": \"full\"}}}";

    private final Bench bench = new Bench();
    private final Queue<String> results = new ConcurrentLinkedQueue<>();
    private final List<String> bulks = new CopyOnWriteArrayList<>();
    private final Set<String> credentials = ConcurrentHashMap.newKeySet();
    private HttpsServer server;

    @BeforeEach
    void start() throws IOException {
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(TestCertificate.server()));
        server.createContext("/", this::answer);
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void aRowThatFailsAPipelineIsRefusedButNoneForAMissingPipeline() throws Exception {
        String failed =
                "{\"index\": {\"status\": 400, \"error\": {\"type\": \"illegal_argument_exception\", \"reason\": \"%s\"}}}";
        results.addAll(List.of(
                failed.formatted("pipeline with id [dates] does not exist"),
                failed.formatted("unable to parse date [x]")));
        Parcel parcel = bench.parcelOf("a|x");
        try (Destination sink = open(trusted() + ", api_key = 'a2V5'")) {
            assertThatThrownBy(() -> sink.deliver(parcel)).isInstanceOf(TryAgain.class);
            sink.deliver(parcel);
        }
        assertThat(bench.refused())
                .extracting(Parcel.Refusal::reason)
                .singleElement()
                .asString()
                .contains("parse date");
    }

    @Test
    void onlyFailedRowsGoAgainAndNoneThatALaterRowHasReplaced() throws Exception {
        results.addAll(List.of(String.join(",", BUSY, DONE, BUSY, DONE), DONE));
        Parcel parcel = bench.parcelOf("a|1", "b|2", "b|3", "a|4");
        try (Destination sink = open(trusted() + ", key = 'k', user = 'me', password = 'pässword'")) {
            assertThatThrownBy(() -> sink.deliver(parcel))
                    .isInstanceOf(TryAgain.class)
                    .hasMessage("Elasticsearch did not take 2 of 4 rows: es_rejected_execution_exception: full");
            sink.deliver(parcel);
        }
        assertThat(bulks.get(1)).isEqualTo("{\"index\":{\"_id\":\"b\"}}\n{\"k\":\"b\",\"v\":\"3\"}\n");
        assertThat(credentials).containsExactly("Basic bWU6cMOkc3N3b3Jk");
    }

    @Test
    void anAnswerThatLacksAResultIsNoDelivery() throws Exception {
        results.add(DONE);
        try (Destination sink = open(trusted() + ", api_key = 'a2V5'")) {
            assertThatThrownBy(() -> sink.deliver(bench.parcelOf("a|1", "b|2")))
                    .hasMessageContaining("1 results for 2 rows");
        }
        assertThat(credentials).containsExactly("ApiKey a2V5");
    }

    @Test
    void anUnknownCertificateIsSentNothing() throws Exception {
        try (Destination sink = open(", api_key = 'a2V5'")) {
            assertThatThrownBy(() -> sink.deliver(bench.parcelOf("a|1")))
                    .hasStackTraceContaining("SSLHandshakeException");
        }
        assertThat(credentials).isEmpty();
    }

    private static String trusted() {
        return ", ca_file = '" + TestCertificate.file() + "'";
    }

    private Destination open(String options) throws Exception {
        return bench.sink("""
                CREATE STREAM s (k VARCHAR, v VARCHAR);
                CREATE SINK out FROM s WITH (connector = 'elasticsearch', url = 'https://127.0.0.1:%d', index = 'i'%s)
                """.formatted(server.getAddress().getPort(), options));
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            credentials.add(exchange.getRequestHeaders().getFirst("Authorization"));
            String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
            if (exchange.getRequestURI().getPath().equals("/i/_bulk")) {
                bulks.add(body);
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody()
                        .write(("{\"items\": [" + results.remove() + "]}").getBytes(StandardCharsets.UTF_8));
            } else {
                exchange.sendResponseHeaders(200, -1);
            }
        }
    }
}
