package pumphouse.store.query;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import pumphouse.rows.Field;
import pumphouse.rows.SqlType;
import pumphouse.store.Dialect;

/**
 * A column of a result.
 *
 * @param isArray whether each value is a {@code List} of values of {@code type}, or of such lists
 * @param precision the digits of a DECIMAL, or 0 where they are not fixed
 */
public record ResultColumn(String name, ResultType type, boolean isArray, int precision, int scale) {
    public static ResultColumn of(String name, ResultType type) {
        return new ResultColumn(name, type, false, 0, 0);
    }

    /** As a query gives this column of a table or a view, from either store. */
    public static ResultColumn stored(Field field) {
        SqlType type = field.type();
        ResultType stored = ResultType.named(Dialect.DUCKDB.typeOf(type));
        return stored == ResultType.DECIMAL
                ? new ResultColumn(field.name(), stored, false, type.precision(), type.scale())
                : of(field.name(), stored);
    }

    static List<ResultColumn> allOf(ResultSetMetaData description) throws SQLException {
        List<ResultColumn> columns = new ArrayList<>();
        for (int index = 1; index <= description.getColumnCount(); index++) {
            ResultColumn column = named(description.getColumnLabel(index), description.getColumnTypeName(index));
            if (column.type == ResultType.DECIMAL && !column.isArray) {
                column = new ResultColumn(
                        column.name, column.type, false, description.getPrecision(index), description.getScale(index));
            }
            columns.add(column);
        }
        return List.copyOf(columns);
    }

    /** DuckDB spells an array {@code INTEGER[]}, and PostgreSQL {@code _int4}. */
    static ResultColumn named(String name, String storeType) {
        String element = storeType.replaceFirst("^_|(\\[\\d*])+$", "");
        return new ResultColumn(name, ResultType.named(element), !element.equals(storeType), 0, 0);
    }
}
