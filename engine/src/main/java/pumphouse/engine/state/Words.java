package pumphouse.engine.state;

import java.util.Arrays;

/** A fixed number of 64-bit words for each slot, side by side so that a slot costs one cache line. Empty is all zero. */
public class Words implements MovableState {
    private final int width;
    private final CopyOnWrite<long[]> guard;

    /** Slot {@code s} starts at {@code s * width}. A write here must follow {@link #beforeWrite}. */
    protected long[] words = new long[0];

    public Words(int width) {
        this.width = width;
        guard = CopyOnWrite.ofArray(long[]::new, width);
    }

    public final long get(int slot, int word) {
        return words[slot * width + word];
    }

    public final void set(int slot, int word, long value) {
        beforeWrite(slot);
        words[slot * width + word] = value;
    }

    public final double getDouble(int slot, int word) {
        return Double.longBitsToDouble(get(slot, word));
    }

    public final void setDouble(int slot, int word, double value) {
        set(slot, word, Double.doubleToRawLongBits(value));
    }

    protected final void beforeWrite(int slot) {
        guard.beforeWrite(slot);
    }

    /** The words alone, as they are now. */
    public final FrozenWords freezeWords() {
        return new FrozenWords(guard.freeze(words), width);
    }

    @Override
    public long bytes() {
        return (long) Long.BYTES * words.length;
    }

    @Override
    public void ensureCapacity(int slots) {
        if ((long) slots * width > words.length) {
            words = Arrays.copyOf(words, Math.multiplyExact(SlotState.grown(words.length / width, slots), width));
            guard.replaced();
        }
    }

    @Override
    public void clear(int slot) {
        for (int word = 0; word < width; word++) {
            set(slot, word, 0);
        }
    }

    @Override
    public void move(int from, int to) {
        beforeWrite(to);
        System.arraycopy(words, from * width, words, to * width, width);
        clear(from);
    }

    @Override
    public SlotWriter freeze() {
        return freezeWords();
    }

    @Override
    public void restore(int slot, StateInput input) {
        for (int word = 0; word < width; word++) {
            set(slot, word, input.readLong());
        }
    }
}
