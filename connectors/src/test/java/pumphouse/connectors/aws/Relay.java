package pumphouse.connectors.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import pumphouse.testkit.NodeServer;

/** Stands before an emulator, to give the answers that AWS gives under load and the emulator never does. */
public final class Relay implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final NodeServer emulator;
    private final HttpServer server;
    private final Map<String, Function<ObjectNode, JsonNode>> once = new ConcurrentHashMap<>();

    public Relay(NodeServer emulator) throws IOException {
        this.emulator = emulator;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::serve);
        server.start();
    }

    public URI address() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    /** Answers the next request for {@code action}. */
    public void next(String action, Function<ObjectNode, JsonNode> answer) {
        once.put(action, answer);
    }

    public void failNext(String action, String errorType) {
        next(action, request -> JSON.createObjectNode().put("__type", errorType).put("message", errorType));
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            String action =
                    exchange.getRequestHeaders().getFirst("X-Amz-Target").replaceFirst(".*\\.", "");
            ObjectNode request = (ObjectNode) JSON.readTree(exchange.getRequestBody());
            Function<ObjectNode, JsonNode> instead = once.remove(action);
            JsonNode answer = instead == null
                    ? JSON.readTree(emulator.send(action, request.toString()).body())
                    : instead.apply(request);
            byte[] body = JSON.writeValueAsBytes(answer);
            exchange.sendResponseHeaders(answer.has("__type") ? 400 : 200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
