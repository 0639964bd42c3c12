package pumphouse.engine.spread;

import java.util.List;
import pumphouse.engine.operator.Operator;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.state.StateSink;

/** Runs an operator that has all the rows of each cause, so that counting them is enough to rank them. */
record WholeStation(Operator operator, int width) implements Station {
    @Override
    public Outcome process(List<RankedSlice> inputs, Timeline timeline) {
        Slice output = operator.process(inputs.stream().map(RankedSlice::slice).toList());
        return new Outcome(ranked(output, width, timeline), new long[0][]);
    }

    static RankedSlice ranked(Slice slice, int width, Timeline timeline) {
        long[][] causes = timeline.causesOf(slice);
        return new RankedSlice(slice, width == Cause.WIDTH ? causes : Ranks.join(causes, Ranks.counting(slice.size())));
    }

    @Override
    public long lastTimer() {
        return operator.lastTimer();
    }

    /** The operator may file its state under any key group, but it must stay together. */
    @Override
    public List<Frozen> freeze() {
        Frozen frozen = operator.freeze();
        return List.of(TaskState.inFirstKeyGroup(output -> {
            StateSink whole = new StateSink();
            frozen.write(whole);
            whole.writeTo(output);
        }));
    }

    @Override
    public void restore(List<SavedState> state) {
        state.get(0).forEachEntry((order, input) -> operator.restore(SavedState.read(input)));
    }
}
