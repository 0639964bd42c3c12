package pumphouse.api.server;

import static java.net.http.HttpRequest.BodyPublishers.noBody;
import static java.net.http.HttpRequest.BodyPublishers.ofByteArray;
import static java.net.http.HttpRequest.BodyPublishers.ofInputStream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import pumphouse.api.aws.Role;
import pumphouse.api.rest.WithServer;
import pumphouse.runtime.server.Allowances;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kinesisanalytics.KinesisAnalyticsClient;
import software.amazon.awssdk.services.kinesisanalytics.model.ListApplicationsResponse;

class GuardsTest extends WithServer {
    private static final String PUT = "PUT /api/streams/clicks/records";
    private static final String SHOP = "https://shop.example";
    private static final List<Key> KEYS = List.of(
            new Key("web", "secret-of-web", Role.WRITE, Set.of("clicks"), Set.of(SHOP)),
            new Key("viewer", "secret-of-viewer", Role.READ),
            new Key("root", "secret-of-root", Role.ADMIN));

    @BeforeEach
    void createStreams() {
        send("PUT /api/streams/clicks").has(201);
        send("PUT /api/streams/orders").has(201);
    }

    @Test
    void withoutKeysItWillNotStartBeyondLoopback() {
        // A listener opens nothing until it is told to listen.
        Settings exposed = Settings.of(folder, 0).withPlace(folder, "0.0.0.0", 0, null);
        assertThatThrownBy(() -> new Listener(exposed))
                .isInstanceOf(StartException.class)
                .hasMessageContaining("needs keys");
        assertThat(new Listener(exposed.withKeys(KEYS)).isLoopback()).isFalse();
    }

    @Test
    void aForeignHostIsRefused() throws IOException {
        restart(limited(Duration.ofMinutes(1), 1000));
        for (String host : List.of("localhost:1", "127.0.0.1", "[::1]:80", "Pump.Example")) {
            assertThat(statusOf("GET /health HTTP/1.1\r\nHost: " + host + "\r\n\r\n"))
                    .as(host)
                    .isEqualTo(200);
        }
        for (String host :
                List.of("other.example", "localhost.other.example", "127.0.0.1.other.example", "192.0.2.1")) {
            assertThat(statusOf("GET /health HTTP/1.1\r\nHost: " + host + "\r\n\r\n"))
                    .as(host)
                    .isEqualTo(403);
            assertThat(statusOf("POST / HTTP/1.1\r\nX-Amz-Target: a.b\r\nHost: " + host + "\r\n\r\n"))
                    .as(host)
                    .isEqualTo(403);
        }
        assertThat(statusOf("GET /health HTTP/1.0\r\n\r\n")).isBetween(400, 403);
        assertThat(statusOf("GET /api/streams/%zz HTTP/1.1\r\nHost: localhost\r\n\r\n"))
                .isEqualTo(400);
    }

    @Test
    void aForeignOriginIsRefused() {
        send(PUT, "{}", "Origin", server.address().toString()).has(200);
        for (String origin : List.of(SHOP, "null", "http://127.0.0.1:1")) {
            send(PUT, "{}", "Origin", origin).blames(403, "Origin");
        }
        assertThat(send("POST /", "{}", "Origin", SHOP, "X-Amz-Target", "a.b")
                        .has(403)
                        .header("x-amzn-ErrorType"))
                .isEqualTo("AccessDeniedException");
        assertThat(records("clicks")).hasSize(1);
    }

