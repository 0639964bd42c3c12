package pumphouse.runtime.cluster;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Records as JSON objects that have the field {@code version}. */
final class VersionedJson {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .build();

    private VersionedJson() {}

    static byte[] write(Record value) {
        try {
            return JSON.writeValueAsBytes(value);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** {@code what} begins the message of a refusal. */
    static <T> T read(byte[] json, Class<T> type, int version, String what) {
        try {
            JsonNode tree = JSON.readTree(json);
            int found = tree.path("version").asInt();
            if (found != version) {
                throw new IllegalArgumentException(
                        "%s has format version %s, which this program cannot read".formatted(what, found));
            }
            return JSON.treeToValue(tree, type);
        } catch (IOException damaged) {
            throw new IllegalArgumentException(what + " is damaged: " + damaged.getMessage(), damaged);
        }
    }
}
