package pumphouse.store.query;

import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLException;

/** Queries on PostgreSQL. */
final class PostgresBackend implements Backend {
    private static final int ROWS_A_FETCH = 2_000;

    private final PostgresGuard guard = new PostgresGuard();

    @Override
    public void begin(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        Backend.run(connection, "SET TRANSACTION READ ONLY; SET LOCAL standard_conforming_strings = on");
    }

    @Override
    public void end(Connection connection) throws SQLException {
        connection.rollback();
    }

    @Override
    public void check(Connection connection, String sql) throws SQLException {
        guard.check(connection, translate(sql).sql());
    }

    /**
     * The driver's placeholder is a question mark, so one that is an operator is doubled. It would take a comment after the
     * last semicolon for a second statement.
     */
    @Override
    public Call translate(String text) {
        int end = Token.allOf(text).stream()
                .filter(token -> !token.is(";"))
                .mapToInt(Token::end)
                .max()
                .orElse(0);
        String sql = text.substring(0, end);
        return new Call(
                Token.rewrite(
                        sql,
                        token -> token.kind() == Token.Kind.PARAMETER ? " ? " : token.is("?") ? "??" : token.text()),
                Token.parametersOf(sql));
    }

    @Override
    public Description describe(Connection connection, Call call) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(call.sql())) {
            ParameterMetaData types = statement.getParameterMetaData();
            List<ResultColumn> parameters = new ArrayList<>();
            for (int index = 0; index < call.parameterCount(); index++) {
                int slot = call.slots().indexOf(index);
                parameters.add(ResultColumn.named(
                        "$" + (index + 1), slot < 0 ? "text" : types.getParameterTypeName(slot + 1)));
            }
            return new Description(parameters, ResultColumn.allOf(statement.getMetaData()));
        }
    }

    @Override
    public ResultSet execute(Execution execution, Call call, List<? extends @Nullable Object> parameters)
            throws SQLException {
        PreparedStatement statement = execution.prepare(call.sql());
        statement.setFetchSize(ROWS_A_FETCH);
        for (int slot = 0; slot < call.slots().size(); slot++) {
            Object value = parameters.get(call.slots().get(slot));
            if (value instanceof String) {
                statement.setObject(slot + 1, value, Types.OTHER);
            } else {
                statement.setObject(slot + 1, Backend.parameter(execution.connection(), value));
            }
        }
        return statement.executeQuery();
    }

    @Override
    public void interrupt(Connection connection) throws SQLException {
        connection.unwrap(PGConnection.class).cancelQuery();
    }

    @Override
    public QueryException explain(SQLException failure) {
        String state = Objects.requireNonNullElse(failure.getSQLState(), "XX000");
        String message = failure instanceof PSQLException known && known.getServerErrorMessage() != null
                ? known.getServerErrorMessage().getMessage()
                : failure.getMessage();
        return new QueryException(state, String.valueOf(message));
    }
}
