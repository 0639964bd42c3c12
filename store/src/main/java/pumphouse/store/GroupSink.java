package pumphouse.store;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.sql.plan.Table;

/**
 * Keeps a view with aggregates. The rows of one commit are aggregated in memory, and appended as one partial for each
 * group, so no stored row is ever read or updated on the way in.
 *
 * <p>Partials carry the number of the <em>run</em> that wrote them. Every few commits the newest runs are merged into one,
 * and all runs are once the table has doubled. So there are about twice as many partials as groups at most, and a partial
 * is rewritten a constant number of times on average. Where a scan can skip partials by their place, merged runs are
 * merged once more when they fill a slab, since it can skip nothing in a run that is only one row group long.
 */
final class GroupSink implements TableSink {
    static final int COMMITS_BETWEEN_MERGES = 16;

    private static final String RUN = "run";

    /** A table that has grown by fewer partials than this is not worth merging as a whole. */
    private static final int SLACK = 1_000;

    /** The partials of a slab: about eight of DuckDB's row groups. */
    private static final int SLAB = 1_000_000;

    /** For this many commits after a lookup, changed groups are read back into the cache. */
    private static final int COMMITS_IN_DEMAND = 1_000;

    private final Storage storage;
    private final Layout layout;
    private final GroupSql sql;
    private final Partials partials;
    private final ChangedRows changed;
    private final List<Integer> keys;

    /** The view's columns that show the keys; empty unless all are shown. */
    private final List<Integer> shownKey;

    private final List<Measure> measures;
    private final Map<List<@Nullable Object>, Group> groups = new LinkedHashMap<>();
    private long gatheredRows;
    private long gatheredBytes;
    private long run;
    private long firstUnmergedRun;
    private long unmerged;
    private long firstRunOfSlab;
    private long storedBeforeSlab;
    private long stored;
    private long storedAfterMerge;
    private boolean wrote;
    private int demand;

    private static final class Group {
        final Measure.Partial[] partials;
        long changed = Long.MIN_VALUE;

        Group(List<Measure> measures) {
            partials = new Measure.Partial[measures.size()];
            Arrays.setAll(partials, index -> measures.get(index).start());
        }
    }

    GroupSink(Storage storage, Table.Grouped shape, RowCache cache) {
        this.storage = storage;
        layout = storage.layout();
        sql = new GroupSql(storage.dialect(), layout, shape);
        partials = sql.partials();
        changed = new ChangedRows(cache, layout);
        keys = layout.inStoredOrder(shape.keyCount());
        List<Integer> shown =
                keys.stream().map(partials.keyOfColumn()::indexOf).sorted().toList();
        shownKey = shown.contains(-1) ? List.of() : shown;
        measures = new ArrayList<>(sql.measures());
    }

    @Override
    public void prepare(boolean isNew) throws SQLException {
        Map<String, String> columns = new LinkedHashMap<>(Map.of(RUN, "BIGINT"));
        columns.putAll(storage.definitions(keys));
        measures.forEach(measure -> columns.putAll(measure.columns(storage.dialect())));
        List<String> storedOrder = storage.ensure(isNew, columns);
        measures.sort(Comparator.comparing(measure -> storedOrder.indexOf(measure.name())));
        storage.index("btree", RUN);
        storage.index(keys);
        storage.index(axisKey(Table.Axes::time).stream().toList());
        storage.settleIndexes();
        String table = layout.relation();
        run = Jdbc.number(storage.connection(), "SELECT COALESCE(max(" + RUN + "), 0) + 1 FROM " + table);
        firstUnmergedRun = run;
        stored = Jdbc.number(storage.connection(), "SELECT count(*) FROM " + table);
        startSlab();
        storedAfterMerge = Jdbc.number(
                storage.connection(),
                "SELECT count(*) FROM %1$s WHERE %2$s = (SELECT min(%2$s) FROM %1$s)".formatted(table, RUN));
    }

    @Override
    public StoredTable describe(String application) {
        return storage.describe(application, shownKey, partials);
    }

    @Override
    public String select() {
        return partials.select();
    }

    @Override
    public void add(Batch rows, long[] rowtimes) throws SQLException {
        gatheredBytes += StoredValues.objectBytes(rows);
        for (int row = 0; row < rows.size(); row++) {
            List<@Nullable Object> key = StoredValues.key(layout.feed(), keys, rows, row);
            Group group = groups.get(key);
            if (group == null) {
                group = new Group(measures);
                groups.put(key, group);
            }
            group.changed = Math.max(group.changed, rowtimes[row]);
            for (int index = 0; index < group.partials.length; index++) {
                measures.get(index).add(group.partials[index], rows, row);
            }
            if (++gatheredRows == MOST_GATHERED_ROWS) {
                write();
            }
        }
        if (gatheredBytes >= MOST_GATHERED_BYTES) {
            write();
        }
    }

    @Override
    public void finish() throws SQLException {
        write();
        if (wrote) {
            readBack();
            run++;
            if (stored >= 2 * storedAfterMerge + SLACK) {
                merge(0, stored);
                storedAfterMerge = stored;
                startSlab();
            } else if (skipsByPlace() && stored - storedBeforeSlab >= SLAB) {
                merge(firstRunOfSlab, stored - storedBeforeSlab);
                startSlab();
            } else if (run - firstUnmergedRun >= COMMITS_BETWEEN_MERGES) {
                merge(firstUnmergedRun, unmerged);
            }
            wrote = false;
        }
        OptionalLong before = storage.dueExpiry();
        if (before.isPresent()) {
            expire(before.getAsLong());
        }
    }

    @Override
    public void committed() {
        changed.publish();
    }

