package pumphouse.engine.window;

import com.carrotsearch.hppc.IntArrayList;
import java.util.List;
import pumphouse.engine.operator.Operator;
import pumphouse.engine.operator.Slice;

/** Sorts rows that are emitted together, with one ROWTIME and one cause, such as a closed window's. Nothing waits. */
public final class RunSortOperator implements Operator {
    private final RowSorter sorter;

    public RunSortOperator(RowSorter sorter) {
        this.sorter = sorter;
    }

    @Override
    public Slice process(List<Slice> inputs) {
        Slice input = inputs.get(0);
        long[] times = input.times();
        int[] causes = input.causes();
        IntArrayList order = new IntArrayList();
        for (int from = 0, to = 0; from < input.size(); from = to) {
            while (to < input.size() && times[to] == times[from] && causes[to] == causes[from]) {
                to++;
            }
            order.add(sorter.sort(input.rows(), from, to));
        }
        return input.gather(order.buffer, order.size());
    }
}
