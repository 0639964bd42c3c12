package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.syntax.Statement;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/** Plans a query that stands alone, as a pump into a stream with just the query's columns. */
final class ResultPlanner {
    private ResultPlanner() {}

    static PlanNode plan(Statement.Result result, Compilation compilation) {
        Relation rows = new QueryPlanner(compilation).plan(result.query());
        Set<String> taken = new HashSet<>();
        List<Field> fields = new ArrayList<>();
        for (QueryColumn item : rows.columns()) {
            String name = item.name();
            for (int suffix = 0; !taken.add(name); suffix++) {
                name = item.name() + suffix;
            }
            fields.add(new Field(name, columnType(item)));
        }
        Statement.CreatePump pump =
                new Statement.CreatePump(result.name(), false, result.name(), List.of(), result.query());
        return Insertion.plan(pump, new Schema(fields), rows, compilation.guesses());
    }

    private static SqlType columnType(QueryColumn item) {
        SqlType type = item.value().type();
        if (type.kind().isInterval()) {
            throw new SqlException(
                    ErrorCode.INVALID_TYPE,
                    item.span(),
                    "A column cannot be of type " + type,
                    "CAST the interval to BIGINT or to VARCHAR.");
        }
        return type.kind() == TypeKind.NULL ? SqlType.VARCHAR : type;
    }
}
