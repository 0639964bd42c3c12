package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.Call;
import pumphouse.sql.expression.Expression.ColumnRef;
import pumphouse.sql.expression.Expression.Literal;
import pumphouse.sql.expression.Expressions;
import pumphouse.sql.expression.Operation;
import pumphouse.sql.plan.Aggregate;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.Table;
import pumphouse.sql.plan.Tumbling;
import pumphouse.sql.syntax.Statement;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/**
 * Plans a materialized view. Its query is planned as any other, except that its groups need no window. Where it has such
 * groups, it is then cut in two at them: what lies below becomes the feed, and what lies above is left to the store.
 */
final class ViewPlanner {
    private static final Set<Aggregate.Kind> UNMERGEABLE = Set.of(
            Aggregate.Kind.FIRST_VALUE,
            Aggregate.Kind.LAST_VALUE,
            Aggregate.Kind.EXP_AVG,
            Aggregate.Kind.APPROX_PERCENTILE);

    /** Stands for the first aggregate until all keys are known. */
    private static final int FIRST_AGGREGATE = 1 << 20;

    private final PlanNode.Tumble groups;

    /** Over the input of {@link #groups}. */
    private final List<Expression> keys = new ArrayList<>();

    private final List<Aggregate> aggregates = new ArrayList<>();

    /** A view, and the query of the pump that writes its feed. */
    record View(Table table, PlanNode feed) {}

    private ViewPlanner(PlanNode.Tumble groups) {
        this.groups = groups;
        groups.keys().forEach(column -> keys.add(Columns.ref(groups.input().schema(), column)));
    }

    static View plan(Statement.CreateMaterializedView statement, QueryPlanner queries) {
        Relation rows = queries.materialized(statement.query()).renamed(statement.columns());
        List<Span> places = rows.columns().stream().map(QueryColumn::span).toList();
        List<Expression> values =
                rows.columns().stream().map(QueryColumn::value).toList();
        List<Expression> conditions = new ArrayList<>();
        List<Expression> inlined = values;
        PlanNode node = rows.node();
        for (;
                node instanceof PlanNode.Project project && endsInGroupsOrRanks(node) && !rows.finite();
                node = project.input()) {
            UnaryOperator<Expression> inline =
                    value -> Columns.replace(value, column -> project.columns().get(column.index()));
            inlined = inlined.stream().map(inline).toList();
            conditions.replaceAll(inline);
            Optional.ofNullable(project.filter()).ifPresent(conditions::add);
        }
        if (node instanceof PlanNode.Rank rank && !rows.finite()) {
            return new RankedView(rank, statement).plan(schemaOf(rows.columns(), values), places, inlined, conditions);
        }
        if (rows.finite() || !isOpenGroups(node)) {
            Pipeline pipeline = new Pipeline(rows);
            pipeline.flow();
            Schema schema = schemaOf(rows.columns(), values);
            Table table = TableDefinitions.of(
                    statement.name(), true, schema, places, new Table.Append(), statement.options());
            return new View(table, pipeline.project(values, table.schema()));
        }
        return new ViewPlanner((PlanNode.Tumble) node).cut(statement, rows.columns(), inlined, conditions);
    }

