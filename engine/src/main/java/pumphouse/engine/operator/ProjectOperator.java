package pumphouse.engine.operator;

import java.util.List;
import pumphouse.engine.expression.Projection;

/** Filters rows and computes columns, in one compiled loop. Bounds pass, so time moves even when no row does. */
public final class ProjectOperator implements Operator {
    private final Projection projection;
    private final Rejections rejections;

    public ProjectOperator(Projection projection, Rejections rejections) {
        this.projection = projection;
        this.rejections = rejections;
    }

    @Override
    public Slice process(List<Slice> inputs) {
        Slice input = inputs.get(0);
        Projection.Result result =
                projection.apply(input.rows(), input.times(), (row, error) -> rejections.reject(input, row, error));
        int[] selected = result.selected();
        return selected == null ? input.withRows(result.rows()) : input.derive(result.rows(), selected);
    }
}
