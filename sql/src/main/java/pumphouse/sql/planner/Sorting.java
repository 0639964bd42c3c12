package pumphouse.sql.planner;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.Casts;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.SortKey;
import pumphouse.sql.plan.Tumbling;
import pumphouse.sql.syntax.Query;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** Plans an ORDER BY: of a table, of each window of a stream, or by a time in the data. */
final class Sorting {
    private final Query.Ordered ordered;
    private final Binder binder;
    private final List<Query.SortItem> written;
    private final List<Expression> keys = new ArrayList<>();

    /** How many leading keys only say where the windows end. */
    private int skipped;

    private boolean followsGroups;

    Sorting(Query.Ordered ordered, Binder binder, List<QueryColumn> items) {
        this.ordered = ordered;
        this.binder = binder;
        written = ordered.keys();
        for (Query.SortItem item : written) {
            if (item.within() != null && !keys.isEmpty()) {
                throw invalid(
                        item.within().span(), "Only the first key can have WITHIN", "Move that key to the front.");
            }
            Expression key = SelectList.byOrdinal(item.key(), items)
                    .or(() -> byAlias(item.key(), items))
                    .orElseGet(() -> binder.any(item.key()));
            checkKey(key, item, binder);
            keys.add(key);
        }
    }

    /** Refuses a key that cannot be put in order. */
    static void checkKey(Expression key, Query.SortItem item, Binder binder) {
        if (key.type().kind() == TypeKind.GEO_POINT) {
            throw new SqlException(
                    ErrorCode.TYPE_MISMATCH, item.key().span(), "Points have no order", "Sort by a geohash.");
        }
        binder.checkOrderIsPlain(List.of(key));
    }

    /** Here the name of an item comes before that of a column, but ROWTIME is still the input's. */
    private static Optional<Expression> byAlias(Term key, List<QueryColumn> items) {
        if (!(key instanceof Term.Reference name)
                || name.parts().size() > 1
                || name.last().is(QueryColumn.ROWTIME)) {
            return Optional.empty();
        }
        List<Expression> found = Scope.matching(items, QueryColumn::name, name.last()).stream()
                .map(QueryColumn::value)
                .distinct()
                .toList();
        return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
    }

    void forbid(Predicate<Deferred> forbidden, String clause) {
        keys.forEach(key -> binder.deferrals().forbid(key, forbidden, clause));
    }

    /**
     * Restates the keys over groups. A first key of time cuts windows by when the grouped rows came, so a sort by the
     * grouping's own window, or by no window at all, adds no delay.
     */
    void follow(Grouping grouping) {
        followsGroups = true;
        Tumbling window = grouping.tumbling();
        Expression time =
                keys.isEmpty() ? null : grouping.trendOfInput(keys.get(0)).time();
        for (int key = 0; key < keys.size(); key++) {
            if (key > 0 || time == null || window == null || isByTime()) {
                keys.set(key, grouping.ofGroup(keys.get(key)));
            } else if (time instanceof Expression.Rowtime
                    || window.timeKeys().equals(List.of(time))
                    || !window.dataKeys().isEmpty()) {
                keys.set(0, new Expression.Rowtime());
            } else {
                keys.set(0, Trends.during(window, time));
            }
        }
    }

    /** Computes the keys. This comes before DISTINCT, which changes what sliding functions see. */
    void lower(Pipeline pipeline, Lowering lowering) {
        keys.replaceAll(lowering::lower);
        skipped = !keys.isEmpty()
                        && !pipeline.finite()
                        && pipeline.trend(keys.get(0)).isMonotonic()
                ? 1
                : 0;
    }

    /** {@code items} are columns of the pipeline by now. */
    void sort(Pipeline pipeline, List<QueryColumn> items) {
        if (isByTime()) {
            sortByTime(pipeline, items);
        } else if (pipeline.finite()) {
            pipeline.extend(groupSort(pipeline, Tumbling.WHOLE_INPUT));
        } else {
            sortWindows(pipeline);
        }
    }

    private boolean isByTime() {
        return !written.isEmpty() && written.get(0).within() != null;
    }

