package pumphouse.sql.plan;

import java.util.List;
import java.util.function.Supplier;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/**
 * Bounds the work and the stack of a compilation. Views and functions are written out wherever they are used, so a
 * short text can stand for an enormous plan.
 */
public final class Budget {
    private static final long MOST_WORK = 2_000_000;
    private static final int DEEPEST_RECURSION = 20_000;
    private static final int MOST_COLUMNS = 10_000;
    private static final int MOST_STEPS = 10_000;
    private static final int LONGEST_PATH = 1_100;

    private long work;
    private int depth;

    /** Accounts for so many parts of expressions, or columns of nodes. */
    public void spend(int parts, Span span) {
        work += parts;
        if (work > MOST_WORK) {
            throw exceeded(span, "The application is too large once its views and functions are written out");
        }
    }

    /** Accounts for every part of an expression, shared or not. */
    public void spend(Expression expression, Span span) {
        spend(1, span);
        for (Expression argument : expression.arguments()) {
            spend(argument, span);
        }
    }

    /** Takes one step of a recursion. */
    public <T> T descend(Span span, Supplier<T> step) {
        spend(1, span);
        if (++depth > DEEPEST_RECURSION) {
            throw exceeded(span, "The SQL nests too deeply once its views, functions and windows are written out");
        }
        T result = step.get();
        depth--;
        return result;
    }

    public static void checkWidth(int columns, Span span) {
        if (columns > MOST_COLUMNS) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    span,
                    "A row may have at most " + MOST_COLUMNS + " columns",
                    "Keep only the columns that are needed.");
        }
    }

    /** Refuses a query that would be too much for a runner to set up, or to walk by recursion. */
    public static void checkSize(PlanNode query, Name pump) {
        int steps = 0;
        List<PlanNode> level = List.of(query);
        for (int path = 1; !level.isEmpty(); path++) {
            steps += level.size();
            if (steps > MOST_STEPS || path > LONGEST_PATH) {
                String limit = path > LONGEST_PATH ? LONGEST_PATH + " steps in a row" : MOST_STEPS + " steps";
                throw exceeded(pump.span(), "The query of " + pump + " has more than " + limit);
            }
            level = level.stream().flatMap(node -> node.inputs().stream()).toList();
        }
    }

    private static SqlException exceeded(Span span, String message) {
        return new SqlException(
                ErrorCode.LIMIT_EXCEEDED, span, message, "Compute a part in a pump of its own, and read its stream.");
    }
}
