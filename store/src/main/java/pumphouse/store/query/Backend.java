package pumphouse.store.query;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** What differs between the stores in running a query. Safe for any thread. */
interface Backend {
    /**
     * A statement as the driver takes it.
     *
     * @param slots for each of the driver's placeholders, the index of the parameter that fills it
     */
    record Call(String sql, List<Integer> slots) {
        int parameterCount() {
            return slots.stream().mapToInt(slot -> slot + 1).max().orElse(0);
        }
    }

    /** Opens a transaction that cannot write. */
    void begin(Connection connection) throws SQLException;

    /** Rolls it back, which leaves the connection as it was found. */
    void end(Connection connection) throws SQLException;

    /** Throws a {@link QueryException} unless {@code sql} is one statement that does nothing but read what it may. */
    void check(Connection connection, String sql) throws SQLException;

    Call translate(String sql);

    Description describe(Connection connection, Call call) throws SQLException;

    /** Runs a call whose result is fetched as it is read. */
    ResultSet execute(Execution execution, Call call, List<? extends @Nullable Object> parameters) throws SQLException;

    /** Stops whatever the connection is doing, from another thread. It does nothing to one that is idle. */
    void interrupt(Connection connection) throws SQLException;

    QueryException explain(SQLException failure);

    /** Either driver takes a parameter as it is, but a list only as an array of its own. */
    static @Nullable Object parameter(Connection connection, @Nullable Object value) throws SQLException {
        if (!(value instanceof List<?> items)) {
            return value;
        }
        ResultType type = Arrays.stream(ResultType.values())
                .filter(candidate -> items.stream().anyMatch(candidate.valueClass()::isInstance))
                .findFirst()
                .orElse(ResultType.TEXT);
        String name = switch (type) {
            case REAL -> "float4";
            case DOUBLE -> "float8";
            case DECIMAL -> connection instanceof DuckDBConnection ? "numeric(38," + scaleOf(items) + ")" : "numeric";
            case BINARY -> "bytea";
            case TIMESTAMP_TZ -> "timestamptz";
            default -> type.name().toLowerCase(Locale.ROOT);
        };
        return connection.createArrayOf(name, items.toArray());
    }

    /** DuckDB rounds to three places unless it is told how many. */
    private static int scaleOf(List<?> numbers) {
        return numbers.stream()
                .mapToInt(item -> item instanceof BigDecimal number ? number.scale() : 0)
                .reduce(0, Math::max);
    }

    static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
