package pumphouse.connectors.jdbc;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.mariadb.jdbc.Driver;
import pumphouse.rows.SqlType;

/** MySQL and MariaDB. */
final class MySql extends Database {
    /** InnoDB's limit on an index entry. */
    private static final int KEY_BYTES = 3072;

    /** A cut value, a wrong value and a failed CHECK, which MySQL gives no SQLSTATE of their own. */
    private static final Set<Integer> BAD_VALUES = Set.of(1265, 1366, 3819);

    private static final String OF_TABLE = "table_schema = COALESCE(NULLIF(?, ''), DATABASE()) AND table_name = ?";

    private final Duration timeout;

    private MySql(Connection connection, Duration timeout) {
        super(connection);
        this.timeout = timeout;
    }

    static Database connect(JdbcUrl url, Properties properties, Optional<Path> trusted, Duration timeout)
            throws SQLException {
        trusted.ifPresent(file ->
                properties.setProperty("serverSslCert", file.toAbsolutePath().toString()));
        if (!url.properties().containsKey("sslMode")) {
            properties.setProperty("sslMode", url.isLoopback() && trusted.isEmpty() ? "disable" : "verify-full");
        }
        // These keep this machine's files, client certificate and Kerberos ticket from a server that asks for them.
        properties.putAll(Map.of(
                "allowLocalInfile", "false",
                "fallbackToSystemKeyStore", "false",
                "permitRedirect", "false",
                "restrictedAuth", "mysql_native_password,caching_sha2_password,client_ed25519,parsec"));
        properties.putAll(Map.of(
                "allowPublicKeyRetrieval",
                String.valueOf(url.isLoopback()),
                "autocommit",
                "false",
                "transactionIsolation",
                "REPEATABLE-READ",
                "useServerPrepStmts",
                "true",
                "connectTimeout",
                String.valueOf(timeout.toMillis()),
                "socketTimeout",
                String.valueOf(timeout.toMillis())));
        return new MySql(requireNonNull(new Driver().connect(url.forDriver(), properties)), timeout);
    }

    /** Outside strict mode, a value that does not fit is cut or replaced in silence. */
    @Override
    void begin() throws SQLException {
        run("""
            SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_ZERO_DATE,NO_ZERO_IN_DATE,NO_ENGINE_SUBSTITUTION,NO_AUTO_VALUE_ON_ZERO',
              time_zone = '+00:00', innodb_lock_wait_timeout = %1$d, lock_wait_timeout = %1$d\
            """.formatted(timeout.toSeconds() / 2));
    }

    @Override
    String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    @Override
    String typeOf(SqlType type, int keyColumns) {
        int keyBytes = KEY_BYTES / Math.max(1, keyColumns);
        return switch (type.kind()) {
            case NULL, BOOLEAN -> "BOOLEAN";
            case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL, DOUBLE, DATE -> type.toString();
            case DAY_TIME_INTERVAL, YEAR_MONTH_INTERVAL -> "BIGINT";
            case REAL -> "FLOAT";
            case TIME -> "TIME(3)";
            case TIMESTAMP -> "DATETIME(3)";
            case CHAR, VARCHAR -> keyColumns == 0 ? "LONGTEXT" : "VARCHAR(" + keyBytes / 4 + ")";
            case BINARY, VARBINARY -> keyColumns == 0 ? "LONGBLOB" : "VARBINARY(" + keyBytes + ")";
            case GEO_POINT -> keyColumns == 0 ? "JSON" : "VARCHAR(80)";
        };
    }

    /** The usual collations would take 'a', 'A' and 'a ' for one key. */
    @Override
    String tableSettings() throws SQLException {
        boolean isMariaDb = connection.getMetaData().getDatabaseProductVersion().contains("MariaDB");
        return " ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE " + (isMariaDb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin");
    }

    @Override
    String onConflict(List<String> key, List<String> others) {
        return (others.isEmpty() ? key : others)
                .stream()
                        .map(column -> column + " = VALUES(" + column + ")")
                        .collect(Collectors.joining(", ", " ON DUPLICATE KEY UPDATE ", ""));
    }

    @Override
    Collection<Set<String>> uniqueKeys(List<String> table) throws SQLException {
        // An index on the first characters of a column would take different keys for one.
        return byIndex(
                about(
                        table,
                        "SELECT index_name, IF(sub_part IS NULL, column_name, NULL) FROM information_schema.statistics WHERE non_unique = 0"));
    }

    @Override
    void checkTransactional(List<String> table) throws SQLException {
        List<List<String>> engines = about(table, """
                SELECT engine FROM information_schema.tables JOIN information_schema.engines USING (engine)
                WHERE transactions <> 'YES'\
                """);
        if (!engines.isEmpty()) {
            throw new SQLException("Table %s has the engine %s, which has no transactions. Change it to InnoDB"
                    .formatted(quote(table), engines.get(0).get(0)));
        }
    }

    /** The server hangs up on a packet that is larger. */
    @Override
    long largestBatch() throws SQLException {
        return Long.parseLong(ask("SELECT @@max_allowed_packet").get(0).get(0)) - 1024;
    }

    @Override
    boolean blamesRow(SQLException failure, List<String> columns) {
        return String.valueOf(failure.getSQLState()).matches("2[23].*") || BAD_VALUES.contains(failure.getErrorCode());
    }

    private List<List<String>> about(List<String> table, String query) throws SQLException {
        return ask(query + " AND " + OF_TABLE, table.size() == 2 ? table.get(0) : "", table.get(table.size() - 1));
    }
}
