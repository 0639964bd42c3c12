package pumphouse.cli.process;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.TestSlack;
import pumphouse.testkit.WebServer;
import pumphouse.testkit.WebServer.Reply;

/** The connectors folder, http, webhook and slack, through SIGKILL in mid-flow and then an outage of every other side. */
class FilesAndHttpCrashTest {
    private static final String SECRET = "s3cr3t-key-0123";
    private static final int LINES = 3_000;
    private static final int RIDES = 3_000;
    private static final int VERSIONS = 30;
    private static final String APPLICATION = """
            CREATE SOURCE lines (line VARCHAR)
              WITH (connector = 'folder', path = 'logs', format = 'text', pace = '20/s');
            CREATE SOURCE rides (id INTEGER, seen BIGINT)
              WITH (connector = 'folder', path = 'inbox', rowtime = 'seen', rowtime_unit = 's', pace = '20/s', settle = '0');
            CREATE SOURCE feed (n INTEGER) WITH (connector = 'http', url = '%s', every = '30 ms');

            CREATE STREAM read_lines (line VARCHAR);
            CREATE PUMP copy_lines AS INSERT INTO read_lines SELECT STREAM line FROM lines;
            CREATE STREAM read_rides (seen BIGINT);
            CREATE PUMP copy_rides AS INSERT INTO read_rides SELECT STREAM seen FROM rides;
            CREATE STREAM versions (n INTEGER);
            CREATE PUMP copy_feed AS INSERT INTO versions SELECT STREAM n FROM feed;

            CREATE SINK hook FROM feed WITH (connector = 'webhook', url = '%s', headers = 'X-Key: %s');
            CREATE SINK chat FROM feed WITH (connector = 'slack', url = '%s');
            """;

    private final HttpClient http = HttpClient.newHttpClient();
    private final AtomicInteger published = new AtomicInteger(VERSIONS - 10);
    private final WebServer feed = new WebServer(this::nextVersion);
    private final WebServer hook = new WebServer(request -> Reply.of(200, ""));
    private final TestSlack slack = new TestSlack(InstantSource.system());

    @TempDir
    Path folder;

    @AfterEach
    void stopServers() {
        feed.close();
        hook.close();
        slack.close();
    }

    @Test
    void nothingIsLostAndSourcesRepeatNothing() throws Exception {
        Path log = Files.createDirectory(folder.resolve("logs")).resolve("app.log");
        Files.writeString(log, lines(0, LINES - 200));
        Files.writeString(
                Files.createDirectory(folder.resolve("inbox")).resolve("rides.csv"),
                IntStream.range(0, RIDES)
                        .mapToObj(id -> id + "," + id * 7 % RIDES)
                        .collect(Collectors.joining("\n", "id,seen\n", "")));
        Path application = Files.writeString(
                folder.resolve("app.sql"),
                APPLICATION.formatted(feed.url("/feed?key=" + SECRET), hook.url("/hook"), SECRET, slack.url()));

        killInMidFlow(application);
        Files.writeString(application, Files.readString(application).replace("20/s", "20000/s"));
        Files.writeString(log, lines(LINES - 200, LINES - 100), StandardOpenOption.APPEND);
        Files.move(log, log.resolveSibling("app.log.1"));

        try (ServerProcess server = new ServerProcess(folder.resolve("data"), application.toString())) {
            URI address = server.awaitAddress();
            takeAwayAndBringBack(server, address);
            Files.writeString(log, lines(LINES - 100, LINES));

            Eventually.passes(() -> {
                assertThat(records(address, "read_lines")).isEqualTo(numbered("{\"LINE\":\"line %s\"}", LINES));
                assertThat(records(address, "read_rides")).isEqualTo(numbered("{\"SEEN\":%s}", RIDES));
                assertThat(records(address, "versions")).isEqualTo(numbered("{\"N\":%s}", VERSIONS));
                assertThat(slack.lines().stream().distinct()).isEqualTo(numbered("n: %s", VERSIONS));
                assertThat(firstOfEachKey()).isEqualTo(numbered("{\"n\":%s}", VERSIONS));
                assertThat(connectors(address).values())
                        .allMatch(connector -> connector.path("problem").isNull());
            });
            assertThat(hook.requests()).hasSizeGreaterThan(VERSIONS);
            assertThat(records(address, "error_stream")).isEmpty();
            assertThat(slack.faults()).isEmpty();
            assertThat(server.errors()).doesNotContain(SECRET, TestSlack.TOKEN);
        }
    }

