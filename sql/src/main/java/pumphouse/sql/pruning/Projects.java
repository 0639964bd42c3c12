package pumphouse.sql.pruning;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Schema;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.Call;
import pumphouse.sql.expression.Expression.ColumnRef;
import pumphouse.sql.expression.Operation;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.plan.PlanNode;

/** Builds projections, merging each with the one below where the same rows pass and the same rows fail. */
final class Projects {
    private static final Set<Operation> ASSIGNMENTS =
            Set.of(Operation.CAST, Operation.CHECKED_CAST, Operation.REQUIRE_VALUE);

    private Projects() {}

    /** Every column that {@code input} computes must be read by {@code filter} or {@code columns}. */
    static PlanNode of(PlanNode input, @Nullable Expression filter, List<Expression> columns, Schema schema) {
        if (input instanceof PlanNode.Project below && canMerge(below, filter, columns)) {
            UnaryOperator<Expression> inline =
                    value -> Columns.replace(value, column -> below.columns().get(column.index()));
            return new PlanNode.Project(
                    below.input(),
                    filter == null ? below.filter() : inline.apply(filter),
                    columns.stream().map(inline).toList(),
                    schema);
        }
        boolean changesNothing = filter == null && schema.equals(input.schema()) && columns.equals(Columns.all(schema));
        return changesNothing ? input : new PlanNode.Project(input, filter, List.copyOf(columns), schema);
    }

    /** What is computed below may fail, so it must not end up behind a filter, a CASE or an AND that skips it. */
    private static boolean canMerge(PlanNode.Project below, @Nullable Expression filter, List<Expression> columns) {
        if (filter != null) {
            return below.filter() == null && below.columns().stream().noneMatch(Call.class::isInstance);
        }
        Predicate<Expression> computedBelow =
                part -> part instanceof ColumnRef column && below.columns().get(column.index()) instanceof Call;
        return columns.stream().allMatch(value -> isAssignedColumn(value) || !value.contains(computedBelow));
    }

    private static boolean isAssignedColumn(Expression value) {
        if (value instanceof Call call) {
            return ASSIGNMENTS.contains(call.operation())
                    && isAssignedColumn(call.arguments().get(0));
        }
        return value instanceof ColumnRef;
    }
}