    /** Refuses an aggregate whose partial results cannot be merged exactly, in any order. */
    static void checkMergeable(Aggregate aggregate, Span place) {
        if (aggregate.distinct() || UNMERGEABLE.contains(aggregate.kind())) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    place,
                    "A materialized view cannot keep " + Wording.excerpt(place) + " exactly",
                    aggregate.distinct()
                            ? "Add the value to GROUP BY, and count its groups in a query over the view."
                            : "Compute it over a window in a pump, and insert the results into a table.");
        }
    }

    private static boolean isOpenGroups(PlanNode node) {
        return node instanceof PlanNode.Tumble tumble && tumble.window().equals(Tumbling.WHOLE_INPUT);
    }

    private static boolean endsInGroupsOrRanks(PlanNode node) {
        return node instanceof PlanNode.Project project
                ? endsInGroupsOrRanks(project.input())
                : isOpenGroups(node) || node instanceof PlanNode.Rank;
    }

    private View cut(
            Statement.CreateMaterializedView statement,
            List<QueryColumn> items,
            List<Expression> values,
            List<Expression> conditions) {
        List<Expression> columns = new ArrayList<>();
        for (int index = 0; index < values.size(); index++) {
            columns.add(widened(forStore(values.get(index), items.get(index).span())));
        }
        Expression having = conditions.isEmpty()
                ? null
                : forStore(Expressions.and(conditions), statement.name().span());

        Pipeline feed =
                new Pipeline(Relation.of(groups.input(), false, statement.name().span()));
        List<Expression> fed = new ArrayList<>(keys);
        List<Aggregate> moved = new ArrayList<>();
        for (Aggregate aggregate : aggregates) {
            moved.add(new Aggregate(
                    aggregate.kind(), argumentIn(fed, aggregate), false, false, 0, widenedType(aggregate)));
        }
        Schema feedSchema = Columns.schema(fed.stream()
                .map(value -> new Field(feed.describe(value), value.type()))
                .toList());
        UnaryOperator<Expression> settle = value -> Columns.renumber(
                value, index -> index < FIRST_AGGREGATE ? index : index - FIRST_AGGREGATE + keys.size());
        Table.Shape shape = new Table.Grouped(
                keys.size(),
                moved,
                columns.stream().map(settle).toList(),
                having == null ? null : settle.apply(having));
        List<Span> places = items.stream().map(QueryColumn::span).toList();
        Table table = TableDefinitions.of(
                statement.name(), true, schemaOf(items, columns, this::functionOf), places, shape, statement.options());
        return new View(table, feed.project(fed, feedSchema));
    }

    private int argumentIn(List<Expression> fed, Aggregate aggregate) {
        if (aggregate.argument() == Aggregate.NO_ARGUMENT) {
            return Aggregate.NO_ARGUMENT;
        }
        Expression argument = Columns.ref(groups.input().schema(), aggregate.argument());
        int known = fed.subList(keys.size(), fed.size()).indexOf(argument);
        if (known < 0) {
            fed.add(argument);
        }
        return known < 0 ? fed.size() - 1 : keys.size() + known;
    }

    /** Restates a value over a group for the store. Whatever depends on keys alone is computed here, as a further key. */
    private Expression forStore(Expression value, Span place) {
        if (value instanceof Literal) {
            return value;
        }
        if (value.contains(Expression.Rowtime.class::isInstance)) {
            throw refusal(
                    place,
                    "A group of a view has no ROWTIME",
                    "Take MAX(ROWTIME), or group by a time such as FLOOR(ROWTIME TO MINUTE).");
        }
        int keyCount = groups.keys().size();
        if (Columns.readBy(value).length() <= keyCount) {
            return new ColumnRef(indexIn(keys, Columns.replace(value, key -> keys.get(key.index()))), value.type());
        }
        if (value instanceof ColumnRef column) {
            return new ColumnRef(
                    FIRST_AGGREGATE + indexIn(aggregates, groups.aggregates().get(column.index() - keyCount)),
                    value.type());
        }
        Call call = (Call) value;
        checkOperation(call, place);
        List<Expression> arguments = new ArrayList<>(call.arguments().stream()
                .map(argument -> forStore(argument, place))
                .toList());
        if (call.operation() == Operation.DIVIDE
                && !(arguments.get(1) instanceof Literal divisor
                        && !Long.valueOf(0).equals(divisor.value()))) {
            arguments.set(1, nullIfZero(arguments.get(1)));
        }
        return new Call(call.operation(), arguments, call.type());
    }

    /** A query of a view has no error_stream, so a division by zero is NULL there. */
    private static Expression nullIfZero(Expression divisor) {
        Expression zero = new Call(Operation.EQUAL, List.of(divisor, new Literal(divisor.type(), 0L)), SqlType.BOOLEAN);
        return new Call(Operation.CASE, List.of(zero, new Literal(divisor.type(), null), divisor), divisor.type());
    }

    private static void checkOperation(Call call, Span place) {
        boolean computes = switch (call.operation()) {
            case CAST, ADD, SUBTRACT, MULTIPLY, DIVIDE, NEGATE, ABS, ROUND -> true;
            default -> false;
        };
        boolean ofNumbers = call.type().kind().isNumber()
                && call.arguments().stream()
                        .allMatch(argument -> argument.type().kind().isNumber());
        if (!Table.STORE_OPERATIONS.contains(call.operation()) || (computes && !ofNumbers)) {
            throw refusal(
                    place,
                    "A view can combine its aggregates only by arithmetic, comparison, CASE, COALESCE, ABS and ROUND",
                    "Select the aggregate itself, and compute the rest in a query over the view.");
        }
    }

    /** A sum of DECIMAL values outgrows their type, and no assignment is there to say how far it may. */
    private Expression widened(Expression value) {
        return value instanceof ColumnRef column && column.index() >= FIRST_AGGREGATE
                ? new ColumnRef(column.index(), widenedType(aggregates.get(column.index() - FIRST_AGGREGATE)))
                : value;
    }

    private static SqlType widenedType(Aggregate aggregate) {
        boolean sumOfDecimals =
                aggregate.kind() == Aggregate.Kind.SUM && aggregate.type().kind() == TypeKind.DECIMAL;
        return sumOfDecimals
                ? SqlType.decimal(
                        SqlType.MAX_DECIMAL_PRECISION, aggregate.type().scale())
                : aggregate.type();
    }

    private Optional<String> functionOf(Expression value) {
        return value instanceof ColumnRef column && column.index() >= FIRST_AGGREGATE
                ? Optional.of(
                        aggregates.get(column.index() - FIRST_AGGREGATE).kind().name())
                : Optional.empty();
    }

    private static Schema schemaOf(List<QueryColumn> items, List<Expression> values) {
        return schemaOf(items, values, value -> Optional.empty());
    }

    /** As in PostgreSQL, an aggregate that is given no name takes its function's. */
    private static Schema schemaOf(
            List<QueryColumn> items, List<Expression> values, Function<Expression, Optional<String>> functionOf) {
        List<Field> fields = new ArrayList<>();
        for (int index = 0; index < items.size(); index++) {
            QueryColumn item = items.get(index);
            SqlType type = values.get(index).type();
            if (type.kind() == TypeKind.NULL || type.kind().isInterval()) {
                throw new SqlException(
                        ErrorCode.INVALID_TYPE,
                        item.span(),
                        "A column of a view cannot be of type " + type,
                        "CAST it to the type that it should have.");
            }
            String name = item.name().startsWith("EXPR$")
                    ? functionOf.apply(values.get(index)).orElse("column" + (index + 1))
                    : item.name();
            fields.add(new Field(name, type));
        }
        return new Schema(fields);
    }

    private static <T> int indexIn(List<T> known, T item) {
        if (!known.contains(item)) {
            known.add(item);
        }
        return known.indexOf(item);
    }

    private static SqlException refusal(Span place, String message, String hint) {
        return new SqlException(ErrorCode.UNSUPPORTED, place, message, hint);
    }
}
