package pumphouse.store.query;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a statement. It holds a turn until it is read out or closed. */
public final class QueryResult implements Rows {
    private final Execution execution;
    private final ResultSet rows;
    private final List<ResultColumn> columns;
    private boolean isReadOut;

    QueryResult(Execution execution, ResultSet rows) throws SQLException {
        this.execution = execution;
        this.rows = rows;
        columns = ResultColumn.allOf(rows.getMetaData());
    }

    @Override
    public List<ResultColumn> columns() {
        return columns;
    }

    @Override
    public @Nullable Object @Nullable [] next() {
        @Nullable Object[] row = new Object[columns.size()];
        if (isReadOut || !execution.work(() -> read(row))) {
            isReadOut = true;
            close();
            return null;
        }
        return row;
    }

    @Override
    public void close() {
        execution.close();
    }

    private boolean read(@Nullable Object[] row) throws SQLException {
        if (!rows.next()) {
            return false;
        }
        for (int index = 0; index < row.length; index++) {
            row[index] = Values.read(rows, index + 1, columns.get(index));
        }
        return true;
    }
}
