package pumphouse.api.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import pumphouse.api.server.Server;
import pumphouse.api.server.Settings;
import pumphouse.log.LogRecord;

/** A test with a server of its own on loopback, and a clock that it moves. */
public abstract class WithServer {
    protected static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    protected static final ObjectMapper JSON = new ObjectMapper();

    protected final AtomicLong now =
            new AtomicLong(Instant.parse("2024-03-01T10:00:00Z").toEpochMilli());

    @TempDir
    protected Path folder;

    protected Server server;

    /** An answer, to assert on. */
    public record Answer(HttpResponse<String> response) {
        public Answer has(int status) {
            assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
            return this;
        }

        public Answer blames(int status, String field) {
            assertThat(has(status).json().path("field").asText())
                    .as(response.body())
                    .isEqualTo(field);
            return this;
        }

        public String header(String name) {
            return response.headers().firstValue(name).orElse("");
        }

        public JsonNode json() {
            try {
                return JSON.readTree(response.body());
            } catch (IOException notJson) {
                throw new AssertionError(response.body(), notJson);
            }
        }
    }

    @BeforeEach
    void startServer() {
        restart(Settings.of(folder.resolve("data"), 0));
    }

    @AfterEach
    void stopServer() {
        server.close();
    }

    protected void restart(Settings settings) {
        if (server != null) {
            server.close();
        }
        server = Server.start(settings, () -> Instant.ofEpochMilli(now.get()));
    }

    /** {@code line} is a method and a path; {@code headers} are names and values in turn. */
    protected HttpRequest request(String line, HttpRequest.BodyPublisher body, String... headers) {
        String[] words = line.split(" ", 2);
        HttpRequest.Builder request =
                HttpRequest.newBuilder(server.address().resolve(words[1])).method(words[0], body);
        return (headers.length == 0 ? request : request.headers(headers)).build();
    }

    protected Answer send(String line, HttpRequest.BodyPublisher body, String... headers) {
        return new Answer(HTTP.sendAsync(request(line, body, headers), HttpResponse.BodyHandlers.ofString())
                .join());
    }

    protected Answer send(String line, String body, String... headers) {
        return send(line, HttpRequest.BodyPublishers.ofString(body), headers);
    }

    protected Answer send(String line) {
        return send(line, HttpRequest.BodyPublishers.noBody());
    }

    protected List<LogRecord> records(String stream) {
        return server.log()
                .reader(List.of(server.log().stream(stream).orElseThrow()), 0)
                .next(Long.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE);
    }

    protected List<String> texts(String stream) {
        return records(stream).stream()
                .map(record -> new String(record.data(), StandardCharsets.UTF_8))
                .toList();
    }
}
