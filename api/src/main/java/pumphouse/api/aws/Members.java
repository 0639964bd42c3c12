package pumphouse.api.aws;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A structure in a reply. Its values are text, numbers, booleans, instants, bytes, JSON nodes, lists and structures. */
public final class Members implements Reply {
    private final Map<String, Object> values = new LinkedHashMap<>();

    public static Members of(String name, @Nullable Object value) {
        return new Members().with(name, value);
    }

    /** A null leaves the member out. */
    public Members with(String name, @Nullable Object value) {
        if (value != null) {
            values.put(name, value);
        }
        return this;
    }

    @JsonValue
    Map<String, Object> values() {
        return values;
    }
}
