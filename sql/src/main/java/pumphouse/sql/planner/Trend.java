package pumphouse.sql.planner;

import org.jspecify.annotations.Nullable;
import pumphouse.rows.SqlType;
import pumphouse.rows.TimeField;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expressions;
import pumphouse.sql.expression.Operation;

/**
 * How a value moves along a stream.
 *
 * @param direction 1 if it never falls, -1 if it never rises, and 0 if it is not monotonic
 * @param time the value in terms of the row's ROWTIME alone, or null if only the data can tell it
 * @param exact false where {@code time} only says when to cut windows: the ROWTIME of one side of a join may be older
 *     than that of the joined row
 */
record Trend(int direction, @Nullable Expression time, boolean exact, Steps steps) {
    static final Trend NONE = new Trend(0, null, false, Steps.NONE);
    static final Trend ASSERTED = new Trend(1, null, true, Steps.NONE);
    static final Trend ROWTIME = new Trend(1, new Expression.Rowtime(), true, Steps.NONE);

    /** The last instant of a window that ends, exclusively, at ROWTIME. */
    static final Expression JUST_BEFORE = Expressions.arithmetic(
            Operation.SUBTRACT,
            new Expression.Rowtime(),
            new Expression.Literal(SqlType.interval(TimeField.SECOND, TimeField.SECOND), 1L));

    /** Whether time has been rounded, and if so which window a row on a boundary belongs to. */
    enum Steps {
        NONE,
        BOUNDARY_OPENS,
        BOUNDARY_CLOSES
    }

    boolean isMonotonic() {
        return direction != 0;
    }

    /** What remains true once ROWTIME has changed, while the rows keep their order. */
    Trend withoutTime() {
        return exact ? new Trend(direction, null, true, Steps.NONE) : NONE;
    }

    /** What remains true once the rows are slightly out of their order. */
    Trend approximately() {
        return time == null ? NONE : new Trend(direction, time, false, steps);
    }
}
