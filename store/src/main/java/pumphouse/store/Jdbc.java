package pumphouse.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Schema;

/** One-line statements. */
final class Jdbc {
    private Jdbc() {}

    /** Returns how many rows it changed. */
    static long run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
            return Math.max(0, statement.getUpdateCount());
        }
    }

    static int update(Connection connection, String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, parameters)) {
            return statement.executeUpdate();
        }
    }

    /** The first column of every row. */
    static List<String> texts(Connection connection, String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, parameters);
                ResultSet rows = statement.executeQuery()) {
            List<String> texts = new ArrayList<>();
            while (rows.next()) {
                texts.add(rows.getString(1));
            }
            return texts;
        }
    }

    static long number(Connection connection, String sql) throws SQLException {
        return Long.parseLong(texts(connection, sql).get(0));
    }

    /** Every row, in the form of {@link Column#get}. */
    static List<@Nullable Object[]> rows(Connection connection, Schema schema, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet results = statement.executeQuery(sql)) {
            List<@Nullable Object[]> rows = new ArrayList<>();
            while (results.next()) {
                @Nullable Object[] row = new Object[schema.size()];
                for (int column = 0; column < row.length; column++) {
                    row[column] = StoredValues.read(results, column + 1, schema.type(column));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    /** For a connection that is being given up, and may be broken already. */
    static void discard(Connection connection) {
        try {
            connection.close();
        } catch (SQLException broken) {
            // The store ends its transaction either way.
        }
    }

    private static PreparedStatement prepare(Connection connection, String sql, Object... parameters)
            throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int index = 0; index < parameters.length; index++) {
            statement.setObject(index + 1, parameters[index]);
        }
        return statement;
    }
}
