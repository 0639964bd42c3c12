package pumphouse.engine.spread;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.time.ReorderOperator;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Schema;
import pumphouse.rows.WordColumn;

/** Puts a share of a stream in time order. Each row's rank waits with it, in further columns, and then breaks ties. */
final class ReorderStation implements Station {
    /** The cause that lets a row go, and its time. */
    static final int ADDED_WIDTH = Cause.WIDTH + 1;

    private final ReorderOperator operator;
    private final int columns;

    ReorderStation(ReorderOperator planned, Schema schema, int width) {
        columns = schema.size();
        Schema ranks = new Schema(Collections.nCopies(width - ADDED_WIDTH, Route.RUN.field(0)));
        operator = planned.widened(schema.concat(ranks), planned.keys().isEmpty() ? List.of(columns) : planned.keys());
    }

    @Override
    public Outcome process(List<RankedSlice> inputs, Timeline timeline) {
        RankedSlice input = inputs.get(0);
        Slice arriving = input.slice().labelled();
        boolean[] noNulls = new boolean[input.size()];
        Slice due = operator.process(List.of(arriving.withRows(arriving.rows()
                .with(Stream.of(input.ranks())
                        .map(column -> new WordColumn(column, noNulls))
                        .toList()))));
        List<Column> all = due.rows().columns();
        long[][] arrivedAs = all.stream()
                .skip(columns)
                .map(column -> ((WordColumn) column).values())
                .toArray(long[][]::new);
        RankedRows output = new RankedRows(
                new Batch(due.size(), all.subList(0, columns)),
                due.times(),
                Ranks.join(timeline.causesOf(due), new long[][] {due.times()}, arrivedAs));
        // Rows that several tasks held before a restore are in order only within each key.
        return new Outcome(timeline.place(output.sorted(), due.bounds()), input.ranks());
    }

    @Override
    public long lastTimer() {
        return operator.lastTimer();
    }

    @Override
    public List<Frozen> freeze() {
        return List.of(operator.freeze());
    }

    @Override
    public void restore(List<SavedState> state) {
        operator.restore(state.get(0));
    }
}
