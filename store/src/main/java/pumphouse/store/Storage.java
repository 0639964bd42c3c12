package pumphouse.store;

import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.SqlType;
import pumphouse.sql.plan.Table;

/** The table that holds one layout's rows, on a writer's connection. Each has the column {@link #CHANGED}. */
final class Storage {
    /** The ROWTIME of a row's last change, in milliseconds. */
    static final String CHANGED = "changed";

    /** Retention is applied each time that the feed's time has moved on by one such part of it. */
    private static final int RETENTION_STEPS = 20;

    /** An entry of a B-tree takes 2,700 bytes at most, and a character up to four. */
    private static final int MOST_ORDERED_CHARACTERS = 500;

    /** What a column counts for in that, besides its characters. */
    private static final int COLUMN_OVERHEAD = 16;

    private final Database database;
    private final Connection connection;
    private final Dialect dialect;
    private final Layout layout;
    private final Map<String, String> indexes = new HashMap<>();
    private long newest = Long.MIN_VALUE;
    private long nextExpiry = Long.MIN_VALUE + 1;

    Storage(Database database, Connection connection, Dialect dialect, Layout layout) {
        this.database = database;
        this.connection = connection;
        this.dialect = dialect;
        this.layout = layout;
    }

    Layout layout() {
        return layout;
    }

    Dialect dialect() {
        return dialect;
    }

    Connection connection() {
        return connection;
    }

    Loader load() throws SQLException {
        return database.load(connection, layout.storage());
    }

    /** Makes a temporary table of the same columns, which the caller drops. */
    Loader loadTemporary(String name) throws SQLException {
        Jdbc.run(connection, "CREATE TEMPORARY TABLE " + name + " AS SELECT * FROM " + layout.relation() + " LIMIT 0");
        return database.loadTemporary(connection, name);
    }

    /**
     * Makes the table, or adds the columns that it lacks.
     *
     * @param columns their types by name, but for {@link #CHANGED}, which comes first
     * @return the names of all its columns, in their stored order
     */
    List<String> ensure(boolean isNew, Map<String, String> columns) throws SQLException {
        if (isNew) {
            Jdbc.run(connection, "CREATE TABLE " + layout.relation() + " (" + CHANGED + " BIGINT)");
        }
        List<String> present = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM " + layout.relation() + " LIMIT 0")) {
            for (int column = 1; column <= none.getMetaData().getColumnCount(); column++) {
                present.add(none.getMetaData().getColumnName(column));
            }
        }
        for (Map.Entry<String, String> column : columns.entrySet()) {
            if (!present.contains(column.getKey())) {
                Jdbc.run(
                        connection,
                        "ALTER TABLE " + layout.relation() + " ADD COLUMN " + column.getKey() + " "
                                + column.getValue());
                present.add(column.getKey());
            }
        }
        if (layout.table().retention() > 0) {
            long believed = System.currentTimeMillis() + Table.FURTHEST_AHEAD;
            Jdbc.texts(
                            connection,
                            "SELECT %1$s FROM %2$s WHERE %1$s <= %3$s ORDER BY 1 DESC LIMIT 1"
                                    .formatted(CHANGED, layout.relation(), believed))
                    .forEach(time -> saw(Long.parseLong(time)));
        }
        return present;
    }

    /** The definitions of columns of the feed. */
    Map<String, String> definitions(List<Integer> columns) {
        Map<String, String> definitions = new LinkedHashMap<>();
        columns.forEach(column -> definitions.put(
                layout.column(column), dialect.columnType(layout.feed().type(column))));
        return definitions;
    }

    /** Makes rows quick to find by these columns of the feed. One that may be too long for a B-tree is hashed instead. */
    void index(List<Integer> columns) {
        List<String> ordered = new ArrayList<>();
        long room = MOST_ORDERED_CHARACTERS;
        for (int column : columns) {
            SqlType type = layout.feed().type(column);
            long length = COLUMN_OVERHEAD + (type.kind().isObject() ? (long) type.precision() : 0);
            if (length <= room) {
                room -= length;
                ordered.add(layout.column(column));
            } else {
                index("hash", layout.column(column));
            }
        }
        if (!ordered.isEmpty()) {
            index("btree", String.join(", ", ordered));
        }
    }

    /** Asks for an index, which {@link #settleIndexes} makes. */
    void index(String method, String columns) {
        String definition = layout.relation() + " USING " + method + " (" + columns + ")";
        UUID digest = UUID.nameUUIDFromBytes(definition.getBytes(StandardCharsets.UTF_8));
        indexes.put("by_" + digest.toString().replace('-', '_'), definition);
    }

    /**
     * Makes the indexes that were asked for, and drops any other: a key that has been widened may have outgrown its B-tree.
     * DuckDB gets none, since it scans faster than it keeps one up.
     */
    void settleIndexes() throws SQLException {
        if (dialect != Dialect.POSTGRESQL) {
            return;
        }
        Map<String, String> missing = new HashMap<>(indexes);
        for (String name : Jdbc.texts(
                connection,
                "SELECT relname FROM pg_index JOIN pg_class ON oid = indexrelid WHERE indrelid = %s::regclass"
                        .formatted(Dialect.literal(layout.relation())))) {
            if (missing.remove(name) == null) {
                Jdbc.run(connection, "DROP INDEX " + Database.INTERNAL + "." + Dialect.quote(name));
            }
        }
        for (Map.Entry<String, String> index : missing.entrySet()) {
            Jdbc.run(connection, "CREATE INDEX " + index.getKey() + " ON " + index.getValue());
        }
    }

    void saw(long rowtime) {
        newest = Table.newestForRetention(newest, rowtime, System::currentTimeMillis);
    }

    /** If it is time to apply retention, the ROWTIME before which a change is too old. */
    OptionalLong dueExpiry() {
        long retention = layout.table().retention();
        if (retention == 0 || newest < nextExpiry) {
            return OptionalLong.empty();
        }
        nextExpiry = newest + Math.max(1, retention / RETENTION_STEPS);
        return OptionalLong.of(newest - retention);
    }

    StoredTable describe(String application, List<Integer> key, @Nullable Partials partials) {
        Table table = layout.table();
        return new StoredTable(
                table.name(),
                application,
                table.isView(),
                table.schema(),
                key,
                table.axes(),
                layout.relation(),
                partials);
    }
}
