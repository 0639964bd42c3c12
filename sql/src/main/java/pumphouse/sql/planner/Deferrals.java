package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import pumphouse.rows.SqlType;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.ColumnRef;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/**
 * The deferred parts of one query's expressions. Until its node is built, each stands in its expression as a
 * placeholder: a column with a negative number.
 */
final class Deferrals {
    /** A deferred part, its placeholder, and where it was first written. */
    record Entry(Deferred part, ColumnRef placeholder, Span span) {}

    private final List<Entry> entries = new ArrayList<>();
    private final Map<Deferred, Entry> shared = new HashMap<>();
    private final IdentityHashMap<Expression, Span> places = new IdentityHashMap<>();

    static boolean isPlaceholder(Expression leaf) {
        return leaf instanceof ColumnRef column && column.index() < 0;
    }

    /** Equal functions share a placeholder. Subqueries do not, since their plans are costly to compare. */
    Expression defer(Deferred part, SqlType type, Span span) {
        Supplier<Entry> added = () -> {
            entries.add(new Entry(part, new ColumnRef(-1 - entries.size(), type), span));
            return entries.get(entries.size() - 1);
        };
        Entry entry =
                part instanceof Deferred.Existence ? added.get() : shared.computeIfAbsent(part, key -> added.get());
        Expression use = new ColumnRef(entry.placeholder().index(), type);
        places.put(use, span);
        return use;
    }

    Entry entry(ColumnRef placeholder) {
        return entries.get(-1 - placeholder.index());
    }

    List<Entry> all(Class<? extends Deferred> kind) {
        return entries.stream().filter(entry -> kind.isInstance(entry.part())).toList();
    }

    /** Refuses a value with a part that {@code clause} has no way to compute. */
    void forbid(Expression value, Predicate<Deferred> forbidden, String clause) {
        for (Expression argument : value.arguments()) {
            forbid(argument, forbidden, clause);
        }
        if (!(value instanceof ColumnRef column && isPlaceholder(column))) {
            return;
        }
        Entry entry = entry(column);
        if (forbidden.test(entry.part())) {
            Span span = places.getOrDefault(value, entry.span());
            throw new SqlException(
                    ErrorCode.MISPLACED,
                    span,
                    Wording.excerpt(span) + " cannot be used in " + clause,
                    entry.part() instanceof Deferred.Aggregation && clause.equals("WHERE")
                            ? "WHERE tests single rows. Test groups in HAVING."
                            : "Compute it in a subquery, and use that column here.");
        }
        if (entry.part() instanceof Deferred.Existence existence) {
            existence.operands().forEach(operand -> forbid(operand, forbidden, clause));
        }
    }
}
