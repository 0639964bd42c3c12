package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.sql.expression.Casts;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Statement;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/** Plans the query of an alert. Its conditions and messages may use sliding windows. */
final class AlertPlanner {
    private static final int ABSENT = -1;
    private static final SqlType STATE = SqlType.varchar("resolved".length());

    private final Statement.CreateAlert alert;
    private final Constants constants;
    private final Pipeline pipeline;
    private final Binder binder;
    private final Lowering lowering;

    private AlertPlanner(Statement.CreateAlert alert, QueryPlanner queries) {
        this.alert = alert;
        constants = queries.constants();
        Name stream = alert.stream();
        Relation rows = queries.compilation().catalog().watched(stream).as(stream.value(), stream.span());
        if (rows.finite()) {
            throw new SqlException(
                    ErrorCode.INVALID_TARGET,
                    stream.span(),
                    "An alert watches a stream, and " + stream + " is a table",
                    "Join the table to a stream in a view, and watch that.");
        }
        pipeline = new Pipeline(rows);
        binder = new Binder(queries, new Scope(rows));
        lowering = new Lowering(pipeline, binder);
    }

    static PlanNode plan(Statement.CreateAlert alert, QueryPlanner queries) {
        return new AlertPlanner(alert, queries).plan();
    }

    private PlanNode plan() {
        List<Expression> keys = new ArrayList<>();
        List<Field> fields = new ArrayList<>();
        for (Term term : alert.keys()) {
            Expression key = binder.ofRow(term, "PARTITION BY");
            Binder.Origin origin = binder.origin(key);
            fields.add(new Field(
                    origin == null
                            ? SelectList.unnamed(keys.size())
                            : origin.column().name(),
                    key.type()));
            keys.add(key);
        }
        Expression condition = condition(alert.condition(), "WHEN");
        Expression message = message(alert.message());
        Expression resolveCondition = condition(alert.resolveCondition(), "RESOLVE WHEN");
        Expression resolveMessage = message(alert.resolveMessage());
        List<Integer> keyColumns = keys.stream().map(lowering::column).toList();
        List<Integer> columns = Stream.of(condition, message, resolveCondition, resolveMessage)
                .map(value -> value == null ? ABSENT : lowering.column(value))
                .toList();
        return new PlanNode.Alert(
                pipeline.node(),
                keyColumns,
                columns.get(0),
                length(alert.holdFor(), "FOR"),
                columns.get(1),
                columns.get(2),
                columns.get(3),
                length(alert.expireAfter(), "EXPIRE AFTER"),
                schema(fields));
    }

    /** A key that is itself called STATE or MESSAGE gives way, and gains a number. */
    private static Schema schema(List<Field> keys) {
        List<Field> fields = new ArrayList<>(List.of(new Field("STATE", STATE), new Field("MESSAGE", SqlType.VARCHAR)));
        fields.addAll(keys);
        List<Field> distinct = new ArrayList<>(Columns.schema(fields).fields());
        Collections.rotate(distinct, keys.size());
        return new Schema(distinct);
    }

    private @Nullable Expression condition(@Nullable Term term, String clause) {
        return term == null ? null : Binder.condition(bind(term), term, clause);
    }

    private @Nullable Expression message(@Nullable Term term) {
        return term == null ? null : Binder.at(term.span(), () -> Casts.cast(bind(term), SqlType.VARCHAR));
    }

    private Expression bind(Term term) {
        Expression value = binder.any(term);
        binder.deferrals().forbid(value, part -> part instanceof Deferred.Aggregation, "an alert without OVER");
        return value;
    }

    private long length(@Nullable Term term, String clause) {
        if (term == null) {
            return 0;
        }
        boolean mayBeZero = clause.equals("FOR") && alert.condition() != null;
        return mayBeZero ? constants.length(term, clause) : constants.positiveLength(term, clause);
    }
}
