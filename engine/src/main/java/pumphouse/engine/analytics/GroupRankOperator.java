package pumphouse.engine.analytics;

import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.Operator;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.window.RowBuffer;
import pumphouse.engine.window.RowSorter;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.SortKey;
import pumphouse.sql.plan.TableFunction;

/**
 * GROUP_RANK: ranks each run of rows that have one ROWTIME, as RANK() would. A run ends when time moves past it, or
 * when the log's clock shows that no row has joined it for {@code maxIdle}.
 */
public final class GroupRankOperator implements Operator {
    private final TableFunction.GroupRank function;
    private final Schema output;
    private final RowSorter sorter;
    private final Supplier<Bounds> logClock;
    private final RowBuffer run;
    private long runTime;

    /** The log's time at which the run has been idle for too long. */
    private long idleAt;

    /** {@code logClock} gives the log's times during the current step. */
    public GroupRankOperator(TableFunction.GroupRank function, Schema input, Schema output, Supplier<Bounds> logClock) {
        this.function = function;
        this.output = output;
        this.logClock = logClock;
        SortKey key = new SortKey(function.rankBy(), function.descending(), !function.descending());
        sorter = new RowSorter(input, List.of(key));
        run = new RowBuffer(input);
    }

    @Override
    public Slice process(List<Slice> inputs) {
        Slice input = inputs.get(0);
        Bounds bounds = input.bounds();
        Bounds log = logClock.get();
        List<Slice> runs = new ArrayList<>();
        for (int row = 0; row < input.size(); row++) {
            int cause = input.causes()[row];
            if (!run.isEmpty() && (input.times()[row] > runTime || log.after()[cause] >= idleAt)) {
                runs.add(closeRun(bounds, log));
            }
            run.add(input.rows(), row, row + 1);
            runTime = input.times()[row];
            idleAt = function.maxIdle() == 0 ? Bounds.END : Bounds.plus(log.after()[cause], function.maxIdle());
        }
        if (!run.isEmpty() && (bounds.last() > runTime || log.last() >= idleAt)) {
            runs.add(closeRun(bounds, log));
        }
        return Slice.concat(output, runs, bounds);
    }

    private Slice closeRun(Bounds bounds, Bounds log) {
        Batch rows = run.take();
        int[] order = sorter.sort(rows, 0, rows.size());
        IntBinaryOperator comparison = sorter.between(rows, rows);
        long[] ranks = new long[rows.size()];
        for (int place = 0; place < order.length; place++) {
            boolean tied = place > 0 && comparison.applyAsInt(order[place - 1], order[place]) == 0;
            ranks[order[place]] = tied ? ranks[order[place - 1]] : place + 1;
        }
        int[] emitted = switch (function.outputOrder()) {
            case ASCENDING -> order;
            case DESCENDING -> IndirectSort.mergesort(0, ranks.length, (a, b) -> Long.compare(ranks[b], ranks[a]));
            case ARRIVAL -> IntStream.range(0, ranks.length).toArray();
        };
        int count = function.outputMax() == 0 ? emitted.length : Math.min(function.outputMax(), emitted.length);
        int cause = Math.min(bounds.firstReaching(Bounds.plus(runTime, 1)), log.firstReaching(idleAt));
        return Slice.at(rows.with(List.of(new WordColumn(ranks))).gather(emitted, count), runTime, cause, bounds);
    }

    @Override
    public long lastTimer() {
        return run.isEmpty() ? Bounds.NONE : Bounds.plus(runTime, 1);
    }

    @Override
    public long bytes() {
        return run.bytes();
    }

    @Override
    public Frozen freeze() {
        return Frozen.ofShared(runTime, idleAt).and(run.freeze());
    }

    @Override
    public void restore(SavedState state) {
        runTime = state.shared().readLong();
        idleAt = state.shared().readLong();
        run.restore(state);
    }
}
