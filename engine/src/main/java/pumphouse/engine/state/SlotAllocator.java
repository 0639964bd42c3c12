package pumphouse.engine.state;

import com.carrotsearch.hppc.IntArrayList;

/** Hands out slots: a released one if there is any, otherwise the next of 0, 1, 2 and so on. */
public final class SlotAllocator {
    private final IntArrayList released = new IntArrayList();
    private int limit;

    public int allocate() {
        return released.isEmpty() ? limit++ : released.removeLast();
    }

    public void release(int slot) {
        released.add(slot);
    }

    /** One more than the greatest slot ever handed out. */
    public int limit() {
        return limit;
    }

    /** The slots in use, rising. */
    public int[] inUse() {
        boolean[] free = new boolean[limit];
        for (int index = 0; index < released.size(); index++) {
            free[released.get(index)] = true;
        }
        int[] slots = new int[limit - released.size()];
        for (int slot = 0, count = 0; slot < limit; slot++) {
            if (!free[slot]) {
                slots[count++] = slot;
            }
        }
        return slots;
    }
}