    private void write() throws SQLException {
        if (groups.isEmpty()) {
            return;
        }
        demand = changed.wasAskedFor() ? COMMITS_IN_DEMAND : demand;
        try (Loader loader = storage.load()) {
            for (Map.Entry<List<@Nullable Object>, Group> group : groups.entrySet()) {
                load(loader, group.getKey(), group.getValue());
                noteChange(group.getKey());
            }
        }
        stored += groups.size();
        unmerged += groups.size();
        groups.clear();
        gatheredRows = 0;
        gatheredBytes = 0;
        wrote = true;
    }

    @SuppressWarnings("ByteBufferBackingArray") // A binary key wraps one whole array.
    private void load(Loader loader, List<@Nullable Object> key, Group group) throws SQLException {
        storage.saw(group.changed);
        loader.beginRow();
        loader.add(SqlType.BIGINT, group.changed);
        loader.add(SqlType.BIGINT, run);
        for (int index = 0; index < keys.size(); index++) {
            Object value = key.get(index);
            loader.add(
                    layout.feed().type(keys.get(index)), value instanceof ByteBuffer binary ? binary.array() : value);
        }
        for (Measure.Partial partial : group.partials) {
            partial.write(loader);
        }
        loader.endRow();
    }

    /** A group has no row until {@link #readBack} finds one, since HAVING may hide it. */
    private void noteChange(List<@Nullable Object> key) {
        if (demand == 0 || shownKey.isEmpty()) {
            changed.markUnknown();
            return;
        }
        List<@Nullable Object> shown = new ArrayList<>(shownKey.size());
        for (int column : shownKey) {
            shown.add(key.get(keys.indexOf(partials.keyOfColumn().get(column))));
        }
        changed.put(shown, RowCache.NO_ROW);
    }

    private void readBack() throws SQLException {
        demand = Math.max(0, demand - 1);
        if (changed.isEmpty()) {
            return;
        }
        String condition = "(%1$s) IN (SELECT %1$s FROM %2$s WHERE %3$s = %4$s)"
                .formatted(String.join(", ", partials.keys()), layout.relation(), RUN, run);
        Schema schema = layout.table().schema();
        for (@Nullable
        Object[] row : Jdbc.rows(storage.connection(), schema, partials.select(partials.keys(), condition, true))) {
            List<@Nullable Object> key = new ArrayList<>(shownKey.size());
            shownKey.forEach(column -> key.add(StoredValues.comparable(schema.type(column), row[column])));
            changed.put(key, row);
        }
    }

    private void startSlab() {
        firstRunOfSlab = run;
        storedBeforeSlab = stored;
    }

    private boolean skipsByPlace() {
        return axisKey(Table.Axes::geohash).isPresent() && storage.dialect() == Dialect.DUCKDB;
    }

    /** Merges the partials, about {@code count} of them, from {@code firstRun} on. */
    private void merge(long firstRun, long count) throws SQLException {
        List<String> keyColumns = keys.stream().map(layout::column).toList();
        List<String> items = new ArrayList<>(List.of("max(" + Storage.CHANGED + ")", Long.toString(run)));
        items.addAll(keyColumns);
        measures.forEach(measure -> items.addAll(measure.merges(storage.dialect())));
        String partialsToMerge =
                " FROM %s WHERE %s BETWEEN %s AND %s".formatted(layout.relation(), RUN, firstRun, run - 1);
        long merged = Jdbc.run(
                storage.connection(),
                "INSERT INTO " + layout.relation() + " SELECT " + String.join(", ", items) + partialsToMerge
                        + (keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keyColumns))
                        + mergedOrder(count));
        stored += merged - Jdbc.run(storage.connection(), "DELETE" + partialsToMerge);
        unmerged = 0;
        firstUnmergedRun = ++run;
    }

    /**
     * An order that lets a scan skip most partials. DuckDB has no index, so they are cut into slabs by time, for a snapshot,
     * and each slab is ordered by place, for a region's history.
     */
    private String mergedOrder(long count) {
        List<String> order = new ArrayList<>();
        Optional<String> time = axisKey(Table.Axes::time).map(layout::column);
        Optional<String> cell = axisKey(Table.Axes::geohash).map(layout::column);
        if (skipsByPlace()) {
            if (time.isPresent() && count >= 2L * SLAB) {
                order.add("rank() OVER (ORDER BY " + time.get() + ") // " + SLAB);
            }
            order.add(cell.orElseThrow());
        }
        time.ifPresent(order::add);
        return order.isEmpty() ? "" : " ORDER BY " + String.join(", ", order);
    }

    /** A group goes as a whole, or not at all. */
    private void expire(long before) throws SQLException {
        String partition = keys.isEmpty() ? "" : "PARTITION BY " + String.join(", ", partials.keys());
        long removed = Jdbc.run(
                storage.connection(),
                "DELETE FROM %1$s WHERE %2$s IN (SELECT place FROM (SELECT %2$s AS place, max(%3$s) OVER (%4$s) AS latest FROM %1$s) AS ages WHERE latest < %5$s)"
                        .formatted(
                                layout.relation(),
                                storage.dialect().rowIdentity(),
                                Storage.CHANGED,
                                partition,
                                before));
        if (removed > 0) {
            changed.markUnknown();
            stored -= removed;
            storedAfterMerge = Math.min(storedAfterMerge, stored);
            storedBeforeSlab = Math.max(0, storedBeforeSlab - removed);
        }
    }

    private Optional<Integer> axisKey(Function<Table.Axes, Integer> axis) {
        return Optional.ofNullable(layout.table().axes())
                .map(axis)
                .filter(column -> column >= 0)
                .map(partials.keyOfColumn()::get)
                .filter(key -> key >= 0);
    }
}
