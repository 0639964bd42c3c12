package pumphouse.cli.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Calls a server's REST API. Every failure is an {@link IOException} whose message is ready to print. */
record Client(HttpClient http, URI server, @Nullable String key) {
    static final ObjectMapper JSON = new ObjectMapper();

    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 2_000;
    private static final int LONGEST_ERROR = 1 << 20;

    /** The server answered, with an error. */
    static final class Refusal extends IOException {
        final int status;
        final JsonNode error;

        Refusal(int status, JsonNode error, String message) {
            super(message);
            this.status = status;
            this.error = error;
        }
    }

    /** Something to try that does no harm if it is done twice. */
    interface Attempt<T> {
        T make() throws IOException;
    }

    /** A name, or a parameter's value, as a URL must spell it. */
    static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    static String applicationPath(String name) {
        return "/api/applications/" + encode(name);
    }

    static String streamPath(String name) {
        return "/api/streams/" + encode(name);
    }

    HttpRequest.Builder request(String method, String path, @Nullable JsonNode body) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(server + path));
        if (key != null) {
            request.header("Authorization", "Bearer " + key);
        }
        return body == null
                ? request.method(method, HttpRequest.BodyPublishers.noBody())
                : request.header("Content-Type", "application/json")
                        .method(method, HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(body)));
    }

    JsonNode call(String method, String path, @Nullable JsonNode body) throws IOException {
        return call(request(method, path, body));
    }

    JsonNode call(HttpRequest.Builder request) throws IOException {
        try (InputStream answer = open(request)) {
            return parse(answer.readAllBytes())
                    .orElseThrow(() -> new IOException("What answers at " + server + " is not a Pumphouse server."));
        }
    }

    /** The body of a successful answer, as it arrives. */
    InputStream open(HttpRequest.Builder request) throws IOException {
        HttpResponse<InputStream> response = send(request.build());
        int status = response.statusCode();
        if (status / 100 == 2) {
            return response.body();
        }
        try (InputStream body = response.body()) {
            JsonNode error = parse(body.readNBytes(LONGEST_ERROR)).orElseGet(JSON::createObjectNode);
            String message = status == 401 && key == null
                    ? "The server needs a key. Set PUMPHOUSE_KEY to its secret, or give --key"
                    : error.path("message").asText(server + " answered with status " + status);
            throw new Refusal(status, error, message.endsWith(".") ? message : message + ".");
        }
    }

    /** Tries for about a minute while the server is busy or out of reach, and tells {@code waiting} why, once. */
    static <T> T persist(Attempt<T> attempt, Consumer<String> waiting) throws IOException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            try {
                return attempt.make();
            } catch (IOException failure) {
                if ((failure instanceof Refusal refusal && refusal.status < 502) || System.nanoTime() - deadline > 0) {
                    throw failure;
                }
                if (pause == FIRST_PAUSE_MILLIS) {
                    waiting.accept("Trying again: " + failure.getMessage());
                }
            }
            try {
                Thread.sleep(pause);
            } catch (InterruptedException interrupted) {
                throw interruption();
            }
        }
    }

    private HttpResponse<InputStream> send(HttpRequest request) throws IOException {
        try {
            return http.send(request, HttpResponse.BodyHandlers.ofInputStream());
        } catch (ConnectException | HttpConnectTimeoutException absent) {
            throw new IOException(
                    "No server is running at " + server
                            + ". Start one with 'pumphouse serve', or name another with --server.",
                    absent);
        } catch (SSLException untrusted) {
            throw new IOException(
                    "TLS with %s failed: %s. Check that it uses TLS, and give its certificate with --ca if it is a private one."
                            .formatted(server, untrusted.getMessage()),
                    untrusted);
        } catch (IOException broken) {
            throw new IOException(
                    "The connection to %s broke before it answered: %s.".formatted(server, broken.getMessage()),
                    broken);
        } catch (InterruptedException interrupted) {
            throw interruption();
        }
    }

    private static Optional<JsonNode> parse(byte[] answer) {
        try {
            return Optional.of(JSON.readTree(answer)).filter(JsonNode::isObject);
        } catch (IOException notJson) {
            return Optional.empty();
        }
    }

    private static InterruptedIOException interruption() {
        Thread.currentThread().interrupt();
        return new InterruptedIOException("Interrupted.");
    }
}
