package pumphouse.runtime.warehouse;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;
import pumphouse.runtime.connect.StoredJson;
import pumphouse.sql.text.Located;

/** The external schemas and the views, as values in the log. Each change is durable when it returns. */
record Catalog(StreamLog log) {
    static final int FORMAT_VERSION = 1;

    private static final String SCHEMAS = "warehouse/schema/";
    private static final String VIEWS = "warehouse/view/";

    private record StoredSchema(int version, String name) {}

    List<String> schemas() {
        return all(SCHEMAS, StoredSchema.class).map(StoredSchema::name).toList();
    }

    /** Throws if there is none. */
    void requireSchema(Located name) {
        if (!schemas().contains(name.value())) {
            throw new WarehouseException(
                    Condition.INVALID_SCHEMA_NAME,
                    "There is no external schema " + name.value(),
                    "CREATE EXTERNAL SCHEMA makes one.",
                    name.span());
        }
    }

    void addSchema(String name) {
        put(SCHEMAS + name, new StoredSchema(FORMAT_VERSION, name));
    }

    void removeSchema(String name) {
        log.commit(new Transaction().delete(SCHEMAS + name)).join();
    }

    List<StoredView> views() {
        return all(VIEWS, StoredView.class).toList();
    }

    Optional<StoredView> find(String name) {
        return log.value(viewKey(name)).map(stored -> decode(stored, StoredView.class));
    }

    /** Throws if there is none. */
    StoredView view(Located name) {
        return find(name.value())
                .orElseThrow(() -> new WarehouseException(
                        Condition.UNDEFINED_TABLE,
                        "There is no materialized view %s over an external schema".formatted(name.value()),
                        "A stream is written schema.\"stream\". A view that was deployed in an application changes with that application.",
                        name.span()));
    }

    void save(StoredView view) {
        put(viewKey(view.name()), view);
    }

    void remove(StoredView view) {
        log.commit(new Transaction().delete(viewKey(view.name()))).join();
    }

    /** The store has every name in lower case, so a view answers to that too. */
    private static String viewKey(String name) {
        return VIEWS + name.toLowerCase(Locale.ROOT);
    }

    private <T> Stream<T> all(String prefix, Class<T> type) {
        return log.values(prefix).values().stream().map(stored -> decode(stored, type));
    }

    private void put(String key, Object value) {
        log.commit(new Transaction().put(key, StoredJson.encode(value))).join();
    }

    private static <T> T decode(byte[] stored, Class<T> type) {
        return StoredJson.decode(stored, type, FORMAT_VERSION, "A schema or a view");
    }
}