    @Test
    void eachRoleDoesOnlyItsOwnWork() {
        restart(Settings.of(folder.resolve("data"), 0).withKeys(KEYS));
        Map<String, List<Integer>> expected = Map.of(
                PUT,
                List.of(401, 401, 200, 403, 200),
                "PUT /api/streams/orders/records",
                List.of(401, 401, 403, 403, 200),
                "GET /api/streams/clicks",
                List.of(401, 401, 403, 200, 200),
                "GET /metrics",
                List.of(401, 401, 403, 200, 200),
                "PUT /api/streams/clicks",
                List.of(401, 401, 403, 403, 200),
                "GET /health",
                List.of(200, 200, 200, 200, 200));

        expected.forEach((line, statuses) -> assertThat(Stream.of(
                                "Basic x",
                                "Bearer secret-of-roo",
                                "Bearer secret-of-web",
                                "bearer secret-of-viewer",
                                "Bearer secret-of-root")
                        .map(credential ->
                                send(line, "{}", "Authorization", credential).response()))
                .as(line)
                .noneMatch(response -> response.body().contains("secret-of"))
                .map(HttpResponse::statusCode)
                .isEqualTo(statuses));
        assertThat(KEYS.toString()).doesNotContain("secret-of");
    }

    @Test
    void aKeyIsAnAwsCredentialWithTheSameRole() {
        restart(Settings.of(folder.resolve("data"), 0).withKeys(KEYS));

        assertThat(listApplications("viewer", "secret-of-viewer").applicationSummaries())
                .isEmpty();
        assertThatThrownBy(() -> listApplications("web", "secret-of-web")).hasMessageContaining("not authorized");
        assertThatThrownBy(() -> listApplications("viewer", "secret-of-root")).hasMessageContaining("signature");
    }

    @Test
    void aListedOriginMayUseOnlyTheKeyThatListsIt() {
        restart(Settings.of(folder.resolve("data"), 0).withKeys(KEYS));
        String preflight = "OPTIONS /api/streams/clicks/records";

        assertThat(send(preflight, "", "Origin", SHOP, "Access-Control-Request-Method", "PUT")
                        .has(204)
                        .header("Access-Control-Allow-Headers"))
                .contains("Authorization");
        send(preflight, "", "Origin", "https://other.example", "Access-Control-Request-Method", "PUT")
                .has(403);
        assertThat(send(PUT, "{}", "Origin", SHOP, "Authorization", "Bearer secret-of-web")
                        .has(200)
                        .header("Access-Control-Allow-Origin"))
                .isEqualTo(SHOP);
        send(PUT, "{}", "Origin", SHOP, "Authorization", "Bearer secret-of-root")
                .has(401);
    }

    @Test
    void aBodyOverTheLimitIsRefusedHoweverItIsSent() throws IOException {
        byte[] largest = ("{}" + " ".repeat(Bodies.MOST_BYTES - 2)).getBytes(StandardCharsets.UTF_8);
        byte[] tooLarge = Arrays.copyOf(largest, Bodies.MOST_BYTES + 1);

        assertThat(statusOf(head(tooLarge.length))).isEqualTo(413);
        assertThat(statusOf(head(tooLarge.length).replace("Host", "X-Amz-Target: a.b\r\nHost")))
                .isEqualTo(413);
        send(PUT, ofByteArray(tooLarge)).blames(413, "body");
        send(PUT, ofInputStream(() -> new ByteArrayInputStream(tooLarge))).blames(413, "body");
        send(PUT, ofByteArray(gzip(tooLarge)), "Content-Encoding", "gzip").blames(413, "body");
        send(PUT, "{}", "Content-Encoding", "gzip").blames(400, "body");
        send(PUT, "{}", "Content-Encoding", "br").blames(415, "Content-Encoding");
        assertThat(records("clicks")).isEmpty();

        send(PUT, ofByteArray(largest)).has(200);
        send(PUT, ofByteArray(gzip(largest)), "Content-Encoding", "gzip").has(200);
    }

    @Test
    void bodiesShareABudgetThatEveryEndGivesBack() throws IOException {
        restart(limited(Duration.ofMinutes(1), 1000));
        String body = "{}" + " ".repeat(598);
        try (Socket unfinished = connect(head(900) + body)) {
            Answer refusal = Stream.generate(() -> send(PUT, body))
                    .filter(answer -> answer.response().statusCode() != 200 || hasAnswered(unfinished))
                    .findFirst()
                    .orElseThrow();
            assertThat(hasAnswered(unfinished)
                            || refusal.has(503).header("Retry-After").equals("1"))
                    .isTrue();
        }
        assertThat(Stream.generate(() -> send(PUT, body).response().statusCode())
                        .limit(10_000)
                        .dropWhile(status -> status == 503)
                        .limit(5))
                .containsOnly(200);
        assertThat(send(PUT, body + body).has(503).header("Retry-After")).isEqualTo("1");
    }

