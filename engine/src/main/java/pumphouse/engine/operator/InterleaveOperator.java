package pumphouse.engine.operator;

import java.util.List;
import pumphouse.rows.Schema;

/**
 * Merges streams in the order of their rows' causes, and ties in the order of the inputs. It holds nothing back; a
 * {@link ReorderOperator} after it makes a merge by ROWTIME.
 */
public final class InterleaveOperator implements Operator {
    private final Schema schema;

    public InterleaveOperator(Schema schema) {
        this.schema = schema;
    }

    @Override
    public Slice process(List<Slice> inputs) {
        Bounds bounds = inputs.stream().map(Slice::bounds).reduce(Bounds::least).orElseThrow();
        List<Slice> withRows = inputs.stream().filter(input -> input.size() > 0).toList();
        Slice all = Slice.concat(schema, withRows, bounds);
        return withRows.size() < 2 ? all : all.gather(sortedByCause(all), all.size());
    }

    /** A counting sort, which is stable. */
    private static int[] sortedByCause(Slice slice) {
        int[] causes = slice.causes();
        int[] starts = new int[slice.bounds().positions() + 1];
        for (int row = 0; row < slice.size(); row++) {
            starts[causes[row] + 1]++;
        }
        for (int position = 1; position < starts.length; position++) {
            starts[position] += starts[position - 1];
        }
        int[] order = new int[slice.size()];
        for (int row = 0; row < order.length; row++) {
            order[starts[causes[row]]++] = row;
        }
        return order;
    }
}
