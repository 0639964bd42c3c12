package pumphouse.sql.planner;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expressions;
import pumphouse.sql.expression.Functions;
import pumphouse.sql.expression.Operation;
import pumphouse.sql.expression.TextExpressions;
import pumphouse.sql.expression.TimeExpressions;
import pumphouse.sql.syntax.Term;

/** Finds the typed expression for each operator of the syntax. */
final class Operators {
    private Operators() {}

    static Expression apply(Term.Symbol symbol, List<Expression> operands) {
        Expression first = operands.get(0);
        return switch (symbol) {
            case OR -> Expressions.or(operands);
            case AND -> Expressions.and(operands);
            case NOT -> Expressions.not(first);
            case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
                Expressions.compare(Operation.valueOf(symbol.name()), first, operands.get(1));
            case IS_NULL -> Expressions.isNull(first);
            case IS_UNKNOWN -> Expressions.isUnknown(first);
            case IS_TRUE -> Expressions.isTrue(first);
            case IS_FALSE -> Expressions.isFalse(first);
            case IS_DISTINCT -> Expressions.isDistinctFrom(first, operands.get(1));
            case BETWEEN -> Expressions.between(first, operands.get(1), operands.get(2));
            case IN -> Expressions.in(first, operands.subList(1, operands.size()));
            case LIKE -> TextExpressions.like(first, operands.get(1), optional(operands, 2));
            case SIMILAR -> TextExpressions.similar(first, operands.get(1), optional(operands, 2));
            case CONCATENATE -> TextExpressions.concatenate(first, operands.get(1));
            case ADD, SUBTRACT, MULTIPLY, DIVIDE ->
                Expressions.arithmetic(Operation.valueOf(symbol.name()), first, operands.get(1));
            case REMAINDER -> Functions.call("MOD", operands);
            case NEGATE -> Expressions.negate(first);
            case PLUS -> Expressions.plus(first);
            case AT_TIME_ZONE -> TimeExpressions.atTimeZone(first, operands.get(1));
        };
    }

    static @Nullable Expression optional(List<Expression> operands, int index) {
        return index < operands.size() ? operands.get(index) : null;
    }
}
