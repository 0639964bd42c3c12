package pumphouse.sql.planner;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.TimeField;
import pumphouse.sql.Names;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.Call;
import pumphouse.sql.expression.Expression.ColumnRef;
import pumphouse.sql.expression.Expressions;
import pumphouse.sql.expression.Operation;
import pumphouse.sql.plan.Aggregate;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.Tumbling;
import pumphouse.sql.syntax.Query;
import pumphouse.sql.syntax.Query.GroupKind;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** Puts a pipeline's rows in groups, and restates expressions over those rows in terms of the groups. */
final class Grouping {
    private static final String START = "WINDOW_START";
    private static final String END = "WINDOW_END";
    private static final int MOST_HOPS = 100_000;

    private final Binder binder;
    private final Pipeline pipeline;
    private final Pipeline input;

    /** Whether the groups are a materialized view's, which no window closes. */
    private final boolean staysOpen;

    private final List<Integer> keyColumns = new ArrayList<>();
    private final List<Aggregate> aggregates = new ArrayList<>();
    private final List<Field> fields = new ArrayList<>();
    private final List<Trend> trends = new ArrayList<>();

    /** What each key, and each placeholder of an aggregate, has become. */
    private final Map<Expression, Expression> results = new HashMap<>();

    /** For each ROWTIME of the input, its greatest value in the group. */
    private final Map<Expression, Expression> lastTimes = new HashMap<>();

    private final @Nullable Tumbling tumbling;

    /** Adds the grouping node to {@code pipeline}. Every clause of the SELECT must have been bound. */
    Grouping(
            Query.Select select,
            SelectList list,
            Binder binder,
            Pipeline pipeline,
            Lowering lowering,
            boolean staysOpen) {
        this.binder = binder;
        this.pipeline = pipeline;
        this.staysOpen = staysOpen;
        input = new Pipeline(pipeline.relation(List.of()));
        Query.GroupBy groupBy = select.groupBy();
        List<Expression> keys = groupBy == null ? List.of() : keys(groupBy, list);
        refuseSlidingFunctions();
        List<Expression> lowered = keys.stream().map(lowering::lower).toList();
        tumbling = groupBy == null || groupBy.kind() == GroupKind.TUMBLE ? tumbling(select, lowered) : null;
        for (int key = 0; key < keys.size(); key++) {
            results.put(withoutAssertions(keys.get(key)), addKey(lowered.get(key)));
        }
        for (Deferrals.Entry entry : binder.deferrals().all(Deferred.Aggregation.class)) {
            results.put(entry.placeholder(), addAggregate(lowering.lower((Deferred.Aggregation) entry.part())));
        }
        for (QueryColumn column : binder.scope().columns()) {
            if (column.isRowtime()) {
                lastTimes.put(
                        column.value(),
                        addAggregate(Aggregates.simple(Aggregate.Kind.MAX, column.value(), false, SqlType.TIMESTAMP)));
            }
        }
        PlanNode node = tumbling == null
                ? windowed(requireNonNull(groupBy))
                : new PlanNode.Tumble(
                        pipeline.node(),
                        tumbling,
                        List.copyOf(keyColumns),
                        List.copyOf(aggregates),
                        Columns.schema(fields));
        pipeline.restart(node, trends);
    }

    /** A binder that knows WINDOW_START and WINDOW_END, if the query is WINDOWED BY and has no such columns. */
    static Binder withWindowEdges(Binder binder, Query.@Nullable GroupBy groupBy) {
        if (groupBy == null || groupBy.kind() == GroupKind.TUMBLE) {
            return binder;
        }
        return binder.orElse(reference -> Optional.of(reference.last())
                .filter(name -> reference.parts().size() == 1 && (name.is(START) || name.is(END)))
                .map(name -> binder.deferrals()
                        .defer(new Deferred.WindowEdge(name.is(START)), SqlType.TIMESTAMP, name.span())));
    }

