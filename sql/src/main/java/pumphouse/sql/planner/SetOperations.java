package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.sql.expression.Casts;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.Literal;
import pumphouse.sql.expression.Expressions;
import pumphouse.sql.expression.Types;
import pumphouse.sql.plan.Aggregate;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.Tumbling;
import pumphouse.sql.syntax.Query;
import pumphouse.sql.syntax.Query.SetOperator;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/** Plans UNION ALL, and for finite relations UNION, INTERSECT and EXCEPT. */
final class SetOperations {
    private final QueryPlanner queries;

    SetOperations(QueryPlanner queries) {
        this.queries = queries;
    }

    /** A run of UNION ALL becomes one node, however long it is. */
    Relation plan(Query.Combination combination) {
        List<Relation> run = new ArrayList<>(List.of(queries.plan(combination.first())));
        for (Query.Combined next : combination.rest()) {
            Relation operand = queries.plan(next.query());
            checkFinite(run.get(0), operand, next);
            if (run.get(0).columns().size() != operand.columns().size()) {
                run.replaceAll(Relation::withoutRowtime);
                operand = operand.withoutRowtime();
            }
            checkWidth(run.get(0), operand, next);
            queries.compilation().budget().spend(operand.trends().size(), next.span());
            if (next.operator() == SetOperator.UNION_ALL) {
                run.add(operand);
            } else {
                run = new ArrayList<>(List.of(distinctRows(union(run), operand, next.operator())));
            }
        }
        return union(run);
    }

    static List<Expression> cast(List<Expression> row, Schema schema) {
        return IntStream.range(0, schema.size())
                .mapToObj(column -> Casts.cast(row.get(column), schema.type(column)))
                .toList();
    }

    private static Relation union(List<Relation> operands) {
        Relation first = operands.get(0);
        if (operands.size() == 1) {
            return first;
        }
        Schema schema = commonSchema(operands);
        List<PlanNode> inputs = new ArrayList<>();
        List<Trend> trends = new ArrayList<>();
        for (Relation operand : operands) {
            Pipeline pipeline = new Pipeline(operand);
            List<Expression> row =
                    cast(operand.columns().stream().map(QueryColumn::value).toList(), schema);
            inputs.add(pipeline.project(row, schema));
            for (int column = 0; column < row.size(); column++) {
                Trend trend = pipeline.trend(row.get(column));
                if (inputs.size() == 1) {
                    trends.add(trend.time() == null ? Trend.NONE : trend);
                } else if (!trend.equals(trends.get(column))) {
                    trends.set(column, Trend.NONE);
                }
            }
        }
        PlanNode union = new PlanNode.Union(List.copyOf(inputs), schema);
        return new Relation(union, List.copyOf(trends), first.finite(), namedAs(first.columns(), schema));
    }

    /** Groups the rows of both sides, and keeps a group by which sides it has rows from. */
    private static Relation distinctRows(Relation left, Relation right, SetOperator operator) {
        Relation both = union(List.of(tagged(left, false), tagged(right, true)));
        int width = left.columns().size();
        List<Integer> keys = IntStream.range(0, width).boxed().toList();
        List<Aggregate> sides = Stream.of(Aggregate.Kind.ANY, Aggregate.Kind.EVERY)
                .map(kind -> new Aggregate(kind, width, false, false, 0, SqlType.BOOLEAN))
                .toList();
        Schema schema = Columns.append(
                both.node().schema().select(keys),
                List.of(new Field("IN_RIGHT", SqlType.BOOLEAN), new Field("ONLY_IN_RIGHT", SqlType.BOOLEAN)));
        Pipeline groups = new Pipeline(both);
        groups.restart(
                new PlanNode.Tumble(both.node(), Tumbling.WHOLE_INPUT, keys, sides, schema),
                Collections.nCopies(schema.size(), Trend.NONE));
        Expression inRight = groups.ref(width);
        if (operator == SetOperator.INTERSECT) {
            groups.filter(Expressions.and(List.of(inRight, Expressions.not(groups.ref(width + 1)))));
        } else if (operator == SetOperator.EXCEPT) {
            groups.filter(Expressions.not(inRight));
        }
        return groups.relation(namedAs(left.columns(), schema));
    }

    private static Relation tagged(Relation side, boolean right) {
        List<QueryColumn> columns = new ArrayList<>(side.columns());
        columns.add(
                QueryColumn.of("FROM_RIGHT", Literal.of(right), columns.get(0).span()));
        return side.with(columns);
    }

    private static List<QueryColumn> namedAs(List<QueryColumn> names, Schema schema) {
        return IntStream.range(0, names.size())
                .mapToObj(column -> names.get(column).withValue(Columns.ref(schema, column)))
                .toList();
    }

    private static Schema commonSchema(List<Relation> operands) {
        List<Field> fields = new ArrayList<>();
        for (QueryColumn named : operands.get(0).columns()) {
            SqlType type = named.value().type();
            for (Relation operand : operands) {
                QueryColumn column = operand.columns().get(fields.size());
                List<SqlType> both = List.of(type, column.value().type());
                type = Binder.at(column.span(), () -> Types.common(both));
            }
            fields.add(new Field(named.name(), type));
        }
        return Columns.schema(fields);
    }

    private static void checkFinite(Relation left, Relation right, Query.Combined next) {
        if (next.operator() != SetOperator.UNION_ALL && !(left.finite() && right.finite())) {
            throw new SqlException(
                    ErrorCode.NOT_FINITE,
                    next.span(),
                    next.operator() + " cannot compare streams, which never end",
                    "Only UNION ALL combines streams.");
        }
        if (left.finite() != right.finite()) {
            throw new SqlException(
                    ErrorCode.NOT_FINITE,
                    next.span(),
                    "UNION ALL cannot combine a stream with a table",
                    "Let two pumps insert into one stream instead.");
        }
    }

    private static void checkWidth(Relation left, Relation right, Query.Combined next) {
        int width = left.columns().size();
        if (width != right.columns().size() || width == 0) {
            throw new SqlException(
                    ErrorCode.COLUMN_COUNT,
                    next.span(),
                    "The query before " + Wording.excerpt(next.span()) + " has " + Wording.count(width, "column")
                            + ", and the one after it has " + right.columns().size(),
                    "Select the same columns on both sides, in the same order.");
        }
    }
}
