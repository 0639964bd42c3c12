package pumphouse.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A stand-in for Lambda's Invoke, with one function. It answers as the API is documented to, and holds each request against
 * that and against KDA's two kinds of event. Closing it fails if any request broke a rule.
 */
public final class TestLambda implements AutoCloseable {
    public static final String FUNCTION = "the-function";

    private static final int LARGEST_PAYLOAD = 6 << 20;
    private static final Pattern PATH =
            Pattern.compile("/2015-03-31/functions/(?:arn:.*:function:)?([\\w-]+)(?::[\\w$-]+)?/invocations");
    private static final String UUID_TEXT = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";
    private static final ObjectMapper JSON = new ObjectMapper();

    private final int port = Ports.free();
    private final List<JsonNode> events = new CopyOnWriteArrayList<>();
    private final List<String> brokenRules = new CopyOnWriteArrayList<>();
    private final UnaryOperator<JsonNode> handler;
    private @Nullable HttpServer server;

    /** {@code handler} gives the answer to an event. What it throws is the function's error. */
    public TestLambda(UnaryOperator<JsonNode> handler) {
        this.handler = handler;
        start();
    }

    /** A function that answers each record by itself. {@code answer} gets the record, and an answer that has only its id. */
    public static TestLambda forEachRecord(BiConsumer<JsonNode, ObjectNode> answer) {
        return new TestLambda(event -> {
            ObjectNode reply = JSON.createObjectNode();
            for (JsonNode record : event.path("records")) {
                answer.accept(
                        record,
                        reply.withArrayProperty("records")
                                .addObject()
                                .put("recordId", record.path("recordId").asText()));
            }
            return reply;
        });
    }

    /** The data of a record of an event. */
    public static String textOf(JsonNode record) {
        return new String(Base64.getDecoder().decode(record.path("data").asText()), StandardCharsets.UTF_8);
    }

    public URI address() {
        return URI.create("http://127.0.0.1:" + port);
    }

    /** Where the function takes events that are not signed. */
    public URI url() {
        return address().resolve("/url");
    }

    /** Those that reached the function. */
    public List<JsonNode> events() {
        return events;
    }

    public synchronized void start() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        server.createContext("/", this::serve);
        server.start();
    }

    public synchronized void stop() {
        if (server != null) {
            server.stop(0);
            server = null;
        }
    }

    @Override
    public void close() {
        stop();
        if (!brokenRules.isEmpty()) {
            throw new AssertionError("Requests broke these rules: " + brokenRules);
        }
    }

    private void serve(HttpExchange exchange) throws IOException {
        byte[] body = exchange.getRequestBody().readAllBytes();
        require(exchange.getRequestMethod().equals("POST"), "the method is POST");
        if (!exchange.getRequestURI().getPath().equals(url().getPath())) {
            Matcher path = PATH.matcher(exchange.getRequestURI().getPath());
            require(path.matches(), "the path is that of Invoke");
            require(
                    header(exchange, "Authorization").matches("AWS4-HMAC-SHA256 .*/lambda/aws4_request.*"),
                    "it is signed");
            require(header(exchange, "X-Amz-Invocation-Type").matches("|RequestResponse"), "it waits for the answer");
            if (!path.matches() || !path.group(1).equals(FUNCTION)) {
                refuse(exchange, 404, "ResourceNotFoundException", "Function not found");
                return;
            }
        }
        require(body.length <= LARGEST_PAYLOAD, "an event has at most 6 MB");
        JsonNode event = JSON.readTree(body);
        check(event);
        events.add(event);
        byte[] answer;
        try {
            answer = JSON.writeValueAsBytes(handler.apply(event));
            if (answer.length > LARGEST_PAYLOAD) {
                throw new IllegalStateException("Response payload size exceeded maximum allowed payload size");
            }
        } catch (RuntimeException thrown) {
            exchange.getResponseHeaders().add("X-Amz-Function-Error", "Unhandled");
            answer = JSON.writeValueAsBytes(JSON.createObjectNode().put("errorMessage", thrown.getMessage()));
        }
        reply(exchange, 200, answer);
    }

    private void check(JsonNode event) {
        require(event.path("invocationId").asText().matches(UUID_TEXT), "invocationId is a UUID");
        require(
                event.path("applicationArn")
                        .asText()
                        .matches("arn:aws:kinesisanalytics:[\\w-]+:\\d{12}:application/.+"),
                "applicationArn is an application's");
        require(!event.path("records").isEmpty(), "there are records");
        Set<String> ids = new HashSet<>();
        for (JsonNode record : event.path("records")) {
            require(ids.add(record.path("recordId").asText()), "ids differ");
            require(record.path("data").isTextual() && record.size() == 3, "a record is an id, data and metadata");
            if (!event.has("streamArn")) {
                require(record.path("recordId").asText().matches(UUID_TEXT), "an output's recordId is a UUID");
                require(record.at("/lambdaDeliveryRecordMetadata/retryHint").isInt(), "retryHint is a number");
                continue;
            }
            require(record.findPath("approximateArrivalTimestamp").isLong(), "the arrival is in milliseconds");
            if (event.path("streamArn").asText().startsWith("arn:aws:firehose:")) {
                require(record.has("kinesisFirehoseRecordMetadata"), "Firehose's records have its metadata");
            } else {
                JsonNode metadata = record.path("kinesisStreamRecordMetadata");
                require(metadata.path("shardId").asText().matches("shardId-\\d{12}"), "shardId is a shard's");
                require(metadata.path("partitionKey").isTextual(), "there is a partitionKey");
                require(
                        metadata.path("sequenceNumber").equals(record.get("recordId")),
                        "the id is the sequence number");
            }
        }
    }

    private void require(boolean kept, String rule) {
        if (!kept && !brokenRules.contains(rule)) {
            brokenRules.add(rule);
        }
    }

    private static String header(HttpExchange exchange, String name) {
        return Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
    }

    private static void refuse(HttpExchange exchange, int status, String type, String message) throws IOException {
        exchange.getResponseHeaders().add("x-amzn-ErrorType", type);
        reply(exchange, status, JSON.writeValueAsBytes(Map.of("Type", "User", "Message", message)));
    }

    private static void reply(HttpExchange exchange, int status, byte[] body) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
