package pumphouse.api.analytics;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.Set;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;

/** Keeps definitions among the log's values. A write returns once it is synced. */
record DefinitionStore(StreamLog log) {
    private static final String PREFIX = "analytics/";
    private static final String FORMAT = "Format";
    private static final int FORMAT_VERSION = 1;
    private static final ObjectMapper JSON = new ObjectMapper();

    Set<String> names() {
        return log.values(PREFIX).keySet();
    }

    Optional<Definition> find(String name) {
        return log.value(PREFIX + name).map(DefinitionStore::read);
    }

    void save(Definition definition) {
        byte[] bytes = definition.json().put(FORMAT, FORMAT_VERSION).toString().getBytes(StandardCharsets.UTF_8);
        log.commit(new Transaction().put(PREFIX + definition.name(), bytes)).join();
    }

    void remove(String name) {
        log.commit(new Transaction().delete(PREFIX + name)).join();
    }

    private static Definition read(byte[] bytes) {
        try {
            Definition definition = new Definition(JSON.readValue(bytes, ObjectNode.class));
            if (definition.json().path(FORMAT).asInt() != FORMAT_VERSION) {
                throw new IllegalStateException(definition.name() + " was defined by a later version of Pumphouse");
            }
            return definition;
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
    }
}
