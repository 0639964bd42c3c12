package pumphouse.sql.planner;

import java.math.BigDecimal;
import java.util.function.DoublePredicate;
import pumphouse.rows.TimeField;
import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.Expression.Literal;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/** Reads the terms that shape a plan, and so must be literals. {@code what} begins the message for one that is wrong. */
final class Constants {
    /** A thousand years, so that sums of times and lengths cannot overflow. */
    private static final long LONGEST = 1000 * 366 * TimeField.DAY.size();

    private final QueryPlanner queries;

    Constants(QueryPlanner queries) {
        this.queries = queries;
    }

    /** A length of time that may be zero, in milliseconds. */
    long length(Term term, String what) {
        Literal literal = literal(term, what);
        if (literal.type().kind() != TypeKind.DAY_TIME_INTERVAL || !(literal.value() instanceof Long millis)) {
            throw invalid(
                    term, what, "an interval of days, hours, minutes or seconds", "For example: INTERVAL '5' MINUTE.");
        }
        if (millis < 0 || millis > LONGEST) {
            throw invalid(term, what, "from zero to a thousand years", "Give a length of time, with no sign.");
        }
        return millis;
    }

    long positiveLength(Term term, String what) {
        long millis = length(term, what);
        if (millis == 0) {
            throw invalid(term, what, "longer than zero", "For example: INTERVAL '5' MINUTE.");
        }
        return millis;
    }

    int whole(Term term, String what, int least, int most) {
        Literal literal = literal(term, what);
        if (literal.type().kind().isInteger()
                && literal.value() instanceof Long value
                && value >= least
                && value <= most) {
            return value.intValue();
        }
        throw invalid(term, what, "a whole number from " + least + " to " + most, "Choose one in that range.");
    }

    /** {@code range} says in words what {@code allowed} accepts. */
    double number(Term term, String what, String range, DoublePredicate allowed) {
        Literal literal = literal(term, what);
        if (literal.type().kind().isNumber() && literal.value() instanceof Long word) {
            double value = literal.type().kind().isFloating()
                    ? Double.longBitsToDouble(word)
                    : BigDecimal.valueOf(word, literal.type().scale()).doubleValue();
            if (allowed.test(value)) {
                return value;
            }
        }
        throw invalid(term, what, "a number " + range, "Choose one in that range.");
    }

    String text(Term term, String what) {
        if (literal(term, what).value() instanceof String text) {
            return text;
        }
        throw invalid(term, what, "text", "Put it in single quotes.");
    }

    boolean truth(Term term, String what) {
        Literal literal = literal(term, what);
        if (literal.type().kind() != TypeKind.BOOLEAN || literal.value() == null) {
            throw invalid(term, what, "TRUE or FALSE", "Write it without quotes.");
        }
        return literal.equals(Literal.of(true));
    }

    private Literal literal(Term term, String what) {
        Binder binder = new Binder(queries, Scope.EMPTY).orElse(name -> {
            throw notLiteral(term, what);
        });
        if (binder.any(term) instanceof Literal literal) {
            return literal;
        }
        throw notLiteral(term, what);
    }

    private static SqlException notLiteral(Term term, String what) {
        return new SqlException(
                ErrorCode.NOT_CONSTANT,
                term.span(),
                what + " must be a literal, not " + Wording.excerpt(term.span()),
                "Write the value out. Text, such as a column's name, goes in single quotes.");
    }

    private static SqlException invalid(Term term, String what, String wanted, String hint) {
        return new SqlException(
                ErrorCode.INVALID_ARGUMENT,
                term.span(),
                what + " must be " + wanted + ", not " + Wording.excerpt(term.span()),
                hint);
    }
}
