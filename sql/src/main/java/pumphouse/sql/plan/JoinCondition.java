package pumphouse.sql.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.expression.Expression;

/**
 * When two rows join: their keys are equal and not NULL, and the rest of the condition is true.
 *
 * @param leftKeys columns whose stored values can be compared as they are with those of {@code rightKeys}
 * @param residual over the left row's columns followed by the right row's. It reads no ROWTIME but through a column
 */
public record JoinCondition(
        List<Integer> leftKeys,
        List<Integer> rightKeys,
        @Nullable Expression residual) {
    public JoinCondition {
        leftKeys = List.copyOf(leftKeys);
        rightKeys = List.copyOf(rightKeys);
    }
}