    @Test
    void anIdleConnectionIsClosed() throws IOException {
        restart(limited(Duration.ofMillis(100), 1000));
        try (Socket silent = connect("");
                Socket halfway = connect("GET /health HTTP/1.1\r\n")) {
            assertThat(silent.getInputStream().read()).isEqualTo(-1);
            assertThat(halfway.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void speaksHttp2ByUpgradeAndByPriorKnowledge() {
        assertThat(HttpClient.newHttpClient()
                        .sendAsync(request("GET /health", noBody()), HttpResponse.BodyHandlers.discarding())
                        .join()
                        .version())
                .isEqualTo(HttpClient.Version.HTTP_2);

        Vertx vertx = Vertx.vertx();
        try {
            var client = vertx.createHttpClient(new HttpClientOptions()
                    .setProtocolVersion(HttpVersion.HTTP_2)
                    .setHttp2ClearTextUpgrade(false));
            var response = client.request(
                            HttpMethod.PUT, server.address().getPort(), "127.0.0.1", "/api/streams/clicks/records")
                    .compose(request -> request.send("{}"))
                    .await();
            assertThat(response.version()).isEqualTo(HttpVersion.HTTP_2);
            assertThat(response.statusCode()).isEqualTo(200);
            client.close().await();
        } finally {
            vertx.close().await();
        }
    }

    @Test
    void unknownRoutesAndMethodsGetJson() {
        send("GET /nothing").blames(404, "path");
        send("PATCH /api/streams").blames(405, "method");
    }

    @Test
    void aPortInUseIsNamedAndTheFolderIsLeftUnlocked() {
        Path other = folder.resolve("other");
        int port = server.address().getPort();

        assertThatThrownBy(() -> Server.start(Settings.of(other, port), InstantSource.system()))
                .hasMessageContaining("Cannot listen on 127.0.0.1:" + port);
        restart(Settings.of(other, 0));
        send("GET /health").has(200);
    }

    private ListApplicationsResponse listApplications(String keyId, String secret) {
        now.set(System.currentTimeMillis());
        try (KinesisAnalyticsClient client = KinesisAnalyticsClient.builder()
                .endpointOverride(server.address())
                .region(Region.EU_WEST_1)
                .credentialsProvider(() -> AwsBasicCredentials.create(keyId, secret))
                .overrideConfiguration(settings ->
                        settings.defaultProfileFile(ProfileFile.aggregator().build()))
                .build()) {
            return client.listApplications();
        }
    }

    private Settings limited(Duration idle, long budget) {
        return new Settings(
                folder.resolve("data"),
                "127.0.0.1",
                0,
                null,
                List.of(),
                null,
                Set.of("pump.example"),
                Allowances.NONE,
                idle,
                budget,
                null,
                null,
                null);
    }

    private static String head(int contentLength) {
        return PUT + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + contentLength + "\r\n\r\n";
    }

    private Socket connect(String sent) throws IOException {
        Socket socket = new Socket(server.address().getHost(), server.address().getPort());
        socket.setSoTimeout(60_000);
        socket.getOutputStream().write(sent.getBytes(StandardCharsets.UTF_8));
        return socket;
    }

    /** It is the one that is refused, if its bytes come second. */
    private static boolean hasAnswered(Socket socket) {
        try {
            return socket.getInputStream().available() > 0;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private int statusOf(String sent) throws IOException {
        try (Socket socket = connect(sent)) {
            return Integer.parseInt(
                    new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8))
                            .readLine()
                            .split(" ", 3)[1]);
        }
    }

    private static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(plain);
        }
        return packed.toByteArray();
    }
}
