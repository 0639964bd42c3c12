package pumphouse.sql.planner;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.ColumnRef;
import pumphouse.sql.plan.Budget;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.plan.JoinCondition;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.SlidingFunction;
import pumphouse.sql.plan.SortKey;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** Adds to a pipeline the nodes that compute sliding functions and subqueries, in place of their placeholders. */
final class Lowering {
    private final Pipeline pipeline;
    private final Deferrals deferrals;
    private final Budget budget;
    private final Map<ColumnRef, Expression> lowered = new HashMap<>();

    private boolean slid;

    Lowering(Pipeline pipeline, Binder binder) {
        this.pipeline = pipeline;
        deferrals = binder.deferrals();

        budget = binder.queries().compilation().budget();
    }

    /** The value over the pipeline's row. Any aggregates of groups must have been replaced already. */
    Expression lower(Expression value) {
        return Columns.replace(value, column -> Deferrals.isPlaceholder(column) ? placeholder(column) : column);
    }

    private Expression placeholder(ColumnRef placeholder) {
        if (!lowered.containsKey(placeholder)) {
            Deferrals.Entry entry = deferrals.entry(placeholder);
            if (entry.part() instanceof Deferred.Existence existence) {
                lowered.put(placeholder, exists(existence, entry.span()));
            } else if (entry.part() instanceof Deferred.Sliding && !slid) {
                slid = true;
                slide();
            } else {
                throw new SqlException(
                        ErrorCode.UNSUPPORTED,
                        entry.span(),
                        Wording.excerpt(entry.span()) + " is not supported at this depth of subqueries",
                        "Only a subquery's own WHERE can refer to the query around it.");
            }
        }
        return requireNonNull(lowered.get(placeholder));
    }

    private Expression exists(Deferred.Existence existence, Span span) {
        List<Expression> operands =
                existence.operands().stream().map(this::lower).toList();
        int width = pipeline.width();
        budget.spend(width, span);
        Expression condition = Columns.replace(
                existence.condition(),
                column -> column.index() < 0
                        ? operands.get(-1 - column.index())
                        : new ColumnRef(width + column.index(), column.type()));
        Pipeline table = new Pipeline(existence.table());
        JoinCondition split = JoinConditions.split(condition, pipeline, table);
        Schema schema = Columns.append(pipeline.schema(), List.of(new Field("EXISTS", SqlType.BOOLEAN)));
        pipeline.extend(
                new PlanNode.TableJoin(pipeline.node(), table.node(), PlanNode.TableJoinKind.EXISTS, split, schema));
        return pipeline.ref(schema.size() - 1);
    }

    /** One node for each PARTITION BY. All arguments are computed first, so a failing row enters no window. */
    private void slide() {
        record Member(ColumnRef placeholder, SlidingFunction function, Field field) {}
        Map<List<Integer>, List<Member>> partitions = new LinkedHashMap<>();
        for (Deferrals.Entry entry : deferrals.all(Deferred.Sliding.class)) {
            if (entry.part() instanceof Deferred.Ranking) {
                continue;
            }
            Deferred.Sliding sliding = (Deferred.Sliding) entry.part();
            List<Integer> keys =
                    sliding.partition().stream().map(this::column).sorted().toList();
            Field field = new Field(
                    Wording.excerpt(entry.span()).replace("\"", ""),
                    entry.placeholder().type());
            budget.spend(partitions.containsKey(keys) ? 1 : pipeline.width(), entry.span());
            partitions
                    .computeIfAbsent(keys, first -> new ArrayList<>())
                    .add(new Member(entry.placeholder(), function(sliding), field));
        }
        partitions.forEach((keys, members) -> {
            int column = pipeline.width();
            pipeline.extend(new PlanNode.Over(
                    pipeline.node(),
                    keys,
                    members.stream().map(Member::function).toList(),
                    Columns.append(
                            pipeline.schema(),
                            members.stream().map(Member::field).toList())));
            for (Member member : members) {
                lowered.put(member.placeholder(), pipeline.ref(column++));
            }
        });
        deferrals.all(Deferred.Ranking.class).forEach(this::rank);
    }

    /** The node has no limit yet. It is an error unless {@link RankedView} gives it one. */
    private void rank(Deferrals.Entry entry) {
        Deferred.Ranking ranking = (Deferred.Ranking) entry.part();
        List<Integer> keys = ranking.partition().stream().map(this::column).toList();
        List<SortKey> order = new ArrayList<>();
        boolean newestFirst = false;
        for (SortKey direction : ranking.order()) {
            int column = column(ranking.keys().get(order.size()));
            order.add(new SortKey(column, direction.descending(), direction.nullsFirst()));
            newestFirst |= direction.descending()
                    && pipeline.trend(pipeline.ref(column)).equals(Trend.ROWTIME);
        }
        Schema schema = Columns.append(pipeline.schema(), List.of(new Field("ROW_NUMBER", SqlType.BIGINT)));
        pipeline.extend(
                new PlanNode.Rank(pipeline.node(), keys, List.copyOf(order), newestFirst, RankedView.NO_LIMIT, schema));
        lowered.put(entry.placeholder(), pipeline.ref(schema.size() - 1));
    }

    private SlidingFunction function(Deferred.Sliding sliding) {
        if (sliding instanceof Deferred.Navigation call) {
            return new SlidingFunction.Navigation(
                    call.direction(),
                    column(call.argument()),
                    pipeline.column(lower(call.offset()), "OFFSET"),
                    call.offset() instanceof Expression.Literal literal && literal.value() instanceof Long rows
                            ? rows
                            : -1,
                    call.fallback() == null ? -1 : column(call.fallback()),
                    call.ignoreNulls(),
                    call.frame());
        }
        Deferred.SlidingAggregation call = (Deferred.SlidingAggregation) sliding;
        return new SlidingFunction.OfAggregate(lower(call.aggregation()).over(pipeline), call.frame());
    }

    Deferred.Aggregation lower(Deferred.Aggregation aggregation) {
        Expression argument = aggregation.argument();
        return argument == null ? aggregation : new Deferred.Aggregation(aggregation.shape(), lower(argument));
    }

    /** The column that holds the value. */
    int column(Expression value) {
        return pipeline.column(lower(value));
    }
}
