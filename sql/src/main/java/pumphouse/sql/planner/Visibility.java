package pumphouse.sql.planner;

import pumphouse.sql.plan.JoinSide;
import pumphouse.sql.plan.PlanNode;

/** How long a stream's rows can be joined, in the terms of {@link JoinSide}. */
record Visibility(long preceding, long following, long rows, int endColumn) {
    static final Visibility INSTANT = new Visibility(0, 0, -1, -1);

    JoinSide side(PlanNode input, boolean outer) {
        return new JoinSide(input, preceding, following, rows, endColumn, outer);
    }
}
