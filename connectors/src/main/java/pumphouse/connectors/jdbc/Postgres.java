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
import org.postgresql.Driver;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;
import pumphouse.rows.SqlType;

/** PostgreSQL. */
final class Postgres extends Database {
    /** Any number that other programs are unlikely to lock. */
    private static final long CREATION_LOCK = 0x70756d7073696e6bL;

    private final Duration timeout;

    private Postgres(Connection connection, Duration timeout) {
        super(connection);
        this.timeout = timeout;
    }

    static Database connect(JdbcUrl url, Properties properties, Optional<Path> trusted, Duration timeout)
            throws SQLException {
        String mode = url.properties()
                .getOrDefault("sslmode", url.isLoopback() && trusted.isEmpty() ? "prefer" : "verify-full");
        if (trusted.isPresent()) {
            properties.setProperty("sslrootcert", trusted.get().toString());
        } else if (mode.startsWith("verify")) {
            properties.setProperty("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
        }
        // The next three keep this machine's client certificate and Kerberos ticket from a server that asks for them.
        properties.putAll(
                Map.of("sslcert", "", "gssEncMode", "disable", "requireAuth", "none,password,md5,scram-sha-256"));
        properties.putAll(Map.of(
                "sslmode",
                mode,
                "ApplicationName",
                "Pumphouse",
                "connectTimeout",
                String.valueOf(timeout.toSeconds()),
                "socketTimeout",
                String.valueOf(timeout.toSeconds()),
                "stringtype",
                "unspecified"));
        Connection connection = requireNonNull(new Driver().connect(url.forDriver(), properties));
        connection.setAutoCommit(false);
        return new Postgres(connection, timeout);
    }

    /** The settings end with the transaction, so a pooler may hand the connection on. */
    @Override
    void begin() throws SQLException {
        run("""
            SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET CONSTRAINTS ALL IMMEDIATE; SET LOCAL TIME ZONE 'UTC';
            SET LOCAL lock_timeout = %d; SET LOCAL idle_in_transaction_session_timeout = %d\
            """.formatted(timeout.toMillis() / 2, Math.max(60_000, timeout.toMillis())));
    }

    @Override
    String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    @Override
    String typeOf(SqlType type, int keyColumns) {
        return switch (type.kind()) {
            case NULL, BOOLEAN -> "BOOLEAN";
            case TINYINT, SMALLINT -> "SMALLINT";
            case INTEGER, BIGINT, REAL, DECIMAL, DATE, TIME, TIMESTAMP -> type.toString();
            case DAY_TIME_INTERVAL, YEAR_MONTH_INTERVAL -> "BIGINT";
            case DOUBLE -> "DOUBLE PRECISION";
            case CHAR, VARCHAR -> "TEXT";
            case BINARY, VARBINARY -> "BYTEA";
            case GEO_POINT -> "JSONB";
        };
    }

    @Override
    String tableSettings() {
        return "";
    }

    /** IF NOT EXISTS fails when two sinks make the same table at once. */
    @Override
    void create(String table) throws SQLException {
        run("SELECT pg_advisory_xact_lock(" + CREATION_LOCK + ")");
        super.create(table);
    }

    @Override
    String onConflict(List<String> key, List<String> others) {
        return " ON CONFLICT (" + String.join(", ", key) + ") DO "
                + (others.isEmpty()
                        ? "NOTHING"
                        : others.stream()
                                .map(column -> column + " = EXCLUDED." + column)
                                .collect(Collectors.joining(", ", "UPDATE SET ", "")));
    }

    @Override
    Collection<Set<String>> uniqueKeys(List<String> table) throws SQLException {
        return byIndex(ask("""
                SELECT indexrelid, attname FROM pg_index JOIN pg_attribute ON attrelid = indrelid
                WHERE indrelid = ?::regclass AND indisunique AND indpred IS NULL AND indexprs IS NULL
                  AND attnum = ANY (indkey[0 : indnkeyatts - 1])
                """, quote(table)));
    }

    @Override
    long largestBatch() {
        return 1 << 29;
    }

    /** Classes 22 and 23 are bad data and broken constraints. 54000 is a value too large for its index. */
    @Override
    boolean blamesRow(SQLException failure, List<String> columns) {
        ServerErrorMessage details = failure instanceof PSQLException own ? own.getServerErrorMessage() : null;
        String state = String.valueOf(failure.getSQLState());
        if (details == null) {
            return state.startsWith("22");
        }
        boolean lacksColumn =
                state.equals("23502") && details.getColumn() != null && !columns.contains(details.getColumn());
        boolean lacksPartition = "ExecFindPartition".equals(details.getRoutine());
        boolean tooLargeToIndex = state.equals("54000")
                && details.getMessage() != null
                && details.getMessage().contains("index");
        return tooLargeToIndex || (state.matches("2[23].*") && !lacksColumn && !lacksPartition);
    }
}
