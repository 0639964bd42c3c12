package pumphouse.engine.sliding;

import pumphouse.engine.aggregate.Accumulator;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.engine.operator.Slice;
import pumphouse.rows.Column;
import pumphouse.sql.plan.Aggregate;

/** An aggregate of every row so far, which needs to keep none of them. */
record CumulativeSlider(Aggregate aggregate, Accumulator state) implements Slider {
    @Override
    public Column slide(Slice slice, int[] slots, int[] frameSizes, KeyedOutput output) {
        Column values = Accumulator.argument(aggregate, slice);
        Column results = Column.of(aggregate.type(), slots.length);
        state.addEach(slots, values, slice.times(), 0, slots.length, null, results, output);
        return results;
    }
}
