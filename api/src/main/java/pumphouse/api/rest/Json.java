package pumphouse.api.rest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Instant;
import pumphouse.sql.text.Span;

/** How this API reads and writes JSON. */
final class Json {
    static final String MEDIA_TYPE = "application/json";

    /** A tree takes many times the memory of its text, so the number of tokens is limited as well as the bytes. */
    static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxTokenCount(1_000_000).build())
            .build());

    private Json() {}

    static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    static String time(long millis) {
        return Instant.ofEpochMilli(millis).toString();
    }

    static ObjectNode place(Span span) {
        return object().put("file", span.text().name())
                .put("line", span.line())
                .put("column", span.column())
                .put("start", span.start())
                .put("end", span.end());
    }

    static RestException malformed(IOException failure) {
        if (failure instanceof JsonProcessingException json && json.getLocation() != null) {
            return RestException.invalid(
                    "body",
                    "The body is not JSON at line %d, column %d: %s"
                            .formatted(
                                    json.getLocation().getLineNr(),
                                    json.getLocation().getColumnNr(),
                                    json.getOriginalMessage()
                                            .replaceFirst(" \\((start marker|for \\w+ starting) at .*", "")));
        }
        return RestException.invalid("body", "The body cannot be read as JSON: " + failure.getMessage());
    }
}