    private void sortWindows(Pipeline pipeline) {
        Trend first = keys.isEmpty() ? Trend.NONE : pipeline.trend(keys.get(0));
        if (!first.isMonotonic() && !followsGroups) {
            throw new SqlException(
                    ErrorCode.NOT_MONOTONIC,
                    keys.isEmpty() ? ordered.span() : written.get(0).key().span(),
                    keys.isEmpty()
                            ? "LIMIT on a stream needs windows to count rows in"
                            : "ORDER BY on a stream must begin with a monotonic key, or the sort would never end",
                    "Begin with ORDER BY FLOOR(ROWTIME TO MINUTE), or sort a time in the data WITHIN an interval.");
        }
        if (first.isMonotonic() && written.get(0).descending() == first.direction() > 0) {
            binder.queries()
                    .compilation()
                    .warn(
                            ErrorCode.NO_EFFECT,
                            written.get(0).key().span(),
                            "Windows always come in the order of time, whichever way this key is sorted",
                            "Only the keys after the first put rows in order.");
        }
        boolean everyInstant = first.time() != null && first.steps() == Trend.Steps.NONE;
        if (everyInstant && keys.size() == 1 && ordered.limit() == Long.MAX_VALUE) {
            return;
        }
        boolean byGroups = followsGroups && (everyInstant || !first.isMonotonic() || isDataKeyOfGroups(first));
        Tumbling window = byGroups ? null : Trends.window(pipeline, keys.subList(0, 1));
        PlanNode sort = groupSort(pipeline, window);
        pipeline.retime(sort, column -> trendAfter(window, pipeline.trend(pipeline.ref(column)), column));
    }

    private boolean isDataKeyOfGroups(Trend first) {
        return first.time() == null && keys.get(0) instanceof Expression.ColumnRef;
    }

    private static Trend trendAfter(@Nullable Tumbling window, Trend before, int column) {
        Expression time = before.time();
        if (window == null) {
            return time == null ? Trend.NONE : before;
        }
        if (time != null && window.timeKeys().contains(time)) {
            Trend after = Trends.of(Trends.during(window, time), List.of());
            return before.exact() ? after : after.approximately();
        }
        return window.dataKeys().contains(column) ? before : Trend.NONE;
    }

    private PlanNode groupSort(Pipeline pipeline, @Nullable Tumbling window) {
        List<SortKey> sortKeys = sortKeys(pipeline, skipped);
        return new PlanNode.GroupSort(
                pipeline.node(), window, sortKeys, ordered.limit(), ordered.withTies(), pipeline.schema());
    }

    private void sortByTime(Pipeline pipeline, List<QueryColumn> items) {
        Query.SortItem first = written.get(0);
        Span span = first.key().span();
        long within = binder.queries().constants().length(requireNonNull(first.within()), "WITHIN");
        if (keys.get(0) instanceof Expression.Rowtime || first.descending() || pipeline.finite()) {
            throw invalid(
                    span,
                    "WITHIN sorts a stream by a rising time in its data",
                    "Name a TIMESTAMP column other than ROWTIME, without DESC.");
        }
        if (ordered.limit() != Long.MAX_VALUE) {
            throw invalid(ordered.span(), "LIMIT cannot follow WITHIN", "It counts the rows of each window.");
        }
        Expression key = keys.get(0);
        Expression time = key.type().kind().isText() ? Casts.cast(key, SqlType.TIMESTAMP) : key;
        int column = pipeline.column(Insertion.asRowtime(QueryColumn.of(QueryColumn.ROWTIME, time, span)));
        if (items.stream().noneMatch(item -> item.isRowtime() && item.value().equals(pipeline.ref(column)))) {
            throw invalid(
                    span,
                    "The key of WITHIN becomes the time of the row, and must be selected as that",
                    "Add " + Wording.excerpt(span) + " AS ROWTIME to the select list.");
        }
        List<SortKey> further = sortKeys(pipeline, 1);
        pipeline.retime(
                new PlanNode.TimeSort(pipeline.node(), column, within, further, pipeline.schema()),
                other -> other == column ? Trend.ROWTIME : Trend.NONE);
    }

    private List<SortKey> sortKeys(Pipeline pipeline, int from) {
        List<SortKey> sortKeys = new ArrayList<>();
        for (int key = from; key < keys.size(); key++) {
            Query.SortItem item = written.get(key);
            sortKeys.add(new SortKey(pipeline.column(keys.get(key)), item.descending(), item.nullsFirst()));
        }
        return List.copyOf(sortKeys);
    }

    private static SqlException invalid(Span span, String message, String hint) {
        return new SqlException(ErrorCode.INVALID_WINDOW, span, message, hint);
    }
}
