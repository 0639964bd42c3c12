package pumphouse.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.text.Span;

/** Something that gives rows. */
public sealed interface Query {
    Span span();

    /** A SELECT, without its ORDER BY. */
    record Select(
            boolean distinct,
            List<Item> items,
            From from,
            @Nullable Term where,
            @Nullable GroupBy groupBy,
            @Nullable Term having,
            List<NamedWindow> windows,
            Span span)
            implements Query {}

    /** Rows of constants. */
    record Values(List<Term.Row> rows, Span span) implements Query {}

    /** Queries combined from left to right. */
    record Combination(Query first, List<Combined> rest, Span span) implements Query {}

    /** A query with ORDER BY, LIMIT or both. {@code limit} is {@link Long#MAX_VALUE} where there is none. */
    record Ordered(Query query, List<SortItem> keys, long limit, boolean withTies, Span span) implements Query {}

    /** A query that follows WITH. */
    record With(List<Statement.CreateView> views, Query query, Span span) implements Query {}

    /** How two queries combine. */
    enum SetOperator {
        UNION_ALL,
        UNION,
        INTERSECT,
        EXCEPT
    }

    /** One further operand of a {@link Combination}. {@code span} is the operator's. */
    record Combined(SetOperator operator, Query query, Span span) {}

    /** One entry of a select list. */
    sealed interface Item {}

    /** {@code *}, after any names that qualify it. */
    record Star(List<Name> qualifier, Span span) implements Item {}

    /** An expression in a select list. */
    record Selected(Term term, @Nullable Name alias) implements Item {}

    /** How rows are put in groups. */
    enum GroupKind {
        TUMBLE,
        STAGGER,
        HOP,
        SESSION
    }

    /** GROUP BY, which tumbles, or WINDOWED BY with its {@code lengths} of time in the order that they are written. */
    record GroupBy(GroupKind kind, List<Term> keys, List<Term> lengths, Span span) {}

    /** One entry of a WINDOW clause. */
    record NamedWindow(Name name, Window window) {}

    /** One key of an ORDER BY. {@code within} makes it a T-sort. */
    record SortItem(
            Term key,
            boolean descending,
            boolean nullsFirst,
            @Nullable Term within) {}
}
