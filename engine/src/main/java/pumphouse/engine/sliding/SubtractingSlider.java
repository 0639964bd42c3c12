package pumphouse.engine.sliding;

import java.util.List;
import pumphouse.engine.aggregate.Accumulator;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Rings;
import pumphouse.engine.state.RowStore;
import pumphouse.engine.state.SlotState;
import pumphouse.rows.Column;
import pumphouse.rows.SqlType;
import pumphouse.sql.plan.Aggregate;

/** An aggregate that is exact, such as COUNT or an integer SUM, so that a value which leaves can be subtracted. */
final class SubtractingSlider implements Slider {
    private final Aggregate aggregate;
    private final Accumulator totals;
    private final RowStore kept;
    private final Rings rings;

    SubtractingSlider(Aggregate aggregate, Accumulator totals, SqlType argument) {
        this.aggregate = aggregate;
        this.totals = totals;
        kept = RowStore.of(argument);
        rings = new Rings(kept);
    }

    @Override
    public SlotState state() {
        return SlotState.all(List.of(totals, rings));
    }

    @Override
    public Column slide(Slice slice, int[] slots, int[] frameSizes, KeyedOutput output) {
        Accumulator.Invertible subtraction = (Accumulator.Invertible) totals;
        Column values = Accumulator.argument(aggregate, slice);
        Column results = Column.of(aggregate.type(), slots.length);
        for (int row = 0; row < slots.length; row++) {
            int slot = slots[row];
            while (rings.size(slot) >= frameSizes[row]) {
                int oldest = rings.element(slot, 0);
                subtraction.remove(slot, kept.column(0), oldest);
                kept.clear(oldest);
                rings.removeFirst(slot);
            }
            int newest = rings.addLast(slot);
            kept.changing(newest, 0).copy(newest, values, row);
            totals.add(slot, values, row, slice.times()[row]);
            totals.resultOrFail(slot, results, row, output);
        }
        return results;
    }
}
