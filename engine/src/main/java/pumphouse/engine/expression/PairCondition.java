package pumphouse.engine.expression;

import java.util.List;
import pumphouse.rows.Column;
import pumphouse.sql.expression.Expression;

/** A compiled condition over a row of one side of a join and a row of the other. Confined to one thread. */
public final class PairCondition {
    private static final long[] NO_ROWTIMES = {};

    private final Kernel kernel;

    private PairCondition(Kernel kernel) {
        this.kernel = kernel;
    }

    /** Compiles a condition over the left row's columns followed by the right row's. It must read no ROWTIME. */
    public static PairCondition compile(Expression condition, int leftColumnCount, long startTime) {
        return new PairCondition(ExpressionWriter.compile(condition, List.of(), leftColumnCount, startTime));
    }

    /** Names the columns that {@link #test} reads from now on. */
    public void bind(List<Column> left, List<Column> right) {
        kernel.bind(left, right, NO_ROWTIMES);
    }

    /**
     * Whether the condition is TRUE for these rows.
     *
     * @throws pumphouse.rows.RowException if it cannot be computed
     */
    public boolean test(int leftRow, int rightRow) {
        return kernel.evaluate(leftRow, rightRow);
    }
}