    /** The windows of a GROUP BY, or null for WINDOWED BY. */
    @Nullable
    Tumbling tumbling() {
        return tumbling;
    }

    /** How a value moved along the rows, before they were grouped. */
    Trend trendOfInput(Expression value) {
        return input.trend(value);
    }

    /** The value over a group's row. A bare ROWTIME that is no part of a key is the time of that row. */
    Expression ofGroup(Expression value) {
        Expression result = results.get(withoutAssertions(value));
        if (result != null) {
            return result;
        }
        if (value instanceof Call call) {
            return new Call(
                    call.operation(),
                    call.arguments().stream().map(this::ofGroup).toList(),
                    call.type());
        }
        if (value instanceof ColumnRef placeholder && Deferrals.isPlaceholder(placeholder)) {
            return deferredOfGroup(placeholder);
        }
        Binder.Origin origin = binder.origin(value);
        if (origin == null || value.isConstant()) {
            return value;
        }
        if (origin.column().isRowtime()) {
            return requireNonNull(lastTimes.get(value));
        }
        String name = Names.quote(origin.column().name());
        throw new SqlException(
                ErrorCode.NOT_GROUPED,
                origin.span(),
                "Column " + name + " is neither a key of the groups nor inside an aggregate",
                "Add it to " + (tumbling == null ? "PARTITION BY" : "GROUP BY") + ", or pick one value, as in MAX("
                        + name + ") or LAST_VALUE(" + name + ").");
    }

    private Expression deferredOfGroup(ColumnRef placeholder) {
        Deferrals.Entry entry = binder.deferrals().entry(placeholder);
        if (entry.part() instanceof Deferred.WindowEdge edge) {
            return pipeline.ref(fields.size() - (edge.start() ? 2 : 1));
        }
        Deferred.Existence existence = (Deferred.Existence) entry.part();
        List<Expression> operands =
                existence.operands().stream().map(this::ofGroup).toList();
        Deferred regrouped = new Deferred.Existence(existence.table(), existence.condition(), operands);
        Expression result = binder.deferrals().defer(regrouped, SqlType.BOOLEAN, entry.span());
        results.put(placeholder, result);
        return result;
    }

    private List<Expression> keys(Query.GroupBy groupBy, SelectList list) {
        Binder withAliases = list.withAliases(binder);
        boolean tumbles = groupBy.kind() == GroupKind.TUMBLE;
        List<Expression> keys = new ArrayList<>();
        for (Term term : groupBy.keys()) {
            Optional<Expression> item = tumbles ? SelectList.byOrdinal(term, list.items()) : Optional.empty();
            keys.add(binder.checkOfRow(
                    item.orElseGet(() -> withAliases.any(term)), tumbles ? "GROUP BY" : "PARTITION BY"));
        }
        // An empty table has no group even for a constant key, and an aggregate with no key at all would give a row.
        return keys.stream()
                .filter(key -> pipeline.finite() || !key.isConstant())
                .distinct()
                .toList();
    }

    private void refuseSlidingFunctions() {
        List<Deferrals.Entry> sliding = binder.deferrals().all(Deferred.Sliding.class);
        if (!sliding.isEmpty()) {
            throw new SqlException(
                    ErrorCode.MISPLACED,
                    sliding.get(0).span(),
                    "OVER cannot be used in a query that groups its rows",
                    "Give every aggregate an OVER, or group in a subquery and use OVER outside it.");
        }
    }

