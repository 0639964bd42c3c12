package pumphouse.store;

import java.io.Closeable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import pumphouse.rows.Batch;
import pumphouse.sql.plan.Table;

/**
 * Writes the tables of one application. Whatever it is given between two commits becomes visible at once, in all of them.
 *
 * <p>Confined to one thread. After a {@link StoreException} it can only be closed; a new one tells how far this one came.
 */
public final class StoreWriter implements Closeable {
    private final Store store;
    private final Database database;
    private final Connection connection;
    private final String application;
    private final List<TableSink> sinks = new ArrayList<>();
    private long generation;
    private boolean inTransaction;
    private boolean published;

    private interface Work<T> {
        T run() throws SQLException;
    }

    private interface Change {
        void make() throws SQLException;
    }

    public StoreWriter(Store store, String application) {
        this.store = store;
        this.application = application;
        database = store.database();
        try {
            connection = database.connectWriter();
        } catch (SQLException failure) {
            throw new StoreException(failure);
        }
    }

    /** How far the application's tables have come. If the store has not heard of it, it now belongs to {@code origin}. */
    public Progress claim(String origin) {
        return transact(() -> {
            Progress progress = Catalog.claim(connection, application, origin);
            end();
            return progress;
        });
    }

    public boolean holds(String storage) {
        return transact(
                () -> Catalog.storages(connection, application, Long.MAX_VALUE).contains(storage));
    }

    public boolean hasRows(String storage) {
        return holds(storage)
                && transact(
                        () -> !Jdbc.texts(connection, "SELECT 1 FROM " + Database.INTERNAL + "." + storage + " LIMIT 1")
                                .isEmpty());
    }

    /**
     * Makes the storages and the columns that are missing. Readers see no change yet.
     *
     * @param version rises with each new version of the application
     */
    public void prepare(long version, List<Layout> layouts) {
        generation = version;
        change(() -> {
            for (Layout layout : layouts) {
                Storage storage = new Storage(database, connection, store.dialect(), layout);
                TableSink sink = layout.table().shape() instanceof Table.Grouped grouped
                        ? new GroupSink(storage, grouped, store.cache())
                        : new RowSink(storage, store.cache());
                boolean isNew = !holds(layout.storage());
                if (isNew) {
                    Catalog.addStorage(connection, application, layout.storage(), generation);
                }
                sink.prepare(isNew);
                sinks.add(sink);
            }
            end();
        });
    }

    /** Takes the next rows of the feed of the layout at index {@code table}. */
    public void add(int table, Batch rows, long[] rowtimes) {
        change(() -> {
            sinks.get(table).add(rows, rowtimes);
        });
    }

    /** Commits rows that fill new storages, which stay out of sight until another writer's {@link #commit}. */
    public void commitUnseen() {
        change(() -> {
            for (TableSink sink : sinks) {
                sink.finish();
            }
            end();
        });
    }

    /**
     * Commits the rows and the progress. The first commit also makes the prepared tables the application's only ones.
     *
     * @param from what the store must still say, or else another writer has been at work and nothing is committed
     */
    public void commit(Progress from, Progress to) {
        change(() -> {
            Catalog.advance(connection, application, from, to);
            for (TableSink sink : sinks) {
                sink.finish();
            }
            if (published) {
                end();
            } else {
                publish(generation);
            }
            sinks.forEach(TableSink::committed);
        });
    }

    /** Removes all that the store has of the application, unless it is another origin's. */
    public void remove(String origin) {
        if (claim(origin).origin().equals(origin)) {
            change(() -> {
                Catalog.forget(connection, application);
                publish(Long.MAX_VALUE);
            });
        }
    }

    /** Gives up what has not been committed. */
    @Override
    public void close() {
        Jdbc.discard(connection);
    }

    /** A storage of a later generation than {@code upTo} is being filled for it, and stays. */
    private void publish(long upTo) throws SQLException {
        List<StoredTable> wanted =
                sinks.stream().map(sink -> sink.describe(application)).toList();
        List<StoredTable> present = Catalog.tables(connection);
        for (StoredTable table : present) {
            if (table.application().equals(application) && !wanted.contains(table)) {
                Jdbc.run(connection, "DROP VIEW " + table.relation());
                Catalog.remove(connection, table);
            }
        }
        for (int index = 0; index < wanted.size(); index++) {
            StoredTable table = wanted.get(index);
            if (!present.contains(table)) {
                Jdbc.run(
                        connection,
                        "CREATE VIEW " + table.relation() + " AS "
                                + sinks.get(index).select());
                database.share(connection, table.relation() + ", " + table.storage());
                Catalog.add(connection, table);
            }
        }
        for (String storage : Catalog.storages(connection, application, upTo)) {
            String relation = Database.INTERNAL + "." + storage;
            if (wanted.stream().noneMatch(table -> table.storage().equals(relation))) {
                Jdbc.run(connection, "DROP TABLE " + relation);
                Catalog.removeStorage(connection, storage);
            }
        }
        end();
        published = true;
        store.publish(application, wanted);
    }

    private void change(Change change) {
        transact(() -> {
            change.make();
            return change;
        });
    }

    /** The transaction is begun by hand, since DuckDB's driver would not begin one for an appender. */
    private <T> T transact(Work<T> work) {
        try {
            if (!inTransaction) {
                Jdbc.run(connection, "BEGIN");
                inTransaction = true;
            }
            return work.run();
        } catch (SQLException failure) {
            throw new StoreException(failure);
        }
    }

    private void end() throws SQLException {
        Jdbc.run(connection, "COMMIT");
        inTransaction = false;
    }
}
