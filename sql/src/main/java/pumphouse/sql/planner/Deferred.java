package pumphouse.sql.planner;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Field;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.Aggregate;
import pumphouse.sql.plan.Frame;
import pumphouse.sql.plan.SlidingFunction;
import pumphouse.sql.plan.SortKey;

/** A part of an expression that one row is not enough to compute. */
sealed interface Deferred {
    /** An aggregate of a group. {@code shape} is complete but for its argument, which is null for COUNT(*). */
    record Aggregation(Aggregate shape, @Nullable Expression argument) implements Deferred {
        Aggregate over(Pipeline rows) {
            int column = argument == null ? Aggregate.NO_ARGUMENT : rows.column(argument);
            return new Aggregate(
                    shape.kind(), column, shape.distinct(), shape.ignoreNulls(), shape.parameter(), shape.type());
        }

        Field field(Pipeline rows) {
            return new Field(
                    shape.kind() + "(" + (argument == null ? "*" : rows.describe(argument)) + ")", shape.type());
        }
    }

    /** WINDOW_START or WINDOW_END. */
    record WindowEdge(boolean start) implements Deferred {}

    /** A function with an OVER clause. */
    sealed interface Sliding extends Deferred {
        List<Expression> partition();
    }

    /** An aggregate of a frame. */
    record SlidingAggregation(Aggregation aggregation, List<Expression> partition, Frame frame) implements Sliding {}

    /** LAG or NTH_VALUE. */
    record Navigation(
            SlidingFunction.Direction direction,
            Expression argument,
            Expression offset,
            @Nullable Expression fallback,
            boolean ignoreNulls,
            List<Expression> partition,
            Frame frame)
            implements Sliding {}

    /** ROW_NUMBER in an order that is not that of arrival. {@code order} lacks its columns, which are {@code keys}. */
    record Ranking(List<Expression> partition, List<Expression> keys, List<SortKey> order) implements Sliding {}

    /**
     * Whether some row of a table meets a condition.
     *
     * @param condition over the table's row, where column -1 stands for the first of {@code operands}, -2 for the next
     * @param operands over the row of the query that asks
     */
    record Existence(Relation table, Expression condition, List<Expression> operands) implements Deferred {}

    /** A value of the enclosing query, which a subquery's WHERE refers to. */
    record Outer(Expression value) implements Deferred {}
}
