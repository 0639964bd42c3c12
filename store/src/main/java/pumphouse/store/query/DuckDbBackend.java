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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** Queries on DuckDB. */
final class DuckDbBackend implements Backend {
    private static final String UNKNOWN_TYPE = "INVALID";
    private static final Set<String> QUANTIFIERS = Set.of("any", "some", "all");
    /** For a table that is missing, DuckDB offers one of its own, however unlike. */
    private static final String SYSTEM_TABLE_OFFERED =
            "(?<=\\n)Did you mean \"(?:\\w+\\.)*(?:duckdb_|pg_|pragma_|sqlite_|information_schema|pumphouse_internal)[^\\n]*";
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
        Map<String, String> open = new HashMap<>();
        Map<Token, String> arrays = quantifiedParameters(call.sql());
        // DuckDB tells no type for "x = ANY($1)", but does for "x = ($1)".
        String scalar = Token.rewrite(call.sql(), token -> arrays.containsKey(token) ? "" : token.text());
        for (int slot : call.slots()) {
            String name = "$" + (slot + 1);
            String type = typeOf(connection, scalar, name);
            if (arrays.containsValue(name)) {
                open.put(name, "NULL");
                type += "[]";
            } else if (type.equals(UNKNOWN_TYPE)) {
                open.put(name, "NULL::VARCHAR");
            }
            parameters.add(ResultColumn.named(name, type));
        }
        String sql = Token.rewrite(call.sql(), token -> open.getOrDefault(token.text(), token.text()));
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
        String told = message.replaceFirst("^[\\w ]+ Error: ", "");
        if (state.equals("42P01")) {
            told = told.replaceFirst(SYSTEM_TABLE_OFFERED, "A query reads tables and materialized views, not streams.");
        }
        return state.equals(QueryException.OUT_OF_MEMORY)
                ? QueryException.outOfMemory()
                : new QueryException(state, told);
    }

    /** For each {@code ANY($n)} or the like, its first word and its parameter. */
    private static Map<Token, String> quantifiedParameters(String sql) {
        List<Token> tokens = Token.allOf(sql);
        Map<Token, String> found = new HashMap<>();
        for (int index = 0; index + 3 < tokens.size(); index++) {
            if (QUANTIFIERS.contains(tokens.get(index).name())
                    && tokens.get(index + 1).is("(")
                    && tokens.get(index + 2).kind() == Token.Kind.PARAMETER
                    && tokens.get(index + 3).is(")")) {
                found.put(tokens.get(index), tokens.get(index + 2).text());
            }
        }
        return found;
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
