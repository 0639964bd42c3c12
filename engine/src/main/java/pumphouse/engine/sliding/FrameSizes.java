package pumphouse.engine.sliding;

import java.util.Arrays;
import java.util.List;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.state.Rings;
import pumphouse.engine.state.SlotState;
import pumphouse.engine.state.Words;
import pumphouse.sql.plan.Frame;

/** Tells how many of its key's rows a frame holds at each row, that row included. */
final class FrameSizes {
    private final Frame frame;
    private final Words times = new Words(1);
    private final Rings rings = new Rings(times);

    FrameSizes(Frame frame) {
        this.frame = frame;
    }

    SlotState state() {
        return frame.unit() == Frame.Unit.RANGE ? rings : SlotState.all(List.of());
    }

    /** Takes the next rows. A size may be more than the rows that the key has had, and then means all of them. */
    int[] advance(int[] slots, long[] rowtimes) {
        int[] sizes = new int[slots.length];
        if (frame.unit() != Frame.Unit.RANGE) {
            long preceding = frame.unit() == Frame.Unit.ROWS ? frame.preceding() : Long.MAX_VALUE;
            Arrays.fill(sizes, (int) Math.min(preceding, Integer.MAX_VALUE - 1) + 1);
            return sizes;
        }
        for (int row = 0; row < slots.length; row++) {
            int slot = slots[row];
            long oldest = Bounds.plus(rowtimes[row], -frame.preceding());
            while (rings.size(slot) > 0 && times.get(rings.element(slot, 0), 0) < oldest) {
                rings.removeFirst(slot);
            }
            times.set(rings.addLast(slot), 0, rowtimes[row]);
            sizes[row] = rings.size(slot);
        }
        return sizes;
    }
}
