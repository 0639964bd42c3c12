package pumphouse.store;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The rows that were last written or asked for, by key, within a limit of memory. It also remembers that a key has no row.
 * Any thread may call it.
 */
final class RowCache {
    /** Stands for the row of a key that has none. */
    static final @Nullable Object[] NO_ROW = {};

    private static final int ENTRY_BYTES = 200;
    private static final int VALUE_BYTES = 48;

    private final long mostBytes;
    private final Map<Key, @Nullable Object[]> rows = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<String, Long> versions = new HashMap<>();
    private final Set<String> askedFor = new HashSet<>();
    private long bytes;

    private record Key(String table, List<@Nullable Object> values) {}

    RowCache(long mostBytes) {
        this.mostBytes = mostBytes;
    }

    /** Null if the store must be asked. {@code key} holds {@link StoredValues#comparable} values. */
    synchronized @Nullable Object @Nullable [] get(String table, List<@Nullable Object> key) {
        askedFor.add(table);
        return rows.get(new Key(table, key));
    }

    /** Whether any key of the table has been asked for since the last call. */
    synchronized boolean wasAskedFor(String table) {
        return askedFor.remove(table);
    }

    /** Changes with each commit that changes the table. */
    synchronized long version(String table) {
        return versions.getOrDefault(table, 0L);
    }

    /** Keeps a row that was read from the store, unless a commit has been published since {@code version}. */
    synchronized void offer(String table, long version, List<@Nullable Object> key, @Nullable Object[] row) {
        if (version == version(table)) {
            put(new Key(table, key), row);
        }
    }

    /** Takes all the rows that a commit has changed. */
    synchronized void publish(String table, Map<List<@Nullable Object>, @Nullable Object[]> changed) {
        versions.merge(table, 1L, Long::sum);
        changed.forEach((key, row) -> put(new Key(table, key), row));
    }

    /** For a change whose rows are not known. */
    synchronized void forget(String table) {
        versions.merge(table, 1L, Long::sum);
        evictWhere(key -> key.table.equals(table), () -> true);
    }

    private void put(Key key, @Nullable Object[] row) {
        @Nullable Object[] before = rows.put(key, row);
        bytes += weight(key, row) - (before == null ? 0 : weight(key, before));
        if (bytes > mostBytes) {
            evictWhere(any -> true, () -> bytes > mostBytes);
        }
    }

    private void evictWhere(Predicate<Key> unwanted, BooleanSupplier goOn) {
        var oldestFirst = rows.entrySet().iterator();
        while (goOn.getAsBoolean() && oldestFirst.hasNext()) {
            var entry = oldestFirst.next();
            if (unwanted.test(entry.getKey())) {
                bytes -= weight(entry.getKey(), entry.getValue());
                oldestFirst.remove();
            }
        }
    }

    private static long weight(Key key, @Nullable Object[] row) {
        return ENTRY_BYTES + weight(key.values) + weight(Arrays.asList(row));
    }

    private static long weight(List<@Nullable Object> values) {
        long weight = 0;
        for (Object value : values) {
            weight += VALUE_BYTES;
            if (value instanceof String text) {
                weight += 2L * text.length();
            } else if (value instanceof byte[] binary) {
                weight += binary.length;
            } else if (value instanceof ByteBuffer binary) {
                weight += binary.capacity();
            }
        }
        return weight;
    }
}
