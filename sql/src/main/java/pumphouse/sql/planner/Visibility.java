package pumphouse.sql.planner;

import org.jspecify.annotations.Nullable;
import pumphouse.sql.plan.JoinSide;
import pumphouse.sql.plan.PlanNode;

/** How long a stream's rows, or a table's, can be joined, in the terms of {@link JoinSide}. */
record Visibility(long preceding, long following, long rows, int endColumn, JoinSide.@Nullable Versions versions) {
    static final Visibility INSTANT = new Visibility(0, 0, -1, -1);

    Visibility(long preceding, long following, long rows, int endColumn) {
        this(preceding, following, rows, endColumn, null);
    }

    static Visibility ofTable(long retention, JoinSide.Versions versions) {
        return new Visibility(retention, 0, -1, -1, versions);
    }

    /** Whether the rows are those of a table or a view that the application itself writes. */
    boolean isTable() {
        return versions != null;
    }

    JoinSide side(PlanNode input, boolean outer) {
        return new JoinSide(input, preceding, following, rows, endColumn, outer, versions);
    }
}
