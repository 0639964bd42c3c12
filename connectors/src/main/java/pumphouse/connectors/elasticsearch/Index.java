package pumphouse.connectors.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.InstantSource;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import pumphouse.connectors.Settings;
import pumphouse.connectors.SinkConnector;
import pumphouse.connectors.TryAgain;
import pumphouse.connectors.http.Answer;
import pumphouse.connectors.http.Endpoint;
import pumphouse.rows.Schema;

/** The calls that are made on one index. */
final class Index {
    static final ObjectMapper JSON = new ObjectMapper();

    private static final int LONGEST_ANSWER = 64 << 20;
    private static final int NOT_FOUND = 404;
    private static final int TOO_LARGE = 413;

    private final Endpoint endpoint;
    private final String path;
    private final InstantSource clock;
    private boolean mapped;

    Index(SinkConnector.Context context) throws IOException, GeneralSecurityException {
        Settings settings = context.settings();
        Optional<String> authorization = settings.find(ElasticsearchSink.USER)
                .map(user -> user + ":" + settings.get(ElasticsearchSink.PASSWORD))
                .map(pair -> "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(StandardCharsets.UTF_8)))
                .or(() -> settings.find(ElasticsearchSink.API_KEY).map(key -> "ApiKey " + key));
        Endpoint plain = new Endpoint(
                settings.get(ElasticsearchSink.URL),
                authorization.map(value -> Map.entry("Authorization", value)).stream()
                        .toList(),
                settings.get(ElasticsearchSink.TIMEOUT));
        endpoint = settings.states(ElasticsearchSink.CA_FILE)
                ? plain.trusting(settings.path(ElasticsearchSink.CA_FILE))
                : plain;
        path = "/" + URLEncoder.encode(settings.get(ElasticsearchSink.INDEX), StandardCharsets.UTF_8);
        clock = context.clock();
    }

    /**
     * Creates the index if it is absent, and maps the columns that neither it nor its template has. It looks each time, since
     * a bulk request would bring a deleted index back with guessed types, and a point would be two numbers.
     */
    void prepare(Schema schema) throws IOException, InterruptedException {
        if (call("HEAD", "", new byte[0]).status() == NOT_FOUND) {
            mapped = false;
            Answer created = call("PUT", "", new byte[0]);
            if (!created.text().contains("resource_already_exists_exception")) {
                read(created);
            }
        }
        if (!mapped) {
            Map<String, Object> missing = new LinkedHashMap<>();
            schema.fields().forEach(field -> missing.put(field.name(), Documents.mappingOf(field.type())));
            for (JsonNode index : read(call("GET", "/_mapping/field/*", new byte[0]))) {
                index.path("mappings").fieldNames().forEachRemaining(missing::remove);
            }
            if (!missing.isEmpty()) {
                read(call("PUT", "/_mapping", JSON.writeValueAsBytes(Map.of("properties", missing))));
            }
            mapped = true;
        }
    }

    /** The result of each action, in order; empty if the request is larger than the server takes. */
    Optional<JsonNode> bulk(byte[] actions) throws IOException, InterruptedException {
        Answer answer = endpoint.send(
                "POST",
                path + "/_bulk?filter_path=items.*.status,items.*.error",
                Map.of("Content-Type", "application/x-ndjson"),
                actions,
                LONGEST_ANSWER);
        return answer.status() == TOO_LARGE
                ? Optional.empty()
                : Optional.of(read(answer).path("items"));
    }

    /** The kind of an error, with its reason and those of its causes. */
    static String describe(JsonNode error) {
        StringJoiner text = new StringJoiner(": ").add(error.path("type").asText());
        for (JsonNode cause = error; cause.isObject(); cause = cause.path("caused_by")) {
            text.add(cause.path("reason").asText());
        }
        return text.toString();
    }

    private Answer call(String method, String below, byte[] json) throws TryAgain, InterruptedException {
        return endpoint.send(method, path + below, Map.of("Content-Type", "application/json"), json, LONGEST_ANSWER);
    }

    private JsonNode read(Answer answer) throws IOException {
        if (answer.isSuccess()) {
            return JSON.readTree(answer.body());
        }
        TryAgain failure = answer.asFailure("Elasticsearch", clock.instant());
        if (answer.text().startsWith("{\"error\":{")) {
            throw new TryAgain(
                    "Elasticsearch answered " + answer.status() + ": "
                            + describe(JSON.readTree(answer.body()).path("error")),
                    failure.after());
        }
        throw failure;
    }
}