    private Tumbling tumbling(Query.Select select, List<Expression> keys) {
        boolean whole = pipeline.finite() || staysOpen;
        Tumbling window = whole ? Tumbling.WHOLE_INPUT : Trends.window(pipeline, keys);
        if (whole || !window.equals(Tumbling.WHOLE_INPUT)) {
            return window;
        }
        String bin = "STEP(ROWTIME BY INTERVAL '1' MINUTE)";
        if (select.groupBy() != null) {
            throw new SqlException(
                    ErrorCode.NOT_MONOTONIC,
                    select.groupBy().span(),
                    "GROUP BY on a stream needs a monotonic key, or no group would ever be complete",
                    "Add one, such as " + bin
                            + ". To go by a time in the data, make it the source's rowtime. For groups that stay open, use CREATE MATERIALIZED VIEW.");
        }
        if (select.having() != null) {
            throw new SqlException(
                    ErrorCode.MISPLACED, select.having().span(), "HAVING needs a GROUP BY", "To test rows, use WHERE.");
        }
        Span aggregate =
                binder.deferrals().all(Deferred.Aggregation.class).get(0).span();
        throw new SqlException(
                ErrorCode.NOT_MONOTONIC,
                aggregate,
                Wording.excerpt(aggregate) + " needs a window, since a stream never ends",
                "Add OVER (RANGE INTERVAL '1' MINUTE PRECEDING) to it, or GROUP BY " + bin + " to the query.");
    }

    /** A key that time alone decides is not looked up for each row. It is computed from the window's end. */
    private Expression addKey(Expression key) {
        Trend trend = pipeline.trend(key);
        if (!staysOpen && tumbling != null && tumbling.dataKeys().isEmpty() && trend.exact() && trend.time() != null) {
            return Trends.during(tumbling, trend.time());
        }
        int column = pipeline.column(key);
        keyColumns.add(column);
        return add(pipeline.field(column), tumbling == null ? Trend.NONE : trend.withoutTime());
    }

    private Expression addAggregate(Deferred.Aggregation aggregation) {
        aggregates.add(aggregation.over(pipeline));
        return add(aggregation.field(pipeline), Trend.NONE);
    }

    private Expression add(Field field, Trend trend) {
        fields.add(field);
        trends.add(trend);
        return new ColumnRef(fields.size() - 1, field.type());
    }

    private PlanNode windowed(Query.GroupBy groupBy) {
        if (pipeline.finite()) {
            throw new SqlException(
                    ErrorCode.INVALID_WINDOW, groupBy.span(), "Only a stream can be WINDOWED BY", "Use GROUP BY.");
        }
        Constants constants = binder.queries().constants();
        boolean session = groupBy.kind() == GroupKind.SESSION;
        long length = constants.positiveLength(groupBy.lengths().get(0), session ? "A GAP" : "A RANGE");
        Expression range = new Expression.Literal(SqlType.interval(TimeField.SECOND, TimeField.SECOND), length);
        Expression start = Expressions.arithmetic(Operation.SUBTRACT, new Expression.Rowtime(), range);
        add(new Field(START, SqlType.TIMESTAMP), session ? Trend.NONE : Trends.of(start, List.of()));
        add(new Field(END, SqlType.TIMESTAMP), Trend.ROWTIME);
        List<Integer> keys = List.copyOf(keyColumns);
        Schema schema = Columns.schema(fields);
        if (groupBy.kind() != GroupKind.HOP) {
            return session
                    ? new PlanNode.Session(pipeline.node(), length, keys, List.copyOf(aggregates), schema)
                    : new PlanNode.Stagger(pipeline.node(), length, keys, List.copyOf(aggregates), schema);
        }
        long every = constants.positiveLength(groupBy.lengths().get(1), "EVERY");
        if (length / every > MOST_HOPS) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    groupBy.span(),
                    "A row may fall in at most " + MOST_HOPS + " windows of a HOP",
                    "Lengthen EVERY, or use OVER for a result at every row.");
        }
        return new PlanNode.Hop(pipeline.node(), length, every, keys, List.copyOf(aggregates), schema);
    }

    /** MONOTONIC(x) is the same value as x. */
    private static Expression withoutAssertions(Expression value) {
        if (!(value instanceof Call call)) {
            return value;
        }
        List<Expression> arguments = new ArrayList<>();
        for (Expression argument : call.arguments()) {
            arguments.add(withoutAssertions(argument));
        }
        return call.operation() == Operation.MONOTONIC
                ? arguments.get(0)
                : new Call(call.operation(), arguments, call.type());
    }
}
