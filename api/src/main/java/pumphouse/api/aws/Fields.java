package pumphouse.api.aws;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The members of a valid request, or of a structure in it. A member is asked for by the type that its {@link Shape}
 * declares. Only lists and maps, which are then empty, and the methods that say so, take an absent member.
 */
public final class Fields {
    private final Structure shape;
    private final @Nullable Object[] values;

    Fields(Structure shape, @Nullable Object[] values) {
        this.shape = shape;
        this.values = values;
    }

    public boolean has(String name) {
        return find(name) != null;
    }

    public String text(String name) {
        return (String) get(name);
    }

    public Optional<String> optionalText(String name) {
        return Optional.ofNullable((String) find(name));
    }

    public int integer(String name) {
        return Math.toIntExact(longInteger(name));
    }

    public int integer(String name, int ifAbsent) {
        return has(name) ? integer(name) : ifAbsent;
    }

    public long longInteger(String name) {
        return (Long) get(name);
    }

    /** False if it is absent. */
    public boolean flag(String name) {
        return has(name) && (Boolean) get(name);
    }

    public Instant timestamp(String name) {
        return (Instant) get(name);
    }

    public byte[] bytes(String name) {
        return (byte[]) get(name);
    }

    public Fields structure(String name) {
        return (Fields) get(name);
    }

    public Optional<Fields> optionalStructure(String name) {
        return Optional.ofNullable((Fields) find(name));
    }

    public ObjectNode document(String name) {
        return (ObjectNode) get(name);
    }

    @SuppressWarnings("unchecked") // The member's shape made the list.
    public List<Fields> structures(String name) {
        return has(name) ? (List<Fields>) get(name) : List.of();
    }

    @SuppressWarnings("unchecked")
    public List<String> texts(String name) {
        return has(name) ? (List<String>) get(name) : List.of();
    }

    @SuppressWarnings("unchecked")
    public Map<String, String> textMap(String name) {
        return has(name) ? (Map<String, String>) get(name) : Map.of();
    }

    /** The members that are present, with timestamps in seconds. */
    public ObjectNode toJson() {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        for (int index = 0; index < values.length; index++) {
            Object value = values[index];
            if (value != null) {
                object.set(shape.members().get(index).name(), toJson(value));
            }
        }
        return object;
    }

    @Nullable
    Object at(int index) {
        return values[index];
    }

    private @Nullable Object find(String name) {
        int index = shape.indexOf(name);
        return index < 0 ? null : values[index];
    }

    private Object get(String name) {
        return requireNonNull(find(name), name);
    }

    private static JsonNode toJson(Object value) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (value instanceof Fields fields) {
            return fields.toJson();
        } else if (value instanceof List<?> elements) {
            ArrayNode array = nodes.arrayNode();
            elements.forEach(element -> array.add(toJson(element)));
            return array;
        } else if (value instanceof Map<?, ?> entries) {
            ObjectNode object = nodes.objectNode();
            entries.forEach((key, element) -> object.set((String) key, toJson(element)));
            return object;
        } else if (value instanceof Instant time) {
            return nodes.numberNode(BigDecimal.valueOf(time.toEpochMilli(), 3));
        }
        return Encoding.toTree(value);
    }
}
