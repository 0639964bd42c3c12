package pumphouse.engine.state;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * A queue for each slot, with random access. The queues' elements all live in one {@link MovableState}, and this class
 * deals only in their indexes there.
 *
 * <p>Each queue is a ring in an extent whose length is a power of two. A full ring moves to an extent twice as long,
 * and extents that fall free are used again by any slot.
 */
public final class Rings implements SlotState {
    private static final int OFFSET = 0;
    private static final int LENGTH = 1;
    private static final int HEAD = 2;
    private static final int SIZE = 3;
    private static final int WIDTH = 4;

    private final MovableState elements;
    private final IntArrayList[] freeExtents = new IntArrayList[Integer.SIZE];
    private final CopyOnWrite<int[]> guard = CopyOnWrite.ofArray(int[]::new, WIDTH);
    private int[] rings = new int[0];
    private int elementLimit;

    public Rings(MovableState elements) {
        this.elements = elements;
        Arrays.setAll(freeExtents, sizeClass -> new IntArrayList());
    }

    public int size(int slot) {
        return rings[slot * WIDTH + SIZE];
    }

    /** The index among the elements of the one at {@code position} in the queue, where 0 is the oldest. */
    public int element(int slot, int position) {
        return element(rings, slot, position);
    }

    /** Adds an empty element after the newest, and returns its index. The elements' arrays may be replaced. */
    public int addLast(int slot) {
        guard.beforeWrite(slot);
        int ring = slot * WIDTH;
        int size = rings[ring + SIZE];
        if (size == rings[ring + LENGTH]) {
            grow(slot);
        }
        rings[ring + SIZE] = size + 1;
        return element(slot, size);
    }

    /** Drops the oldest element. The caller clears it first if it must be empty when next used. */
    public void removeFirst(int slot) {
        guard.beforeWrite(slot);
        int ring = slot * WIDTH;
        rings[ring + HEAD] = (rings[ring + HEAD] + 1) & (rings[ring + LENGTH] - 1);
        rings[ring + SIZE]--;
    }

    @Override
    public void ensureCapacity(int slots) {
        if (slots * WIDTH > rings.length) {
            rings = Arrays.copyOf(rings, SlotState.grown(rings.length / WIDTH, slots) * WIDTH);
            guard.replaced();
        }
    }

    @Override
    public void clear(int slot) {
        for (int position = 0; position < size(slot); position++) {
            elements.clear(element(slot, position));
        }
        releaseExtent(slot);
        guard.beforeWrite(slot);
        Arrays.fill(rings, slot * WIDTH, (slot + 1) * WIDTH, 0);
    }

    @Override
    public long bytes() {
        return (long) Integer.BYTES * rings.length + elements.bytes();
    }

    @Override
    public SlotWriter freeze() {
        Supplier<int[]> frozen = guard.freeze(rings);
        SlotWriter frozenElements = elements.freeze();
        return (slot, output) -> {
            int[] frozenRings = frozen.get();
            int size = frozenRings[slot * WIDTH + SIZE];
            output.writeLong(size);
            for (int position = 0; position < size; position++) {
                frozenElements.write(element(frozenRings, slot, position), output);
            }
        };
    }

    @Override
    public void restore(int slot, StateInput input) {
        for (int left = input.readInt(); left > 0; left--) {
            elements.restore(addLast(slot), input);
        }
    }

    private static int element(int[] rings, int slot, int position) {
        int ring = slot * WIDTH;
        return rings[ring + OFFSET] + ((rings[ring + HEAD] + position) & (rings[ring + LENGTH] - 1));
    }

    private void grow(int slot) {
        int size = size(slot);
        int length = Math.max(1, Math.multiplyExact(size, 2));
        int offset = allocateExtent(length);
        for (int position = 0; position < size; position++) {
            elements.move(element(slot, position), offset + position);
        }
        releaseExtent(slot);
        rings[slot * WIDTH + OFFSET] = offset;
        rings[slot * WIDTH + LENGTH] = length;
        rings[slot * WIDTH + HEAD] = 0;
    }

    private int allocateExtent(int length) {
        IntArrayList free = freeExtents[Integer.numberOfTrailingZeros(length)];
        if (!free.isEmpty()) {
            return free.removeLast();
        }
        elementLimit = Math.addExact(elementLimit, length);
        elements.ensureCapacity(elementLimit);
        return elementLimit - length;
    }

    private void releaseExtent(int slot) {
        int length = rings[slot * WIDTH + LENGTH];
        if (length > 0) {
            freeExtents[Integer.numberOfTrailingZeros(length)].add(rings[slot * WIDTH + OFFSET]);
        }
    }
}
