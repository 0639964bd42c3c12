package pumphouse.engine.state;

import java.util.function.IntToLongFunction;
import java.util.function.Supplier;

/** Hands out slots: a released one if there is any, otherwise the next of 0, 1, 2 and so on. */
public final class SlotAllocator {
    private final Words released = new Words(1);
    private int releasedCount;
    private int limit;

    public int allocate() {
        return releasedCount == 0 ? limit++ : (int) released.get(--releasedCount, 0);
    }

    public void release(int slot) {
        released.ensureCapacity(releasedCount + 1);
        released.set(releasedCount++, 0, slot);
    }

    /** One more than the greatest slot ever handed out. */
    public int limit() {
        return limit;
    }

    public long bytes() {
        return released.bytes();
    }

    /** The slots in use, rising. */
    public int[] inUse() {
        return inUse(index -> released.get(index, 0), releasedCount, limit);
    }

    /** Gives the slots that are in use now, to any thread that asks later. */
    public Supplier<int[]> freeze() {
        FrozenWords frozen = released.freezeWords();
        int frozenCount = releasedCount;
        int frozenLimit = limit;
        return () -> inUse(index -> frozen.get(index, 0), frozenCount, frozenLimit);
    }

    private static int[] inUse(IntToLongFunction released, int releasedCount, int limit) {
        boolean[] free = new boolean[limit];
        for (int index = 0; index < releasedCount; index++) {
            free[(int) released.applyAsLong(index)] = true;
        }
        int[] slots = new int[limit - releasedCount];
        for (int slot = 0, count = 0; slot < limit; slot++) {
            if (!free[slot]) {
                slots[count++] = slot;
            }
        }
        return slots;
    }
}
