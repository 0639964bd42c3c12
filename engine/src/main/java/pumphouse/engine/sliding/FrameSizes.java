package pumphouse.engine.sliding;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.state.Rings;
import pumphouse.engine.state.SlotState;
import pumphouse.engine.state.Words;
import pumphouse.sql.plan.Frame;

/**
 * Tells how many of its key's rows each frame holds at each row, that row included. All RANGE frames share one queue of
 * times for a key: the longest holds all of it, and each other its newest part.
 */
final class FrameSizes {
    /** The lengths of the RANGE frames, longest first. */
    private final long[] ranges;

    private final Words times = new Words(1);
    private final Rings rings = new Rings(times);
    private final Words held;
    private int[][] sizes = new int[0][];
    private int rowCount;

    FrameSizes(List<Frame> frames) {
        ranges = frames.stream()
                .filter(frame -> frame.unit() == Frame.Unit.RANGE)
                .map(Frame::preceding)
                .distinct()
                .sorted(Comparator.reverseOrder())
                .mapToLong(Long::longValue)
                .toArray();
        held = new Words(ranges.length);
    }

    SlotState state() {
        return SlotState.all(ranges.length == 0 ? List.of() : List.of(rings, held));
    }

    /** Takes the next rows. */
    void advance(int[] slots, long[] rowtimes) {
        rowCount = slots.length;
        sizes = new int[ranges.length][rowCount];
        for (int row = 0; row < rowCount && ranges.length > 0; row++) {
            int slot = slots[row];
            int kept = rings.size(slot);
            for (int frame = 0; frame < ranges.length; frame++) {
                long oldest = Bounds.plus(rowtimes[row], -ranges[frame]);
                int size = (int) held.get(slot, frame);
                while (size > 0 && times.get(rings.element(slot, kept - size), 0) < oldest) {
                    size--;
                }
                held.set(slot, frame, size + 1L);
                sizes[frame][row] = size + 1;
            }
            for (; kept >= sizes[0][row]; kept--) {
                rings.removeFirst(slot);
            }
            times.set(rings.addLast(slot), 0, rowtimes[row]);
        }
    }

    /** The size of {@code frame} at each of the last rows. One that is more than the key has had means all of them. */
    int[] of(Frame frame) {
        for (int index = 0; index < ranges.length; index++) {
            if (frame.unit() == Frame.Unit.RANGE && frame.preceding() == ranges[index]) {
                return sizes[index];
            }
        }
        long preceding = frame.unit() == Frame.Unit.ROWS ? frame.preceding() : Long.MAX_VALUE;
        int[] constant = new int[rowCount];
        Arrays.fill(constant, (int) Math.min(preceding, Integer.MAX_VALUE - 1) + 1);
        return constant;
    }
}
