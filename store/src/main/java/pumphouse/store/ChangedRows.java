package pumphouse.store;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of one table that the open transaction has changed, by key, for the cache. Too many are not kept track of. */
final class ChangedRows {
    private final RowCache cache;
    private final String table;
    private final Map<List<@Nullable Object>, @Nullable Object[]> rows = new HashMap<>();
    private long bytes;
    private boolean unknown;

    ChangedRows(RowCache cache, Layout layout) {
        this.cache = cache;
        table = layout.relation();
    }

    void put(List<@Nullable Object> key, @Nullable Object[] row) {
        if (!unknown && rows.put(key, row) == null) {
            bytes += RowCache.weight(key, row);
            if (bytes > cache.mostBytes()) {
                markUnknown();
            }
        }
    }

    /** Tells that rows have changed whose keys are not given. */
    void markUnknown() {
        unknown = true;
        rows.clear();
    }

    boolean isEmpty() {
        return rows.isEmpty();
    }

    /** Whether a key of the table has been looked up since the last call. */
    boolean wasAskedFor() {
        return cache.wasAskedFor(table);
    }

    void publish() {
        if (unknown) {
            cache.forget(table);
        } else if (!rows.isEmpty()) {
            cache.publish(table, rows);
        }
        rows.clear();
        bytes = 0;
        unknown = false;
    }
}
