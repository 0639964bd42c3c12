package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expressions;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.Tumbling;
import pumphouse.sql.syntax.Query;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/** Plans one SELECT: FROM, WHERE, groups and HAVING or else sliding windows, the items, DISTINCT, ORDER BY. */
final class SelectPlanner {
    private final Query.Select select;
    private final @Nullable Subqueries enclosing;
    private final Pipeline pipeline;
    private final Binder binder;
    private final Lowering lowering;
    private boolean groupsStayOpen;

    /** {@code enclosing} is the IN or EXISTS that this is the query of, if any. */
    SelectPlanner(QueryPlanner queries, Query.Select select, @Nullable Subqueries enclosing) {
        this.select = select;
        this.enclosing = enclosing;
        Windows windows = new Windows(select.windows(), queries);
        Relation input = new FromPlanner(queries, windows).plan(select.from(), select.where());
        pipeline = new Pipeline(input);
        binder = Grouping.withWindowEdges(new Binder(queries, new Scope(input), windows), select.groupBy());
        lowering = new Lowering(pipeline, binder);
    }

    /** Plans the outermost SELECT of a materialized view, where GROUP BY makes groups that never close. */
    Relation planView() {
        Query.GroupBy groupBy = select.groupBy();
        groupsStayOpen = !pipeline.finite() && (groupBy == null || groupBy.kind() == Query.GroupKind.TUMBLE);
        if (select.distinct()) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    select.span(),
                    "A view cannot be SELECT DISTINCT",
                    "GROUP BY its columns instead.");
        }
        return plan(null);
    }

    Relation plan(Query.@Nullable Ordered ordered) {
        if (select.where() != null) {
            where(select.where());
        }
        SelectList list = new SelectList(select.items(), binder);
        list.filters().forEach(filter -> pipeline.filter(lowering.lower(filter)));
        Term having = select.having();
        Expression kept = having == null
                ? Expression.Literal.of(true)
                : Binder.condition(list.withAliases(binder).any(having), having, "HAVING");
        Sorting sorting = ordered == null ? null : new Sorting(ordered, list.withAliases(binder), list.items());
        List<QueryColumn> items = list.items();
        boolean grouped = select.groupBy() != null
                || having != null
                || !binder.deferrals().all(Deferred.Aggregation.class).isEmpty();
        checkCorrelation(grouped);
        if (grouped) {
            if (groupsStayOpen) {
                checkKeepable(list, kept);
            }
            Grouping grouping = new Grouping(select, list, binder, pipeline, lowering, groupsStayOpen);
            if (sorting != null) {
                sorting.follow(grouping);
            }
            items = items.stream()
                    .map(item -> item.withValue(grouping.ofGroup(item.value())))
                    .toList();
            pipeline.filter(lowering.lower(grouping.ofGroup(kept)));
        }
        items = items.stream()
                .map(item -> item.withValue(lowering.lower(item.value())))
                .toList();
        if (sorting != null) {
            sorting.lower(pipeline, lowering);
        }
        return finish(list, items, sorting);
    }

    private void checkKeepable(SelectList list, Expression kept) {
        for (Deferrals.Entry entry : binder.deferrals().all(Deferred.Aggregation.class)) {
            ViewPlanner.checkMergeable(((Deferred.Aggregation) entry.part()).shape(), entry.span());
        }
        boolean looksUp = Stream.concat(list.items().stream().map(QueryColumn::value), Stream.of(kept))
                .anyMatch(value -> value.contains(this::isLookUp));
        if (list.timeItem() >= 0 || looksUp) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    select.span(),
                    "The groups of a view can neither set ROWTIME nor be tested by a subquery",
                    "Do that before grouping, in a subquery in FROM.");
        }
    }

    private boolean isLookUp(Expression leaf) {
        return Deferrals.isPlaceholder(leaf)
                && binder.deferrals().entry((Expression.ColumnRef) leaf).part() instanceof Deferred.Existence;
    }

    private void where(Term where) {
        Binder reader = enclosing == null ? binder : enclosing.correlating(binder);
        Expression condition = Binder.condition(reader.ofRow(where, "WHERE"), where, "WHERE");
        List<Expression> own = new ArrayList<>();
        for (Expression conjunct : Columns.conjuncts(condition)) {
            if (conjunct.contains(Deferrals::isPlaceholder)) {
                // A row that the earlier conditions remove is spared the look-up, and cannot fail in it.
                pipeline.filter(Expressions.and(own));
                own.clear();
            }
            if (enclosing == null || !enclosing.adopt(conjunct, binder.deferrals(), lowering)) {
                own.add(lowering.lower(conjunct));
            }
        }
        pipeline.filter(Expressions.and(own));
    }

    private void checkCorrelation(boolean grouped) {
        if (enclosing != null
                && enclosing.isCorrelated()
                && (grouped || !binder.deferrals().all(Deferred.Sliding.class).isEmpty())) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    select.span(),
                    "A subquery that refers to the query around it cannot aggregate",
                    "Aggregate in a subquery in its FROM, and compare in its WHERE.");
        }
    }

    private Relation finish(SelectList list, List<QueryColumn> items, @Nullable Sorting sorting) {
        List<QueryColumn> columns = new ArrayList<>();
        for (QueryColumn item : items) {
            columns.add(item.withValue(pipeline.ref(pipeline.column(item.value(), item.name()))));
        }
        // Neither IN nor EXISTS can tell duplicates, and the one that is kept might not be the one that correlates.
        if (select.distinct() && enclosing == null) {
            distinct(list, columns);
        }
        if (sorting != null) {
            sorting.sort(pipeline, columns);
        }
        int time = list.timeItem();
        if (time >= 0) {
            pipeline.setRowtime(columns.get(time).value());
        } else if (sorting != null) {
            for (int item = 0; item < columns.size(); item++) {
                if (list.isOutputTime(item)) {
                    columns.set(
                            item, columns.get(item).withValue(pipeline.ref(pipeline.column(new Expression.Rowtime()))));
                }
            }
        }
        return pipeline.relation(columns);
    }

    /** Rows are forgotten when time changes an item; failing that when the data does; failing that with ROWTIME. */
    private void distinct(SelectList list, List<QueryColumn> columns) {
        List<Expression> compared = IntStream.range(0, columns.size())
                .filter(item -> !list.isRowtime(item))
                .mapToObj(item -> columns.get(item).value())
                .toList();
        Tumbling window = pipeline.finite() ? Tumbling.WHOLE_INPUT : Trends.window(pipeline, compared);
        if (!window.timeKeys().isEmpty()) {
            window = new Tumbling(window.timeKeys(), window.endsInclusively(), List.of());
        } else if (!pipeline.finite() && window.dataKeys().isEmpty()) {
            if (compared.size() == columns.size()) {
                throw new SqlException(
                        ErrorCode.NOT_MONOTONIC,
                        select.span(),
                        "DISTINCT on a stream needs a monotonic item, to know when it can forget rows",
                        "Select one, such as FLOOR(ROWTIME TO MINUTE).");
            }
            window = Trends.window(pipeline, List.of(new Expression.Rowtime()));
        }
        List<Integer> keys = pipeline.columns(compared).stream().distinct().toList();
        pipeline.extend(new PlanNode.Distinct(pipeline.node(), window, keys, pipeline.schema()));
    }
}
