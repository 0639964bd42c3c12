package pumphouse.engine.expression;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.ColumnRef;

/**
 * Filters the rows of a batch and computes columns for those that pass, in one compiled loop.
 *
 * <p>A column that is only passed on is shared with the input, and if there is nothing else to do, nothing is compiled.
 * A row that fails is reported and left out. Confined to one thread.
 */
public final class Projection {
    private final List<Expression> columns;
    private final @Nullable Kernel kernel;
    private int[] passed = new int[0];

    /** The output, and the input row of each of its rows; {@code selected} is null when every row passed. */
    public record Result(Batch rows, int @Nullable [] selected) {}

    private Projection(List<Expression> columns, @Nullable Kernel kernel) {
        this.columns = columns;
        this.kernel = kernel;
    }

    /** A row passes if {@code filter} is TRUE for it, or if there is none. */
    public static Projection compile(@Nullable Expression filter, List<Expression> columns, long startTime) {
        List<Expression> simplified =
                columns.stream().map(ExpressionWriter::withoutIdleCalls).toList();
        List<Expression> computed = simplified.stream()
                .filter(column -> !(column instanceof ColumnRef))
                .toList();
        boolean idle = filter == null && computed.isEmpty();
        return new Projection(
                simplified, idle ? null : ExpressionWriter.compile(filter, computed, Integer.MAX_VALUE, startTime));
    }

    /** Runs over a batch, given the ROWTIME of each of its rows. */
    public Result apply(Batch input, long[] rowtimes, RowErrors errors) {
        int size = input.size();
        List<Column> computed = new ArrayList<>();
        for (Expression column : columns) {
            if (!(column instanceof ColumnRef)) {
                computed.add(Column.of(column.type(), size));
            }
        }
        int count = size;
        if (kernel != null) {
            passed = passed.length < size ? new int[size] : passed;
            kernel.bind(input.columns(), computed, rowtimes);
            count = kernel.run(size, passed, errors);
        }
        int[] selected = count == size ? null : Arrays.copyOf(passed, count);
        Iterator<Column> next = computed.iterator();
        List<Column> output = new ArrayList<>(columns.size());
        for (Expression column : columns) {
            if (column instanceof ColumnRef reference) {
                Column source = input.column(reference.index());
                output.add(selected == null ? source : source.gather(selected, count));
            } else {
                output.add(next.next());
            }
        }
        return new Result(new Batch(count, output), selected);
    }
}
