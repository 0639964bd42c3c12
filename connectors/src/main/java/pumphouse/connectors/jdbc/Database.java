package pumphouse.connectors.jdbc;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import pumphouse.connectors.Settings;
import pumphouse.rows.SqlType;

/** A connection that commits nothing by itself, and all in which one kind of database differs from another. */
abstract class Database implements AutoCloseable {
    final Connection connection;

    Database(Connection connection) {
        this.connection = connection;
    }

    static Database connect(Settings settings) throws SQLException {
        JdbcUrl url = settings.get(JdbcSink.URL);
        Properties properties = new Properties();
        settings.find(JdbcSink.USER).ifPresent(user -> properties.setProperty("user", user));
        // With none at all, PostgreSQL's driver would send one from this machine's .pgpass.
        properties.setProperty("password", settings.find(JdbcSink.PASSWORD).orElse(""));
        Optional<Path> trusted = settings.find(JdbcSink.CA_FILE).map(file -> settings.path(JdbcSink.CA_FILE));
        Duration timeout = settings.get(JdbcSink.TIMEOUT);
        return url.isPostgres()
                ? Postgres.connect(url, properties, trusted, timeout)
                : MySql.connect(url, properties, trusted, timeout);
    }

    /** Starts a transaction that is strict, in UTC, and waits for no lock for long. */
    abstract void begin() throws SQLException;

    abstract String quote(String name);

    /** @param keyColumns how many columns the primary key has, if this is one of them; otherwise 0 */
    abstract String typeOf(SqlType type, int keyColumns);

    /** What follows the columns in CREATE TABLE. */
    abstract String tableSettings() throws SQLException;

    /** What follows an INSERT to make it replace the {@code others} of the row with that key. The names are quoted. */
    abstract String onConflict(List<String> key, List<String> others);

    /** The columns of each unique index that an upsert can use. */
    abstract Collection<Set<String>> uniqueKeys(List<String> table) throws SQLException;

    /** Fails for a table that would keep what a transaction takes back. */
    void checkTransactional(List<String> table) throws SQLException {}

    /** The most bytes that the rows of one batch may have. */
    abstract long largestBatch() throws SQLException;

    /** Whether a write of those columns failed for one row's values, rather than for what would fail every row. */
    abstract boolean blamesRow(SQLException failure, List<String> columns);

    final String quote(List<String> table) {
        return table.stream().map(this::quote).collect(Collectors.joining("."));
    }

    final void run(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    /** Runs a statement, and gives its rows, if it has any, as text. NULL is empty. */
    final List<List<String>> ask(String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int index = 0; index < parameters.length; index++) {
                statement.setObject(index + 1, parameters[index]);
            }
            List<List<String>> rows = new ArrayList<>();
            if (statement.execute()) {
                ResultSet result = statement.getResultSet();
                while (result.next()) {
                    List<String> row = new ArrayList<>();
                    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                        row.add(requireNonNullElse(result.getString(column), ""));
                    }
                    rows.add(row);
                }
            }
            return rows;
        }
    }

    /** Groups rows of an index's name and one of its columns. */
    static Collection<Set<String>> byIndex(List<List<String>> rows) {
        return rows.stream()
                .collect(Collectors.groupingBy(
                        row -> row.get(0), Collectors.mapping(row -> row.get(1), Collectors.toSet())))
                .values();
    }

    /**
     * The names of a table's columns. It is created if it is absent, so a user who may not create tables can still write
     * one that is there. Commits.
     */
    final List<String> columnsOf(List<String> table, String definitionIfAbsent) throws SQLException {
        List<String> names;
        begin();
        try {
            names = columnsOf(table);
        } catch (SQLException failure) {
            if (!"42P01".equals(failure.getSQLState()) && !"42S02".equals(failure.getSQLState())) {
                throw failure;
            }
            connection.rollback();
            create(quote(table) + " (" + definitionIfAbsent + ")" + tableSettings());
            names = columnsOf(table);
        }
        checkTransactional(table);
        connection.commit();
        return names;
    }

    void create(String table) throws SQLException {
        run("CREATE TABLE IF NOT EXISTS " + table);
    }

    private List<String> columnsOf(List<String> table) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM " + quote(table) + " WHERE 1 = 0")) {
            List<String> names = new ArrayList<>();
            for (int column = 1; column <= none.getMetaData().getColumnCount(); column++) {
                names.add(none.getMetaData().getColumnName(column));
            }
            return names;
        }
    }

    /** Takes back whatever was not committed. */
    @Override
    public final void close() throws SQLException {
        connection.close();
    }
}
