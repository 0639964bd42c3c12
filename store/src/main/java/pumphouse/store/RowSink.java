package pumphouse.store;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.rows.SqlType;
import pumphouse.sql.plan.Table;

/** Keeps a feed's rows as they are: all of them, or with a key, the last of each key. */
final class RowSink implements TableSink {
    private static final String STAGED = "staged";

    private final Storage storage;
    private final Layout layout;
    private final List<Integer> key;
    private final List<Integer> storedOrder;
    private final ChangedRows changed;
    private final List<Gathered> gathered = new ArrayList<>();
    private long gatheredRows;
    private long gatheredBytes;

    private record Gathered(Batch rows, long[] rowtimes) {}

    RowSink(Storage storage, RowCache cache) {
        this.storage = storage;
        layout = storage.layout();
        key = layout.table().shape() instanceof Table.Upsert upsert ? upsert.key() : List.of();
        storedOrder = layout.inStoredOrder(layout.feed().size());
        changed = new ChangedRows(cache, layout);
    }

    @Override
    public void prepare(boolean isNew) throws SQLException {
        var unused = storage.ensure(isNew, storage.definitions(storedOrder));
        Table.Axes axes = layout.table().axes();
        storage.index(key);
        storage.index(axes == null || axes.time() < 0 ? List.of() : List.of(axes.time()));
        storage.settleIndexes();
    }

    @Override
    public StoredTable describe(String application) {
        return storage.describe(application, key, null);
    }

    @Override
    public String select() {
        List<String> names = layout.table().schema().names();
        return IntStream.range(0, names.size())
                .mapToObj(column -> layout.column(column) + " AS " + Dialect.quote(names.get(column)))
                .collect(Collectors.joining(", ", "SELECT ", " FROM " + layout.relation()));
    }

    @Override
    public void add(Batch rows, long[] rowtimes) throws SQLException {
        gathered.add(new Gathered(rows, rowtimes));
        gatheredRows += rows.size();
        gatheredBytes += StoredValues.objectBytes(rows);
        if (gatheredRows >= MOST_GATHERED_ROWS || gatheredBytes >= MOST_GATHERED_BYTES) {
            write();
        }
    }

    @Override
    public void finish() throws SQLException {
        write();
        OptionalLong before = storage.dueExpiry();
        if (before.isPresent()
                && Jdbc.run(
                                storage.connection(),
                                "DELETE FROM " + layout.relation() + " WHERE " + Storage.CHANGED + " < "
                                        + before.getAsLong())
                        > 0) {
            changed.markUnknown();
        }
    }

    @Override
    public void committed() {
        changed.publish();
    }

    private void write() throws SQLException {
        if (gathered.isEmpty()) {
            return;
        }
        if (key.isEmpty()) {
            append();
        } else {
            upsert();
        }
        gathered.clear();
        gatheredRows = 0;
        gatheredBytes = 0;
    }

    private void append() throws SQLException {
        try (Loader loader = storage.load()) {
            for (Gathered part : gathered) {
                for (int row = 0; row < part.rows.size(); row++) {
                    load(loader, part, row);
                }
            }
        }
    }

    /** Goes from the last row to the first, and stages the first that it meets of each key. */
    private void upsert() throws SQLException {
        Set<List<@Nullable Object>> seen = new HashSet<>();
        try (Loader loader = storage.loadTemporary(STAGED)) {
            for (int index = gathered.size() - 1; index >= 0; index--) {
                Gathered part = gathered.get(index);
                for (int row = part.rows.size() - 1; row >= 0; row--) {
                    List<@Nullable Object> values = StoredValues.key(layout.feed(), key, part.rows, row);
                    if (seen.add(values)) {
                        load(loader, part, row);
                        changed.put(values, StoredValues.row(part.rows, row));
                    }
                }
            }
        }
        List<String> columns = Stream.concat(
                        Stream.of(Storage.CHANGED), storedOrder.stream().map(layout::column))
                .toList();
        List<String> keyColumns = key.stream().map(layout::column).toList();
        Jdbc.run(
                storage.connection(),
                "MERGE INTO %s AS kept USING %s ON %s WHEN MATCHED THEN UPDATE SET %s WHEN NOT MATCHED THEN INSERT VALUES (%s)"
                        .formatted(
                                layout.relation(),
                                STAGED,
                                keyColumns.stream()
                                        .map(column -> "kept." + column + " = " + staged(column))
                                        .collect(Collectors.joining(" AND ")),
                                columns.stream()
                                        .filter(column -> !keyColumns.contains(column))
                                        .map(column -> column + " = " + staged(column))
                                        .collect(Collectors.joining(", ")),
                                columns.stream().map(RowSink::staged).collect(Collectors.joining(", "))));
        Jdbc.run(storage.connection(), "DROP TABLE " + STAGED);
    }

    private static String staged(String column) {
        return STAGED + "." + column;
    }

    private void load(Loader loader, Gathered part, int row) throws SQLException {
        storage.saw(part.rowtimes[row]);
        loader.beginRow();
        loader.add(SqlType.BIGINT, part.rowtimes[row]);
        for (int column : storedOrder) {
            loader.add(layout.feed().type(column), part.rows.column(column).get(row));
        }
        loader.endRow();
    }
}
