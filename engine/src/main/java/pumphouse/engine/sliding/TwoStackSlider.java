package pumphouse.engine.sliding;

import java.util.List;
import pumphouse.engine.aggregate.Accumulator;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Rings;
import pumphouse.engine.state.SlotState;
import pumphouse.engine.state.Words;
import pumphouse.rows.Column;
import pumphouse.rows.Schema;
import pumphouse.sql.plan.Aggregate;

/**
 * An aggregate from which nothing can be subtracted: MIN and MAX, or a floating sum, where subtracting would leave the
 * rounding of departed values behind for ever.
 *
 * <p>A key's frame is split in two. Each element of the older part, the <em>front</em>, holds the aggregate of itself
 * and all that follow it in the front. Each element of the <em>back</em> holds just its own row, and one running
 * aggregate covers them all. The frame's value is the first front element merged with that. When the front runs out,
 * the back is turned into a new one, so each row takes part in a constant number of merges.
 */
final class TwoStackSlider implements Slider {
    private final Aggregate aggregate;
    private final Accumulator elements;
    private final Rings rings;
    private final Words frontSizes = new Words(1);
    private final Accumulator backs;
    private final Accumulator frame;

    TwoStackSlider(Aggregate aggregate, Schema input) {
        this.aggregate = aggregate;
        elements = Accumulator.of(aggregate, input);
        rings = new Rings(elements);
        backs = Accumulator.of(aggregate, input);
        frame = Accumulator.of(aggregate, input);
        frame.ensureCapacity(1);
    }

    @Override
    public SlotState state() {
        return SlotState.all(List.of(rings, frontSizes, backs));
    }

    @Override
    public Column slide(Slice slice, int[] slots, int[] frameSizes, KeyedOutput output) {
        Column values = Accumulator.argument(aggregate, slice);
        Column results = Column.of(aggregate.type(), slots.length);
        for (int row = 0; row < slots.length; row++) {
            int slot = slots[row];
            while (rings.size(slot) >= frameSizes[row]) {
                removeOldest(slot);
            }
            elements.add(rings.addLast(slot), values, row, slice.times()[row]);
            backs.add(slot, values, row, slice.times()[row]);
            if (frontSizes.get(slot, 0) == 0) {
                backs.resultOrFail(slot, results, row, output);
            } else {
                frame.clear(0);
                frame.merge(0, elements, rings.element(slot, 0));
                frame.merge(0, backs, slot);
                frame.resultOrFail(0, results, row, output);
            }
        }
        return results;
    }

    private void removeOldest(int slot) {
        if (frontSizes.get(slot, 0) == 0) {
            for (int position = rings.size(slot) - 2; position > 0; position--) {
                elements.merge(rings.element(slot, position), elements, rings.element(slot, position + 1));
            }
            frontSizes.set(slot, 0, rings.size(slot));
            backs.clear(slot);
        }
        elements.clear(rings.element(slot, 0));
        rings.removeFirst(slot);
        frontSizes.set(slot, 0, frontSizes.get(slot, 0) - 1);
    }
}
