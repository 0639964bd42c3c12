package pumphouse.api.streams;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pumphouse.log.StreamInfo;

/**
 * A folder among a stream's attributes. What is kept there changes atomically with the stream, and goes when it goes.
 *
 * @param prefix starts the keys in it
 */
public record Attributes(String prefix) {
    /** Holds all that the AWS APIs keep. Its number is the version of the layout below it. */
    public static final Attributes ROOT = new Attributes("aws/1/");

    public Attributes folder(String name) {
        return new Attributes(prefix + name + "/");
    }

    public Optional<String> get(StreamInfo stream, String key) {
        return Optional.ofNullable(stream.attributes().get(prefix + key));
    }

    /** By the rest of their keys. */
    public SortedMap<String, String> all(StreamInfo stream) {
        SortedMap<String, String> found = new TreeMap<>();
        stream.attributes().forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                found.put(key.substring(prefix.length()), value);
            }
        });
        return found;
    }

    /** A null removes the key. */
    public StreamInfo set(StreamInfo stream, String key, @Nullable String value) {
        return value == null ? remove(stream, List.of(key)) : setAll(stream, Map.of(key, value));
    }

    public StreamInfo setAll(StreamInfo stream, Map<String, String> values) {
        Map<String, String> changed = new HashMap<>(stream.attributes());
        values.forEach((key, value) -> changed.put(prefix + key, value));
        return stream.withAttributes(changed);
    }

    public StreamInfo remove(StreamInfo stream, Collection<String> keys) {
        Map<String, String> changed = new HashMap<>(stream.attributes());
        keys.forEach(key -> changed.remove(prefix + key));
        return stream.withAttributes(changed);
    }

    public StreamInfo clear(StreamInfo stream) {
        return remove(stream, all(stream).keySet());
    }
}
