package pumphouse.api.rest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pumphouse.log.NewRecord;

/**
 * The records in the body of an ingest request. It is an envelope, {@code {"records":[…]}}, or else JSON values of which
 * each is a record, byte for byte: one a line, run together, or in an array.
 */
final class IngestBody {
    static final int MOST_RECORDS = 100_000;

    private static final int LONGEST_PARTITION_KEY = 256;
    private static final String PARTITION_KEY = "partition-key";
    /** These say that a first line with a field called records is a record like any other. */
    private static final Set<String> LINES = Set.of("application/x-ndjson", "application/jsonl");
    /** Records are only passed over, so their tokens need no limit. */
    private static final JsonFactory SKIMMER = new JsonFactory();

    private final byte[] body;
    private final @Nullable String commonKey;
    private final List<NewRecord> records = new ArrayList<>();

    private IngestBody(byte[] body, @Nullable String commonKey) {
        this.body = body;
        this.commonKey = commonKey;
    }

    static List<NewRecord> recordsOf(Call call) {
        call.expectOnly(PARTITION_KEY);
        IngestBody body = new IngestBody(
                call.body(),
                call.parameter(PARTITION_KEY)
                        .map(key -> checked(PARTITION_KEY, key))
                        .orElse(null));
        try {
            if (!LINES.contains(call.mediaType()) && body.isEnvelope()) {
                Value.parse(call.body())
                        .withOnly("records")
                        .get("records")
                        .items()
                        .forEach(body::addEntry);
            } else {
                body.addValues();
            }
        } catch (IOException failure) {
            throw Json.malformed(failure);
        }
        if (body.records.isEmpty()) {
            throw RestException.invalid("records", "The body holds no records");
        }
        return body.records;
    }

    private boolean isEnvelope() throws IOException {
        try (JsonParser parser = SKIMMER.createParser(body)) {
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                for (String name; (name = parser.nextFieldName()) != null; parser.skipChildren()) {
                    if (name.equals("records")) {
                        return true;
                    }
                    parser.nextToken();
                }
            }
            return false;
        }
    }

    private void addEntry(Value entry) {
        entry.withOnly("data", "data-base64", PARTITION_KEY);
        Optional<Value> binary = entry.find("data-base64");
        if (binary.isPresent() && entry.find("data").isPresent()) {
            throw entry.invalid("must have data or data-base64, but not both");
        }
        byte[] data = binary.map(Value::base64)
                .orElseGet(() -> entry.get("data").text().getBytes(StandardCharsets.UTF_8));
        add(
                entry.find(PARTITION_KEY)
                        .map(key -> checked(key.path(), key.text()))
                        .orElse(commonKey),
                data);
    }

    private void addValues() throws IOException {
        try (JsonParser parser = SKIMMER.createParser(body)) {
            for (JsonToken token; (token = parser.nextToken()) != null; ) {
                if (token != JsonToken.START_ARRAY) {
                    addValue(parser);
                } else {
                    while (parser.nextToken() != JsonToken.END_ARRAY) {
                        addValue(parser);
                    }
                }
            }
        }
    }

    private void addValue(JsonParser parser) throws IOException {
        int start = (int) parser.currentTokenLocation().getByteOffset();
        if (start < 0) {
            throw RestException.invalid("body", "The body must be UTF-8");
        }
        if (!parser.currentToken().isStructStart()) {
            throw RestException.invalid(
                    "body",
                    "The value at line %d is not an object. Send other data as {\"records\":[{\"data\":\"...\"}]}"
                            .formatted(parser.currentTokenLocation().getLineNr()));
        }
        parser.skipChildren();
        add(commonKey, Arrays.copyOfRange(body, start, (int)
                parser.currentLocation().getByteOffset()));
    }

    /** A record with no partition key gets one from its data, which spreads such records over the shards. */
    private void add(@Nullable String partitionKey, byte[] data) {
        if (records.size() == MOST_RECORDS) {
            throw new RestException(
                    413, "TOO_LARGE", "records", "A request may hold at most " + MOST_RECORDS + " records");
        }
        records.add(new NewRecord(partitionKey != null ? partitionKey : keyFrom(data), data));
    }

    /** For a record that has no partition key. */
    static String keyFrom(byte[] data) {
        return Integer.toHexString(Arrays.hashCode(data));
    }

    private static String checked(String field, String partitionKey) {
        if (partitionKey.isEmpty() || partitionKey.codePointCount(0, partitionKey.length()) > LONGEST_PARTITION_KEY) {
            throw RestException.invalid(field, field + " must have 1 to " + LONGEST_PARTITION_KEY + " characters");
        }
        return partitionKey;
    }
}