    /** Both sinks have a request unanswered, and both files are partly taken. */
    private void killInMidFlow(Path application) throws Exception {
        Semaphore unanswered = new Semaphore(0);
        CompletableFuture<Reply> answer = new CompletableFuture<>();
        Supplier<Reply> stall = () -> {
            unanswered.release();
            return answer.join();
        };
        hook.answerWith(request -> request.body().equals("{\"n\":2}") ? stall.get() : Reply.of(200, ""));
        slack.objectWith(message -> Optional.of(stall.get()));
        try (ServerProcess server = new ServerProcess(folder.resolve("data"), application.toString())) {
            URI address = server.awaitAddress();
            Eventually.passes(() -> {
                assertThat(unanswered.availablePermits()).isGreaterThanOrEqualTo(2);
                Map<String, JsonNode> connectors = connectors(address);
                assertThat(List.of("LINES", "RIDES"))
                        .allSatisfy(name -> assertThat(requireNonNull(connectors.get(name))
                                        .path("rows")
                                        .asInt())
                                .isBetween(1, LINES / 2));
            });
        } finally {
            answer.complete(Reply.of(503, ""));
        }
        hook.answerWith(request -> Reply.of(200, ""));
        slack.objectWith(message -> Optional.empty());
    }

    private void takeAwayAndBringBack(ServerProcess server, URI address) throws IOException {
        hook.stop();
        slack.server().stop();
        published.set(VERSIONS - 5);
        Eventually.passes(() -> assertFailing(address, "Cannot connect", "HOOK", "CHAT"));
        hook.answerWith(request -> Reply.of(401, "unknown key " + request.header("X-Key")));
        hook.start();
        slack.server().start();
        Eventually.passes(() -> assertFailing(address, "401: unknown key <headers>", "HOOK"));
        hook.answerWith(request -> Reply.of(200, ""));

        feed.stop();
        Path away = Files.move(folder.resolve("logs"), folder.resolve("away"));
        Eventually.passes(() -> {
            assertFailing(address, "Cannot connect", "FEED");
            assertFailing(address, "logs: it does not exist", "LINES");
            assertThat(server.errors()).containsPattern("FEED .* will be tried again: Cannot connect");
        });
        published.set(VERSIONS);
        feed.start();
        Files.move(away, folder.resolve("logs"));
    }

    private void assertFailing(URI address, String problem, String... names) throws Exception {
        Map<String, JsonNode> connectors = connectors(address);
        assertThat(connectors.toString()).doesNotContain(SECRET, TestSlack.TOKEN);
        assertThat(names)
                .allSatisfy(name -> assertThat(requireNonNull(connectors.get(name))
                                .path("problem")
                                .asText())
                        .contains(problem));
    }

    /** Gives the version after the one that the poller says it has, so a version that was not committed would be missed. */
    private Reply nextVersion(WebServer.Request request) {
        String known = request.header("If-None-Match").replace("\"", "");
        int next = known.isEmpty() ? 0 : Integer.parseInt(known) + 1;
        return next < published.get()
                ? Reply.of(200, "{\"n\":" + next + "}").with("ETag", "\"" + next + "\"")
                : Reply.of(304, "");
    }

    /** What a receiver keeps that drops repeated keys. */
    private List<String> firstOfEachKey() {
        Map<String, String> bodies = new LinkedHashMap<>();
        hook.requests().forEach(request -> bodies.putIfAbsent(request.header("Idempotency-Key"), request.body()));
        return List.copyOf(bodies.values());
    }

    private Map<String, JsonNode> connectors(URI address) throws IOException, InterruptedException {
        return new ObjectMapper()
                .readTree(get(address, "/api/applications/app"))
                .path("connectors")
                .valueStream()
                .collect(Collectors.toMap(connector -> connector.path("name").asText(), connector -> connector));
    }

    private List<String> records(URI address, String stream) throws IOException, InterruptedException {
        return get(address, "/api/streams/app." + stream + "/tail?follow=false")
                .lines()
                .filter(line -> line.startsWith("data: {"))
                .map(line -> line.substring("data: ".length()))
                .toList();
    }

    private String get(URI address, String path) throws IOException, InterruptedException {
        HttpResponse<String> answer =
                http.send(HttpRequest.newBuilder(address.resolve(path)).build(), HttpResponse.BodyHandlers.ofString());
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return answer.body();
    }

    private static List<String> numbered(String pattern, int count) {
        return IntStream.range(0, count).mapToObj(pattern::formatted).toList();
    }

    private static String lines(int from, int to) {
        return String.join("\n", numbered("line %s", to).subList(from, to)) + "\n";
    }
}
