package pumphouse.formats.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import pumphouse.formats.input.Limits;
import pumphouse.formats.value.ValueKind;

/** Jackson's parser, set to the limits of a record. It is loaded only when the fast path first gives up. */
final class Jackson {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNameLength(Limits.RECORD_BYTES)
                    .maxNumberLength(Limits.RECORD_BYTES)
                    .build())
            .build();

    private Jackson() {}

    /** A parser at the first token, whose offsets are indexes of {@code text}. */
    static JsonParser open(String text) throws IOException {
        JsonParser parser = FACTORY.createParser(text.toCharArray());
        parser.nextToken();
        return parser;
    }

    static int tokenOffset(JsonParser parser) {
        return (int) parser.currentTokenLocation().getCharOffset();
    }

    /** The kind of the value that starts with a token other than null. */
    static ValueKind kind(JsonToken token) {
        if (token.isStructStart()) {
            return ValueKind.STRUCTURE;
        }
        return token.isNumeric() ? ValueKind.NUMBER : token.isBoolean() ? ValueKind.BOOLEAN : ValueKind.STRING;
    }
}
