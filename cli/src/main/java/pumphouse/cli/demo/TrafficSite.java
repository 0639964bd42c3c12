package pumphouse.cli.demo;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.Closeable;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stands in for the two sites that the traffic example talks to: the road authority's, and Slack. It is on loopback. */
final class TrafficSite implements Closeable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int MOST_WAITING = 100;

    private final HttpServer server;
    private final Queue<Supplier<String>> documents = new ArrayBlockingQueue<>(MOST_WAITING);
    private final AtomicBoolean alerted = new AtomicBoolean();

    /** {@code firstAlert} gets the first line that is posted to the webhook. */
    TrafficSite(Consumer<String> firstAlert) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.createContext("/verkeersdata", exchange -> answer(exchange, documents.poll()));
        server.createContext("/slack", exchange -> {
            String text = JSON.readTree(exchange.getRequestBody())
                    .findPath("blocks")
                    .findPath("text")
                    .findPath("text")
                    .asText();
            if (!alerted.getAndSet(true)) {
                firstAlert.accept(text.lines().findFirst().orElse(""));
            }
            answer(exchange, () -> "ok");
        });
        server.start();
    }

    /** The environment of the example. */
    Map<String, String> variables() {
        String address = "http://127.0.0.1:" + server.getAddress().getPort();
        return Map.of("FEED_URL", address + "/verkeersdata", "FEED_EVERY", "250 ms", "SLACK_URL", address + "/slack");
    }

    /** Each poll takes the next document. While nobody polls, the oldest are forgotten. */
    void publish(Supplier<String> document) {
        while (!documents.offer(document)) {
            documents.poll();
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private static void answer(HttpExchange exchange, @Nullable Supplier<String> content) throws IOException {
        try (exchange) {
            if (content == null) {
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_NOT_MODIFIED, -1);
            } else {
                byte[] body = content.get().getBytes(StandardCharsets.UTF_8);
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }
}
