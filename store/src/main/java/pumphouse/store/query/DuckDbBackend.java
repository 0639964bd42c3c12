package pumphouse.store.query;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** Queries on DuckDB. */
final class DuckDbBackend implements Backend {
    private static final String UNKNOWN_TYPE = "INVALID";
    /** All that the driver says of a streamed query that fails before its first row. */
    private static final String LOST_MESSAGE = "Invalid Input Error: Invalid result set";
    /** The first pattern that a message starts with gives its SQLSTATE. */
    private static final List<Map.Entry<String, String>> STATES = List.of(
            Map.entry("Parser", QueryException.SYNTAX),
            Map.entry("Catalog Error: Table with", "42P01"),
            Map.entry("Catalog Error: [\\w ]*Function", "42883"),
            Map.entry("Catalog", "42704"),
            Map.entry("Binder Error: (Referenced column|.* does not have a column)", "42703"),
            Map.entry("Binder Error: No function", "42883"),
            Map.entry("Binder", "42000"),
            Map.entry("Conversion", "22P02"),
            Map.entry("Out of Range", "22003"),
            Map.entry("Out of Memory", QueryException.OUT_OF_MEMORY),
            Map.entry("Permission", QueryException.FORBIDDEN),
            Map.entry("INTERRUPT", QueryException.CANCELLED),
            Map.entry("Not implemented", "0A000"),
            Map.entry("(?i)internal|fatal|IO ", "XX000"),
            Map.entry("", "22000"));

    @Override
    public void begin(Connection connection) throws SQLException {
        Backend.run(connection, "BEGIN TRANSACTION READ ONLY");
    }

    @Override
    public void end(Connection connection) throws SQLException {
        Backend.run(connection, "ROLLBACK");
    }

    @Override
    public void check(Connection connection, String sql) throws SQLException {
        DuckDbGuard.check(connection, sql);
    }

    @Override
    public Call translate(String sql) {
        int count = Token.parametersOf(sql).stream()
                .mapToInt(slot -> slot + 1)
                .max()
                .orElse(0);
        return new Call(sql, IntStream.range(0, count).boxed().toList());
    }

    /** DuckDB tells no columns while a parameter's type is open, and may list the types out of order. */
    @Override
    public Description describe(Connection connection, Call call) throws SQLException {
        List<ResultColumn> parameters = new ArrayList<>();
        Set<String> open = new HashSet<>();
        for (int slot : call.slots()) {
            String name = "$" + (slot + 1);
            String type = typeOf(connection, call.sql(), name);
            if (type.equals(UNKNOWN_TYPE)) {
                open.add(name);
            }
            parameters.add(ResultColumn.named(name, type));
        }
        String sql = Token.rewrite(call.sql(), token -> open.contains(token.text()) ? "NULL::VARCHAR" : token.text());
        try (PreparedStatement statement = connection.prepareStatement(
                Token.rewrite(sql, token -> token.kind() == Token.Kind.PARAMETER ? "?" : token.text()))) {
            return new Description(parameters, ResultColumn.allOf(statement.getMetaData()));
        }
    }

    @Override
    public ResultSet execute(Execution execution, Call call, List<? extends @Nullable Object> parameters)
            throws SQLException {
        try {
            return bind(execution.prepare(call.sql()), parameters).executeQuery();
        } catch (SQLException failure) {
            if (LOST_MESSAGE.equals(failure.getMessage()) && !execution.isStopped()) {
                // This is never streamed, so it fails in the same way but keeps its message.
                end(execution.connection());
                begin(execution.connection());
                bind(execution.prepare("EXPLAIN ANALYZE " + call.sql()), parameters)
                        .execute();
            }
            throw failure;
        }
    }

    /** The driver's own {@code cancel} does nothing once rows are being fetched, so this calls what it would have. */
    @Override
    public void interrupt(Connection connection) throws SQLException {
        try {
            Field handle = DuckDBConnection.class.getDeclaredField("connRef");
            Method interrupt = Class.forName("org.duckdb.DuckDBNative")
                    .getDeclaredMethod("duckdb_jdbc_interrupt", ByteBuffer.class);
            handle.setAccessible(true);
            interrupt.setAccessible(true);
            interrupt.invoke(null, handle.get(connection.unwrap(DuckDBConnection.class)));
        } catch (ReflectiveOperationException failure) {
            throw new SQLException("DuckDB could not be interrupted", failure);
        }
    }

    @Override
    public QueryException explain(SQLException failure) {
        String message = String.valueOf(failure.getMessage());
        String state = STATES.stream()
                .filter(entry -> message.matches("(?s)(" + entry.getKey() + ").*"))
                .findFirst()
                .orElseThrow()
                .getValue();
        return state.equals(QueryException.OUT_OF_MEMORY)
                ? QueryException.outOfMemory()
                : new QueryException(state, message.replaceFirst("^[\\w ]+ Error: ", ""));
    }

    /** Asks about one parameter, with NULL for the others. */
    private static String typeOf(Connection connection, String sql, String name) throws SQLException {
        String alone = Token.rewrite(
                sql,
                token -> token.kind() != Token.Kind.PARAMETER
                        ? token.text()
                        : token.text().equals(name) ? "$1" : "NULL");
        try (PreparedStatement statement = connection.prepareStatement(alone)) {
            ParameterMetaData types = statement.getParameterMetaData();
            return types.getParameterCount() == 0 ? UNKNOWN_TYPE : types.getParameterTypeName(1);
        }
    }

    private static PreparedStatement bind(PreparedStatement statement, List<? extends @Nullable Object> parameters)
            throws SQLException {
        for (int index = 0; index < parameters.size(); index++) {
            statement.setObject(index + 1, Backend.parameter(statement.getConnection(), parameters.get(index)));
        }
        return statement;
    }
}
