package pumphouse.runtime.connect;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.UUID;
import pumphouse.log.LogException;

/** Cursors as values of the log: JSON objects with a {@code version}. */
final class Cursors {
    static final int FORMAT_VERSION = 1;

    private Cursors() {}

    static byte[] encode(Object cursor) {
        try {
            return StoredJson.MAPPER.writeValueAsBytes(cursor);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    static <T> T decode(byte[] stored, Class<T> type) {
        try {
            JsonNode tree = StoredJson.MAPPER.readTree(stored);
            int version = tree.path("version").asInt();
            if (version != FORMAT_VERSION) {
                throw new LogException(
                        LogException.Reason.UNUSABLE_FOLDER,
                        "A connector's cursor is stored in format " + version + ", which this program cannot read");
            }
            return StoredJson.MAPPER.treeToValue(tree, type);
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
    }

    static String randomId() {
        return UUID.randomUUID().toString().replace("-", "");
    }
}
