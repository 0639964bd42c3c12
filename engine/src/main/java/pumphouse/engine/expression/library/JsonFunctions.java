package pumphouse.engine.expression.library;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.expression.notation.JsonPath;
import pumphouse.sql.expression.notation.WordText;

/** Functions that read JSON text. */
public final class JsonFunctions {
    private final Prepared<JsonPath> paths = new Prepared<>(JsonPath::of);

    public @Nullable String jsonValue(String json, String path) {
        JsonValue value = JsonValue.find(json, paths.from(path).steps(), true);
        return value == null || value.isObject() || value.isArray() ? null : value.text();
    }

    public @Nullable String jsonQuery(String json, String path) {
        JsonValue value = JsonValue.find(json, paths.from(path).steps(), true);
        return value == null ? null : value.json();
    }

    public static @Nullable String jsonExtractPathText(
            String json, String key, boolean nullIfInvalid, boolean unquoted) {
        JsonValue value = JsonValue.find(json, List.of(key), nullIfInvalid);
        return value == null ? null : unquoted ? value.text() : value.json();
    }

    public static @Nullable String jsonExtractArrayElementText(String json, long index) {
        return jsonExtractArrayElementText(json, index, false);
    }

    public static @Nullable String jsonExtractArrayElementText(String json, long index, boolean nullIfInvalid) {
        if (nullIfInvalid && !isValidJsonArray(json)) {
            return null;
        }
        return jsonExtractPathText(array(json).json(), Long.toString(index), false, true);
    }

    public static long jsonArrayLength(String json) {
        return array(json).size();
    }

    public static boolean isValidJson(String json) {
        JsonValue value = JsonValue.find(json, List.of(), true);
        return value != null && value.isObject();
    }

    public static boolean isValidJsonArray(String json) {
        JsonValue value = JsonValue.find(json, List.of(), true);
        return value != null && value.isArray();
    }

    private static JsonValue array(String json) {
        JsonValue value = JsonValue.find(json, List.of(), true);
        if (value == null || !value.isArray()) {
            throw WordText.unreadable(json, "a JSON array");
        }
        return value;
    }
}
