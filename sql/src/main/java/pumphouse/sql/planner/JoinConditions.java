package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expressions;
import pumphouse.sql.expression.Operation;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.plan.JoinCondition;

/** Splits the condition of a join into keys, which can be looked up, and a rest that is tested for each pair. */
final class JoinConditions {
    private final Pipeline left;
    private final Pipeline right;
    private final int leftWidth;
    private final List<Integer> leftKeys = new ArrayList<>();
    private final List<Integer> rightKeys = new ArrayList<>();

    private JoinConditions(Pipeline left, Pipeline right) {
        this.left = left;
        this.right = right;
        leftWidth = left.width();
    }

    /**
     * Adds to both sides the columns that the keys need, and filters a table by what concerns it alone.
     *
     * @param condition over the present columns of {@code left} and then of {@code right}; its ROWTIME is the left's
     */
    static JoinCondition split(Expression condition, Pipeline left, Pipeline right) {
        return new JoinConditions(left, right).split(condition);
    }

    private JoinCondition split(Expression condition) {
        List<Expression> ofTable = new ArrayList<>();
        List<Expression> rest = new ArrayList<>();
        for (Expression conjunct : new LinkedHashSet<>(Columns.conjuncts(condition))) {
            if (right.finite() && readsOnlyRight(conjunct)) {
                ofTable.add(overRight(conjunct));
            } else if (!addKey(conjunct) && !conjunct.equals(Expression.Literal.of(true))) {
                rest.add(conjunct);
            }
        }
        right.filter(Expressions.and(ofTable));
        if (rest.isEmpty()) {
            return new JoinCondition(leftKeys, rightKeys, null);
        }
        Expression residual = Expressions.and(rest);
        int time = readsRowtime(residual) ? left.column(new Expression.Rowtime()) : -1;
        int added = left.width() - leftWidth;
        residual = Columns.renumber(residual, column -> column < leftWidth ? column : column + added);
        return new JoinCondition(leftKeys, rightKeys, Columns.replaceRowtime(residual, () -> left.ref(time)));
    }

    private boolean addKey(Expression conjunct) {
        if (!(conjunct instanceof Expression.Call equal) || equal.operation() != Operation.EQUAL) {
            return false;
        }
        boolean reversed = readsOnlyRight(equal.arguments().get(0));
        Expression ofLeft = equal.arguments().get(reversed ? 1 : 0);
        Expression ofRight = equal.arguments().get(reversed ? 0 : 1);
        if (ofLeft.isConstant() || Columns.readBy(ofLeft).length() > leftWidth || !readsOnlyRight(ofRight)) {
            return false;
        }
        List<Expression> keys = Expressions.joinKeys(ofLeft, overRight(ofRight));
        leftKeys.add(left.column(keys.get(0)));
        rightKeys.add(right.column(keys.get(1)));
        return true;
    }

    private boolean readsOnlyRight(Expression value) {
        return Columns.readBy(value).nextSetBit(0) >= leftWidth && !readsRowtime(value);
    }

    private static boolean readsRowtime(Expression value) {
        return value.contains(Expression.Rowtime.class::isInstance);
    }

    private Expression overRight(Expression value) {
        return Columns.renumber(value, column -> column - leftWidth);
    }
}
