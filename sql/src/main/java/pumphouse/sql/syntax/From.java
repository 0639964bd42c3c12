package pumphouse.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.text.Span;

/** What a SELECT reads. */
public sealed interface From {
    Span span();

    /** Where rows come from. */
    sealed interface Input {}

    /** A stream, table or view. */
    record Named(Name name) implements Input {}

    /** {@code CHANGES(table)}. */
    record ChangesOf(Name table) implements Input {}

    /** A query in brackets. */
    record Subquery(Query query) implements Input {}

    /** {@code TABLE(f(...))}. */
    record TableCall(Term.Call call) implements Input {}

    /** An input, with what may follow it. {@code columns} is empty where the alias lists none. */
    record Aliased(
            Input input, @Nullable Window window, @Nullable Name alias, List<Name> columns, Span span)
            implements From {}

    /** A join. A comma and CROSS JOIN are inner joins with no condition. {@code span} is the right side's. */
    record Join(
            From left,
            From right,
            boolean keepsLeft,
            boolean keepsRight,
            boolean natural,
            List<Name> using,
            @Nullable Term condition,
            Span span)
            implements From {}
}
