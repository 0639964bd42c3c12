package pumphouse.runtime.connect;

import java.util.UUID;

/** Cursors as values of the log: JSON objects with a {@code version}. */
final class Cursors {
    static final int FORMAT_VERSION = 1;

    private Cursors() {}

    static <T> T decode(byte[] stored, Class<T> type) {
        return StoredJson.decode(stored, type, FORMAT_VERSION, "A connector's cursor");
    }

    static String randomId() {
        return UUID.randomUUID().toString().replace("-", "");
    }
}
