package pumphouse.connectors.lambda;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import pumphouse.connectors.Settings;
import pumphouse.connectors.aws.AwsOptions;
import pumphouse.sql.syntax.Wording;

/** What KDA's two kinds of event, and the answers to them, have in common. */
final class Events {
    /** Lambda's limit for an event, less room for what is not a record. */
    static final int LARGEST = (6 << 20) - 2048;

    /** More than a record's id, names and metadata take, but for its partition key. */
    private static final int RECORD_OVERHEAD = 400;

    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Invoker.LARGEST_ANSWER)
                    .build())
            .build());

    private Events() {}

    /** An event with no records yet. */
    static ObjectNode of(Settings settings, String application) {
        return JSON.createObjectNode()
                .put("invocationId", UUID.randomUUID().toString())
                .put("applicationArn", arn(settings, "kinesisanalytics", "application/" + application));
    }

    static String arn(Settings settings, String service, String resource) {
        return "arn:aws:%s:%s:000000000000:%s"
                .formatted(service, settings.find(AwsOptions.REGION).orElse("us-east-1"), resource);
    }

    /** At least as many bytes as a record takes in an event. */
    static long weight(byte[] data, String key) {
        return 4L * data.length / 3 + 6L * key.length() + RECORD_OVERHEAD;
    }

    /**
     * Gives the answer for each of the event's records, in their order.
     *
     * @throws IOException if the call fails, or a record has not exactly one answer with one of {@code results}
     */
    static List<JsonNode> call(Invoker function, ObjectNode event, List<String> results) throws IOException {
        Map<String, JsonNode> byId = new HashMap<>();
        for (JsonNode record : recordsOf(function.invoke(JSON.writeValueAsBytes(event)))) {
            String id = record.path("recordId").asText();
            if (byId.put(id, record) != null) {
                throw new IOException("The function answered twice for the recordId '" + id + "'");
            }
        }
        List<JsonNode> answers = new ArrayList<>();
        for (JsonNode sent : event.path("records")) {
            String id = sent.path("recordId").asText();
            JsonNode answer = byId.remove(id);
            if (answer == null) {
                throw new IOException("The function's answer lacks the recordId " + id);
            }
            if (!results.contains(answer.path("result").asText())) {
                throw new IOException("The function's result for the recordId %s is '%s', and must be %s"
                        .formatted(id, answer.path("result").asText(), Wording.list(results, "or")));
            }
            answers.add(answer);
        }
        if (!byId.isEmpty()) {
            throw new IOException("The function answered for the recordId '%s', which it was not sent"
                    .formatted(byId.keySet().iterator().next()));
        }
        return answers;
    }

    private static JsonNode recordsOf(byte[] answer) throws IOException {
        String wrong = "The function's answer is not JSON with a list of records: '" + Invoker.excerpt(answer) + "'";
        try {
            if (JSON.readTree(answer).path("records") instanceof ArrayNode records) {
                return records;
            }
        } catch (JsonProcessingException malformed) {
            throw new IOException(wrong);
        }
        throw new IOException(wrong);
    }
}
