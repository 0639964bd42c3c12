package pumphouse.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Schema;
import pumphouse.sql.Names;

/**
 * The tables and views of all applications.
 *
 * <p>Making one opens nothing. The first call that needs the database opens it, so every method but {@link #dialect} may
 * block, and may throw a {@link StoreException}; a later call tries again. Any thread may call any method.
 */
public final class Store implements Closeable {
    /** The schema of all that readers are not meant to see. */
    public static final String INTERNAL_SCHEMA = Database.INTERNAL;

    private static final String FOLDER = "store";
    private static final int IDLE_READERS = 4;
    private static final int VALID_SECONDS = 10;

    private final Path folder;
    private final @Nullable StoreSettings postgres;
    private final boolean shared;
    private final RowCache cache;
    private final BlockingQueue<Connection> idleReaders = new ArrayBlockingQueue<>(IDLE_READERS);
    private volatile @Nullable Database database;
    private volatile List<StoredTable> tables = List.of();
    private @Nullable Connection catalogReader;
    private boolean closed;

    /** @param postgres null for DuckDB, in the data folder */
    public Store(Path dataFolder, @Nullable StoreSettings postgres) {
        this(dataFolder, postgres, false);
    }

    private Store(Path dataFolder, @Nullable StoreSettings postgres, boolean shared) {
        this.shared = shared;
        cache = new RowCache(
                shared ? 0 : Math.min(256L << 20, Runtime.getRuntime().maxMemory() / 16));
        folder = dataFolder.toAbsolutePath().normalize().resolve(FOLDER);
        this.postgres = postgres;
    }

    /** One that other servers write too, so it remembers neither rows nor which tables there are. */
    public static Store shared(Path dataFolder, StoreSettings postgres) {
        return new Store(dataFolder, postgres, true);
    }

    public Dialect dialect() {
        return postgres == null ? Dialect.DUCKDB : Dialect.POSTGRESQL;
    }

    /** The one folder in which DuckDB may read and write files. It is emptied when a store that is not shared opens. */
    public Path scratch() {
        var unused = database();
        try {
            return Files.createDirectories(scratchPath());
        } catch (IOException failure) {
            throw new StoreException(failure);
        }
    }

    /**
     * A new connection, which the caller closes. It is in UTC and in auto-commit mode, and finds names in the schema
     * {@code public}. On PostgreSQL its transactions are read-only; DuckDB has no rights, so the caller must see to that.
     */
    public Connection connect() {
        try {
            return database().connectReader();
        } catch (SQLException failure) {
            throw new StoreException(failure);
        }
    }

    /** By name. */
    public List<StoredTable> tables() {
        Database open = database();
        return shared ? readTables(open) : tables;
    }

    /** The table of exactly this name, or else the only one that differs from it in case alone. */
    public Optional<StoredTable> table(String name) {
        List<StoredTable> all = tables();
        return Names.match(name, all.stream().map(StoredTable::name).toList())
                .flatMap(found ->
                        all.stream().filter(table -> table.name().equals(found)).findFirst());
    }

    /**
     * The row with this key as of the last commit, as a batch of one in the table's schema. Mostly it comes from memory.
     *
     * @param key a value for each of {@link StoredTable#key}, written as results show it
     * @throws IllegalArgumentException with a message ready to print, if the key does not fit the table
     */
    public Optional<Batch> lookup(StoredTable table, List<String> key) {
        Schema keyColumns = table.schema().select(table.key());
        if (key.size() != keyColumns.size() || key.isEmpty()) {
            throw new IllegalArgumentException(
                    table.key().isEmpty()
                            ? table.name() + " has no key"
                            : "The key of " + table.name() + " is " + String.join(", ", keyColumns.names()));
        }
        List<Object> values = new ArrayList<>();
        List<@Nullable Object> comparable = new ArrayList<>();
        for (int index = 0; index < key.size(); index++) {
            values.add(StoredValues.parse(keyColumns.field(index), key.get(index)));
            comparable.add(StoredValues.comparable(keyColumns.type(index), values.get(index)));
        }
        @Nullable
        Object[] row =
                cache.get(table.storage(), comparable, table.schema().size(), () -> read(table, keyColumns, values));
        return row.length == 0
                ? Optional.empty()
                : Optional.of(new BatchBuilder(table.schema(), 1).add(row).build());
    }

