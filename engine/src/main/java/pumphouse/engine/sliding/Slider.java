package pumphouse.engine.sliding;

import pumphouse.engine.aggregate.Accumulator;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.SlotState;
import pumphouse.rows.Column;
import pumphouse.rows.Schema;
import pumphouse.sql.plan.Aggregate;
import pumphouse.sql.plan.Frame;
import pumphouse.sql.plan.SlidingFunction;

/** One sliding function, and its state for each key's slot. */
interface Slider {
    SlotState state();

    /**
     * Takes the next rows, and returns the function's value at each.
     *
     * @param frameSizes for each row, what {@link FrameSizes#of} gave
     * @param output is told of the rows whose value fails
     */
    Column slide(Slice slice, int[] slots, int[] frameSizes, KeyedOutput output);

    static Slider of(SlidingFunction function, Schema input) {
        if (function instanceof SlidingFunction.Navigation navigation) {
            return new NavigationSlider(navigation, input.type(navigation.argument()));
        }
        Aggregate aggregate = ((SlidingFunction.OfAggregate) function).aggregate();
        Accumulator accumulator = Accumulator.of(aggregate, input);
        if (function.frame().unit() == Frame.Unit.UNBOUNDED) {
            return new CumulativeSlider(aggregate, accumulator);
        }
        return accumulator instanceof Accumulator.Invertible
                ? new SubtractingSlider(aggregate, accumulator, Accumulator.argumentType(aggregate, input))
                : new TwoStackSlider(aggregate, input);
    }
}
