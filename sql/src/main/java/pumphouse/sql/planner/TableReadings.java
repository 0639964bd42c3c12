package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import pumphouse.rows.Field;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expressions;
import pumphouse.sql.expression.Operation;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.plan.JoinSide;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.Table;
import pumphouse.sql.planner.JoinPlanner.Side;
import pumphouse.sql.text.Span;

/**
 * The two ways in which SQL reads a table or a view back: as a stream of its changes, and in a join. Both are computed
 * from its feed, in the engine's own state, so that results never depend on the store.
 */
final class TableReadings {
    private static final String OLD = "OLD";

    private final Table table;
    private final Span span;
    private final Table.Grouped shape;
    private final Pipeline pipeline;

    private TableReadings(Table table, Table.Grouped shape, Relation feed, Span span) {
        this.table = table;
        this.shape = shape;
        this.span = span;
        List<Field> fields =
                new ArrayList<>(feed.node().schema().select(table.feedKey()).fields());
        shape.aggregates()
                .forEach(aggregate -> fields.add(new Field(aggregate.kind().name(), aggregate.type())));
        shape.aggregates().forEach(aggregate -> fields.add(new Field(OLD + " " + aggregate.kind(), aggregate.type())));
        fields.add(new Field("EXISTED", SqlType.BOOLEAN));
        PlanNode node = new PlanNode.Accumulate(
                feed.node(), table.feedKey(), shape.aggregates(), table.retention(), Columns.schema(fields));
        pipeline = new Pipeline(Relation.of(node, false, span));
    }

    /** Each row as it is after a change, with the values before it in the record OLD. */
    static Relation changes(Table table, Relation feed, Span span) {
        Optional<Table.Grouped> shape = table.asGroups();
        if (shape.isPresent()) {
            return new TableReadings(table, shape.get(), feed, span).changes();
        }
        List<Expression> values = Columns.all(feed.node().schema());
        List<Expression> nothing = values.stream()
                .<Expression>map(value -> new Expression.Literal(value.type(), null))
                .toList();
        return withOld(table, new Pipeline(feed), values, nothing, span);
    }

    /** The rows that a stream's row can join: those that the table holds at its ROWTIME. */
    static Side asOf(Table table, Relation feed, Span span) {
        long kept = table.retention() == 0 ? Long.MAX_VALUE : table.retention();
        Optional<Table.Grouped> shape = table.asGroups();
        if (shape.isEmpty()) {
            Relation rows = feed.with(columns(table, Columns.all(feed.node().schema()), span));
            return new Side(rows, Visibility.ofTable(kept, new JoinSide.Versions(List.of(), false, -1)));
        }
        TableReadings readings = new TableReadings(table, shape.get(), feed, span);
        Pipeline rows = readings.pipeline;
        int present = rows.column(readings.isPresent(UnaryOperator.identity()));
        List<Expression> values =
                rows.columns(shape.get().columns()).stream().map(rows::ref).toList();
        List<Integer> key = IntStream.range(0, shape.get().keyCount()).boxed().toList();
        return new Side(
                rows.relation(columns(table, values, span)),
                Visibility.ofTable(kept, new JoinSide.Versions(key, true, present)));
    }

    private Relation changes() {
        Expression existed = pipeline.ref(pipeline.width() - 1);
        Expression wasPresent =
                pipeline.ref(pipeline.column(Expressions.and(List.of(existed, isPresent(this::before)))));
        pipeline.filter(isPresent(UnaryOperator.identity()));
        List<Expression> now =
                pipeline.columns(shape.columns()).stream().map(pipeline::ref).toList();
        List<Expression> old = new ArrayList<>();
        List<Expression> differences = new ArrayList<>(List.of(Expressions.not(wasPresent)));
        for (int index = 0; index < now.size(); index++) {
            SqlType type = now.get(index).type();
            List<Expression> choice =
                    List.of(wasPresent, before(shape.columns().get(index)), new Expression.Literal(type, null));
            old.add(pipeline.ref(pipeline.column(new Expression.Call(Operation.CASE, choice, type))));
            differences.add(differs(now.get(index), old.get(index)));
        }
        pipeline.filter(Expressions.or(differences));
        return withOld(table, pipeline, now, old, span);
    }

    /** Points cannot be compared in SQL, so a table that has one takes every upsert for a change. */
    private static Expression differs(Expression now, Expression old) {
        return now.type().kind() == TypeKind.GEO_POINT
                ? Expression.Literal.of(true)
                : Expressions.isDistinctFrom(now, old);
    }

    /** Whether a group passes the view's HAVING. */
    private Expression isPresent(UnaryOperator<Expression> when) {
        Expression having = shape.having();
        return having == null ? Expression.Literal.of(true) : Expressions.isTrue(when.apply(having));
    }

    /** The same value, of the aggregates as they were before the row. */
    private Expression before(Expression value) {
        return Columns.renumber(
                value,
                index -> index < shape.keyCount()
                        ? index
                        : index + shape.aggregates().size());
    }

    private static Relation withOld(Table table, Pipeline rows, List<Expression> now, List<Expression> old, Span span) {
        List<QueryColumn> columns = columns(table, now, span);
        columns(table, rows.columns(old).stream().map(rows::ref).toList(), span)
                .forEach(column -> columns.add(column.inRecord(OLD).reachable(QueryColumn.Reach.BY_NAME)));
        return rows.relation(columns);
    }

    private static List<QueryColumn> columns(Table table, List<Expression> values, Span span) {
        List<QueryColumn> columns = new ArrayList<>();
        for (int index = 0; index < values.size(); index++) {
            columns.add(QueryColumn.of(
                    table.schema().field(index).name().toUpperCase(Locale.ROOT), values.get(index), span));
        }
        return columns;
    }
}
