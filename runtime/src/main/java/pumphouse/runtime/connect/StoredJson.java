package pumphouse.runtime.connect;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import pumphouse.log.LogException;

/** JSON for records that are stored. Only their components are written, so a method such as {@code isRaw} changes no format. */
public final class StoredJson {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
            .build();

    private StoredJson() {}

    public static byte[] encode(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** Refuses an object whose member {@code version} is another. {@code what} begins that message. */
    public static <T> T decode(byte[] stored, Class<T> type, int version, String what) {
        try {
            JsonNode tree = MAPPER.readTree(stored);
            int found = tree.path("version").asInt();
            if (found != version) {
                throw new LogException(
                        LogException.Reason.UNUSABLE_FOLDER,
                        what + " is stored in format " + found + ", which this program cannot read");
            }
            return MAPPER.treeToValue(tree, type);
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
    }
}
