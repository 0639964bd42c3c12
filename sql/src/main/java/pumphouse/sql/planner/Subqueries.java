package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.List;
import pumphouse.rows.SqlType;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.ColumnRef;
import pumphouse.sql.expression.Expression.Literal;
import pumphouse.sql.expression.Expressions;
import pumphouse.sql.expression.Operation;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.syntax.Query;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** Binds {@code EXISTS (query)} and {@code IN (query)}, whose WHERE may refer to the row that asks. */
final class Subqueries {
    private final Binder outer;
    private final List<Expression> operands = new ArrayList<>();
    private final List<Expression> correlation = new ArrayList<>();

    private Subqueries(Binder outer) {
        this.outer = outer;
    }

    static Expression bind(Term.Membership term, Binder binder) {
        return new Subqueries(binder).test(term);
    }

    /** The subquery's binder, able to name the outer row as well. */
    Binder correlating(Binder inner) {
        return inner.orElse(reference -> outer.lookUp(reference)
                .map(value -> inner.deferrals().defer(new Deferred.Outer(value), value.type(), reference.span())));
    }

    /** Takes over a condition of the subquery's WHERE if it refers to the outer row, and says whether it did. */
    boolean adopt(Expression condition, Deferrals deferrals, Lowering lowering) {
        int before = operands.size();
        Expression adopted = Columns.replace(
                condition,
                column -> Deferrals.isPlaceholder(column)
                                && deferrals.entry(column).part() instanceof Deferred.Outer part
                        ? operand(part.value())
                        : lowering.lower(column));
        return operands.size() > before && correlation.add(adopted);
    }

    boolean isCorrelated() {
        return !correlation.isEmpty();
    }

    private Expression test(Term.Membership term) {
        Expression sought = term.operand() == null ? null : outer.bind(term.operand());
        Relation table = term.query() instanceof Query.Select select
                ? new SelectPlanner(outer.queries(), select, this).plan(null)
                : outer.queries().plan(term.query());
        if (!table.finite()) {
            throw new SqlException(
                    ErrorCode.NOT_FINITE,
                    term.query().span(),
                    (sought == null ? "EXISTS" : "IN") + " cannot search a stream, which never ends",
                    "It takes a query of reference tables or VALUES. Join the stream with a window instead.");
        }
        if (sought == null) {
            return exists(table, Literal.of(true), term.span());
        }
        if (table.columns().size() != 1) {
            throw new SqlException(
                    ErrorCode.COLUMN_COUNT,
                    term.query().span(),
                    "The query of IN must give one column, not "
                            + table.columns().size(),
                    "To compare several, use EXISTS with a WHERE.");
        }
        Expression member = table.columns().get(0).value();
        Expression found = exists(table, Expressions.compare(Operation.EQUAL, operand(sought), member), term.span());
        // Where nothing is equal, a NULL on either side of some comparison leaves the answer unknown.
        Expression unknown = Expressions.or(List.of(
                exists(table, Expressions.isNull(member), term.span()),
                Expressions.and(List.of(Expressions.isNull(sought), exists(table, Literal.of(true), term.span())))));
        return Expressions.caseWhen(
                List.of(found, unknown), List.of(Literal.of(true), Literal.NULL), Literal.of(false));
    }

    private Expression operand(Expression value) {
        operands.add(value);
        return new ColumnRef(-operands.size(), value.type());
    }

    private Expression exists(Relation table, Expression condition, Span span) {
        List<Expression> conditions = new ArrayList<>(correlation);
        conditions.add(condition);
        Deferred part = new Deferred.Existence(table, Expressions.and(conditions), List.copyOf(operands));
        return outer.deferrals().defer(part, SqlType.BOOLEAN, span);
    }
}