    /**
     * Copies the store as of now, has {@code copyRest} make the folder {@code target}, and adds the copy to it. With PostgreSQL
     * there is nothing to add.
     */
    public void backup(Path target, Runnable copyRest) {
        try {
            if (!Files.exists(folder.resolve(DuckDatabase.FILE)) || !(database() instanceof DuckDatabase embedded)) {
                copyRest.run();
                return;
            }
            Path copy = scratchPath().resolve("backup.duckdb");
            try {
                embedded.copyTo(copy);
                copyRest.run();
                Files.move(copy, Files.createDirectories(target.resolve(FOLDER)).resolve(DuckDatabase.FILE));
            } finally {
                Files.deleteIfExists(copy);
            }
        } catch (SQLException | IOException failure) {
            throw new StoreException(failure);
        }
    }

    /** Its writers and connections must have been closed. */
    @Override
    public synchronized void close() {
        closed = true;
        Database open = database;
        database = null;
        Optional.ofNullable(catalogReader).ifPresent(Jdbc::discard);
        idleReaders.forEach(Jdbc::discard);
        idleReaders.clear();
        try {
            if (open != null) {
                open.close();
            }
        } catch (SQLException failure) {
            throw new StoreException(failure);
        }
    }

    RowCache cache() {
        return cache;
    }

    /** Takes the tables that an application has just committed. */
    synchronized void publish(String application, List<StoredTable> its) {
        tables.stream()
                .filter(table -> table.application().equals(application))
                .forEach(table -> cache.forget(table.storage()));
        tables = Stream.concat(
                        tables.stream().filter(table -> !table.application().equals(application)), its.stream())
                .sorted(Comparator.comparing(StoredTable::name))
                .toList();
    }

    Database database() {
        Database open = database;
        return open != null ? open : open();
    }

    private synchronized Database open() {
        if (closed) {
            throw new StoreException("The store is closed");
        }
        Database open = database;
        if (open != null) {
            return open;
        }
        try {
            if (!shared) {
                emptyScratch();
            }
            open = postgres == null ? new DuckDatabase(folder, scratchPath()) : new PostgresDatabase(postgres);
            try (Connection writer = open.connectWriter()) {
                writer.setAutoCommit(false);
                if (shared) {
                    // Servers that start together would each make the catalog.
                    Jdbc.run(writer, "SELECT pg_advisory_xact_lock(hashtextextended('catalog', 0))");
                }
                Catalog.prepare(writer);
                tables = Catalog.tables(writer);
                if (open instanceof PostgresDatabase server) {
                    server.admitReaders(writer, tables);
                }
                writer.commit();
            } catch (SQLException | RuntimeException failure) {
                open.close();
                throw failure;
            }
        } catch (SQLException | IOException failure) {
            throw new StoreException(failure);
        }
        database = open;
        return open;
    }

    private synchronized List<StoredTable> readTables(Database open) {
        try {
            if (catalogReader == null || !catalogReader.isValid(VALID_SECONDS)) {
                Optional.ofNullable(catalogReader).ifPresent(Jdbc::discard);
                catalogReader = open.connectWriter();
            }
            return Catalog.tables(catalogReader);
        } catch (SQLException failure) {
            throw new StoreException(failure);
        }
    }

    private Path scratchPath() {
        return folder.resolve("scratch");
    }

    private void emptyScratch() throws IOException {
        try (Stream<Path> files = Files.list(Files.createDirectories(scratchPath()))) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
    }

    private @Nullable Object[] read(StoredTable table, Schema keyColumns, List<Object> values) {
        String condition = IntStream.range(0, values.size())
                .mapToObj(index -> Dialect.quote(keyColumns.field(index).name()) + " = "
                        + StoredValues.literal(dialect(), keyColumns.type(index), values.get(index)))
                .collect(Collectors.joining(" AND "));
        String columns = table.schema().names().stream().map(Dialect::quote).collect(Collectors.joining(", "));
        Connection reader = Objects.requireNonNullElseGet(idleReaders.poll(), this::connect);
        try {
            var rows = Jdbc.rows(
                    reader, table.schema(), "SELECT " + columns + " FROM " + table.relation() + " WHERE " + condition);
            if (!idleReaders.offer(reader)) {
                reader.close();
            }
            return rows.isEmpty() ? RowCache.NO_ROW : rows.get(0);
        } catch (SQLException failure) {
            Jdbc.discard(reader);
            throw new StoreException(failure);
        }
    }
}
