package pumphouse.store;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows that were last written or asked for, by key, within a limit of memory. It also remembers that a key has no row.
 * A key is a list of {@link StoredValues#comparable} values. Any thread may call it.
 */
final class RowCache {
    /** Stands for the row of a key that has none. */
    static final @Nullable Object[] NO_ROW = {};

    private static final int ENTRY_BYTES = 160;
    private static final int VALUE_BYTES = 32;

    private final long mostBytes;
    private final Map<Key, @Nullable Object[]> rows = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<String, Shelf> shelves = new HashMap<>();
    private long bytes;

    /** One table's part of the cache. When it is replaced, its rows can no longer be found, and leave in their turn. */
    private static final class Shelf {
        Object version = new Object();
        boolean askedFor;
    }

    private record Key(Shelf shelf, List<@Nullable Object> values) {}

    RowCache(long mostBytes) {
        this.mostBytes = mostBytes;
    }

    /** About how much memory a row takes here. */
    static long weight(List<@Nullable Object> key, @Nullable Object[] row) {
        long weight = ENTRY_BYTES + (long) VALUE_BYTES * (key.size() + row.length);
        for (Object value : key) {
            weight += StoredValues.objectBytes(value);
        }
        for (Object value : row) {
            weight += StoredValues.objectBytes(value);
        }
        return weight;
    }

    long mostBytes() {
        return mostBytes;
    }

    /** The row, or {@link #NO_ROW}. What {@code store} gives is kept, unless a commit was published while it was read. */
    @Nullable
    Object[] get(String table, List<@Nullable Object> key, int width, Supplier<@Nullable Object[]> store) {
        Object version;
        synchronized (this) {
            Shelf shelf = shelf(table);
            shelf.askedFor = true;
            @Nullable Object[] row = rows.get(new Key(shelf, key));
            // A row of another width is from before or after the table gained a column.
            if (row != null && (row.length == 0 || row.length == width)) {
                return row;
            }
            version = shelf.version;
        }
        @Nullable Object[] row = store.get();
        synchronized (this) {
            if (shelf(table).version.equals(version)) {
                put(new Key(shelf(table), key), row);
            }
        }
        return row;
    }

    /** Whether any key of the table has been asked for since the last call. */
    synchronized boolean wasAskedFor(String table) {
        Shelf shelf = shelf(table);
        boolean asked = shelf.askedFor;
        shelf.askedFor = false;
        return asked;
    }

    /** Takes all the rows that a commit has changed. */
    synchronized void publish(String table, Map<List<@Nullable Object>, @Nullable Object[]> changed) {
        Shelf shelf = shelf(table);
        shelf.version = new Object();
        changed.forEach((key, row) -> put(new Key(shelf, key), row));
    }

    /** For a change whose rows are not known. */
    synchronized void forget(String table) {
        Shelf forgotten = shelves.remove(table);
        if (forgotten != null && forgotten.askedFor) {
            shelf(table).askedFor = true;
        }
    }

    private Shelf shelf(String table) {
        return shelves.computeIfAbsent(table, absent -> new Shelf());
    }

    private void put(Key key, @Nullable Object[] row) {
        @Nullable Object[] before = rows.put(key, row);
        bytes += weight(key.values, row) - (before == null ? 0 : weight(key.values, before));
        while (bytes > mostBytes) {
            var oldest = rows.entrySet().iterator().next();
            bytes -= weight(oldest.getKey().values, oldest.getValue());
            rows.remove(oldest.getKey());
        }
    }
}
