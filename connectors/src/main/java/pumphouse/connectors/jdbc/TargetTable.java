package pumphouse.connectors.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.sql.Names;

/**
 * The user's table, as it was found or made.
 *
 * @param columns the table's own name for each column of the rows
 * @param insert adds or replaces one row
 */
record TargetTable(List<String> columns, String insert) {
    static TargetTable findOrCreate(Database database, List<String> name, Schema schema, List<Integer> key)
            throws SQLException {
        String table = database.quote(name);
        List<String> present = database.columnsOf(name, definition(database, schema, key));
        List<String> columns = new ArrayList<>();
        for (Field field : schema.fields()) {
            columns.add(Names.match(field.name(), present)
                    .orElseThrow(() ->
                            new SQLException("Table %1$s has no column %2$s. Add it: ALTER TABLE %1$s ADD %2$s %3$s"
                                    .formatted(
                                            table, database.quote(field.name()), database.typeOf(field.type(), 0)))));
        }
        List<String> quoted = columns.stream().map(database::quote).toList();
        String insert = "INSERT INTO %s (%s) VALUES (%s)"
                .formatted(
                        table, String.join(", ", quoted), String.join(", ", Collections.nCopies(quoted.size(), "?")));
        if (key.isEmpty()) {
            return new TargetTable(columns, insert);
        }
        List<String> quotedKey = key.stream().map(quoted::get).toList();
        if (!database.uniqueKeys(name).contains(key.stream().map(columns::get).collect(Collectors.toSet()))) {
            throw new SQLException(
                    "Table %s has no primary key or unique index on just (%s), so its rows cannot be replaced"
                            .formatted(table, String.join(", ", quotedKey)));
        }
        database.connection.commit();
        List<String> others =
                quoted.stream().filter(column -> !quotedKey.contains(column)).toList();
        return new TargetTable(columns, insert + database.onConflict(quotedKey, others));
    }

    private static String definition(Database database, Schema schema, List<Integer> key) {
        StringJoiner parts = new StringJoiner(", ");
        for (int column = 0; column < schema.size(); column++) {
            parts.add(database.quote(schema.field(column).name()) + " "
                    + database.typeOf(schema.type(column), key.contains(column) ? key.size() : 0));
        }
        if (!key.isEmpty()) {
            parts.add(schema.select(key).names().stream()
                    .map(database::quote)
                    .collect(Collectors.joining(", ", "PRIMARY KEY (", ")")));
        }
        return parts.toString();
    }
}
