package pumphouse.engine.graph;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.PlanNode;

/**
 * What must be known of an operator to place it in a cluster.
 *
 * @param carried for each of its first columns, the input's column of which it is a copy, or -1
 * @param step the step of the plan that it completes, if any
 */
public record Trait(
        Kind kind, List<Integer> carried, @Nullable PlanNode step) {
    static final Trait UNKNOWN = new Trait(Kind.OTHER, List.of(), null);
    static final Trait FIRST_PHASE = new Trait(Kind.FIRST_PHASE, List.of(), null);

    /** How its rows follow from those of its input. */
    public enum Kind {
        /** It keeps no state, and gives at most one row for each. */
        EACH_ROW,
        /** It keeps no state, and gives any number of rows for each. */
        EXPANDING,
        /** It keeps state, and gives at most one row for each, at once. */
        PASSING,
        /** It aggregates a share of each window. */
        FIRST_PHASE,
        OTHER
    }

    static Trait eachRow(List<Integer> carried) {
        return new Trait(Kind.EACH_ROW, carried, null);
    }

    static Trait of(PlanNode step) {
        if (step instanceof PlanNode.Scan) {
            return new Trait(Kind.EACH_ROW, allColumns(step), step);
        }
        if (step instanceof PlanNode.Project project) {
            List<Integer> copies = project.columns().stream()
                    .map(value -> value instanceof Expression.ColumnRef column ? column.index() : -1)
                    .toList();
            return new Trait(Kind.EACH_ROW, copies, step);
        }
        if (step instanceof PlanNode.TableJoin join) {
            return new Trait(Kind.EXPANDING, allColumns(join.input()), step);
        }
        if (step instanceof PlanNode.Over || step instanceof PlanNode.Distinct) {
            return new Trait(Kind.PASSING, allColumns(step.inputs().get(0)), step);
        }
        if (step instanceof PlanNode.Accumulate accumulate) {
            return new Trait(Kind.PASSING, accumulate.keys(), step);
        }
        return new Trait(Kind.OTHER, leadingKeys(step), step);
    }

    private static List<Integer> leadingKeys(PlanNode step) {
        if (step instanceof PlanNode.Tumble tumble) {
            return tumble.keys();
        }
        if (step instanceof PlanNode.Stagger stagger) {
            return stagger.keys();
        }
        if (step instanceof PlanNode.Hop hop) {
            return hop.keys();
        }
        if (step instanceof PlanNode.Session session) {
            return session.keys();
        }
        return step instanceof PlanNode.Alert alert ? alert.keys() : List.of();
    }

    private static List<Integer> allColumns(PlanNode step) {
        return IntStream.range(0, step.schema().size()).boxed().toList();
    }
}
