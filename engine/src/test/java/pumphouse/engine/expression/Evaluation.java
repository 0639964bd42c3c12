package pumphouse.engine.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Column;
import pumphouse.rows.Field;
import pumphouse.rows.RowException;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.sql.expression.Expression;

/** What a projection made of some rows: the values of each row that passed, and the error of each that failed. */
record Evaluation(Map<Integer, List<Object>> rows, Map<Integer, RowException> errors) {
    static Evaluation of(@Nullable Expression filter, List<Expression> columns, Batch input) {
        Map<Integer, RowException> errors = new TreeMap<>();
        Projection.Result result =
                Projection.compile(filter, columns, 0).apply(input, new long[input.size()], errors::put);
        Map<Integer, List<Object>> rows = new TreeMap<>();
        for (int row = 0; row < result.rows().size(); row++) {
            List<Object> values = new ArrayList<>();
            for (Column column : result.rows().columns()) {
                values.add(column.get(row));
            }
            rows.put(result.selected() == null ? row : result.selected()[row], values);
        }
        return new Evaluation(rows, errors);
    }

    static Evaluation of(Expression expression, Batch input) {
        return of(null, List.of(expression), input);
    }

    /** A batch of one column. */
    static Batch batch(SqlType type, Object... values) {
        BatchBuilder builder = new BatchBuilder(Schema.of(new Field("X", type)), values.length);
        for (Object value : values) {
            builder.add(value);
        }
        return builder.build();
    }

    List<Object> firstColumn() {
        return rows.values().stream().map(row -> row.get(0)).toList();
    }
}
