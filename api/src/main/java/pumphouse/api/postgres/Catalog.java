package pumphouse.api.postgres;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Field;
import pumphouse.store.StoredTable;
import pumphouse.store.query.Queries;
import pumphouse.store.query.QuerySession;
import pumphouse.store.query.ResultColumn;

/**
 * Answers questions to pg_catalog and information_schema, the same for either store.
 *
 * <p>The stores' own catalogs would show their internals, and views without keys. So this keeps a small DuckDB in memory,
 * opened at the first question: {@code catalog.sql} builds PostgreSQL's catalog there, over a few tables that are filled
 * from the store's list. Queries of it are guarded like any other. One query cannot read both it and a stored table.
 */
final class Catalog implements AutoCloseable {
    private static final int FIRST_OID = 20_000;
    private static final int OIDS_A_RELATION = 3;
    private static final String SCRIPT = script();
    private static final Set<String> RELATIONS = namesIn("CREATE (?:VIEW|TABLE) (pg_\\w+)");
    private static final Set<String> FUNCTIONS = namesIn("CREATE MACRO (\\w+)");

    private final Supplier<List<StoredTable>> tables;
    private final Queries queries;
    private final Map<String, Integer> oids = new HashMap<>();
    private @Nullable DuckDBConnection database;
    private List<StoredTable> shown = List.of();

    Catalog(Queries storeQueries) {
        tables = storeQueries.store()::tables;
        queries = storeQueries.alongside(this::connect);
    }

    /** Whether the statement reads a relation of the catalog, or nothing but its functions. */
    static boolean answers(Statement statement) {
        boolean hasFrom = false;
        boolean asksCatalog = false;
        for (int index = 0; index < statement.tokens().size(); index++) {
            Token token = statement.at(index);
            Token next = statement.at(index + 1);
            if (token.isName()) {
                if (RELATIONS.contains(token.text())
                        || token.is("pg_get_keywords")
                        || (token.text().equals("information_schema") && next.is("."))) {
                    return true;
                }
                hasFrom |= token.is("from");
                asksCatalog |= FUNCTIONS.contains(token.text()) || FUNCTIONS.contains("to_" + token.text());
            }
        }
        return asksCatalog && !hasFrom;
    }

    QuerySession session() {
        return queries.session();
    }

    /** Brings the catalog up to date, and returns the statement as a {@link #session} can run it. */
    String prepare(Statement statement, Map<String, String> settings) {
        show(tables.get());
        return CatalogDialect.translate(statement, settings);
    }

    @Override
    public void close() {
        queries.close();
        synchronized (this) {
            try {
                if (database != null) {
                    database.close();
                }
            } catch (SQLException failure) {
                throw broken(failure);
            }
        }
    }

    private synchronized Connection connect() {
        try {
            if (database == null) {
                database = open();
            }
            return database.duplicate();
        } catch (SQLException failure) {
            throw broken(failure);
        }
    }

    private static DuckDBConnection open() throws SQLException {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "autoinstall_known_extensions", "false",
                "autoload_known_extensions", "false",
                "memory_limit", "256MiB",
                "threads", "1",
                "jdbc_stream_results", "true"));
        Connection connection = new DuckDBDriver().connect("jdbc:duckdb:", settings);
        for (String statement : SCRIPT.split(";\n", 0)) {
            run(connection, statement);
        }
        for (PgType type : PgType.all()) {
            PgType element = type.element();
            run(
                    connection,
                    "INSERT INTO known_types VALUES (?, ?, ?, ?, ?, ?, ?)",
                    type.oid(),
                    type.name(),
                    type.sqlName(),
                    type.length(),
                    String.valueOf(type.category()),
                    element == null ? 0 : element.oid(),
                    type.arrayOid());
        }
        return connection.unwrap(DuckDBConnection.class);
    }

    private synchronized void show(List<StoredTable> current) {
        if (current.equals(shown)) {
            return;
        }
        try (Connection connection = connect()) {
            connection.setAutoCommit(false);
            for (StoredTable table : shown) {
                if (!current.contains(table)) {
                    run(connection, "DELETE FROM known_relations WHERE relation_id = ?", oidOf(table));
                    run(connection, "DELETE FROM known_columns WHERE column_relation = ?", oidOf(table));
                }
            }
            for (StoredTable table : current) {
                if (!shown.contains(table)) {
                    add(connection, table);
                }
            }
            connection.commit();
            shown = current;
        } catch (SQLException failure) {
            throw broken(failure);
        }
    }

    private void add(Connection connection, StoredTable table) throws SQLException {
        run(connection, "INSERT INTO known_relations VALUES (?, ?, ?)", oidOf(table), table.name(), table.isView());
        for (int index = 0; index < table.schema().size(); index++) {
            Field field = table.schema().field(index);
            Attribute column = Attribute.of(field.name(), ResultColumn.stored(field));
            int keyPosition = table.key().indexOf(index) + 1;
            run(
                    connection,
                    "INSERT INTO known_columns VALUES (?, ?, ?, ?, ?, ?, ?)",
                    oidOf(table),
                    index + 1,
                    column.name(),
                    column.type().oid(),
                    column.modifier(),
                    field.nullable() && (table.isView() || keyPosition == 0),
                    keyPosition);
        }
    }

    private int oidOf(StoredTable table) {
        int next = FIRST_OID + OIDS_A_RELATION * oids.size();
        return oids.computeIfAbsent(table.name(), name -> next);
    }

    private static void run(Connection connection, String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int index = 0; index < values.length; index++) {
                statement.setObject(index + 1, values[index]);
            }
            statement.execute();
        }
    }

    private static String script() {
        try (InputStream script = requireNonNull(Catalog.class.getResourceAsStream("catalog.sql"))) {
            return new String(script.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private static Set<String> namesIn(String pattern) {
        return Pattern.compile(pattern)
                .matcher(SCRIPT)
                .results()
                .map(match -> match.group(1))
                .collect(Collectors.toSet());
    }

    private static IllegalStateException broken(SQLException failure) {
        return new IllegalStateException("the catalog failed", failure);
    }
}
