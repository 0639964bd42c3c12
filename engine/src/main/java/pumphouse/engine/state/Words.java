package pumphouse.engine.state;

import java.util.Arrays;

/** A fixed number of 64-bit words for each slot, side by side so that a slot costs one cache line. Empty is all zero. */
public class Words implements MovableState {
    private final int width;

    /** Slot {@code s} starts at {@code s * width}. */
    protected long[] words = new long[0];

    public Words(int width) {
        this.width = width;
    }

    public final long get(int slot, int word) {
        return words[slot * width + word];
    }

    public final void set(int slot, int word, long value) {
        words[slot * width + word] = value;
    }

    public final double getDouble(int slot, int word) {
        return Double.longBitsToDouble(get(slot, word));
    }

    public final void setDouble(int slot, int word, double value) {
        set(slot, word, Double.doubleToRawLongBits(value));
    }

    /** A copy of the words alone. */
    public final Words copyWords() {
        Words copy = new Words(width);
        copy.words = words.clone();
        return copy;
    }

    @Override
    public void ensureCapacity(int slots) {
        if ((long) slots * width > words.length) {
            words = Arrays.copyOf(words, Math.multiplyExact(SlotState.grown(words.length / width, slots), width));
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
        System.arraycopy(words, from * width, words, to * width, width);
        clear(from);
    }

    @Override
    public SlotWriter freeze() {
        Words copy = copyWords();
        return (slot, output) -> {
            for (int word = 0; word < width; word++) {
                output.writeLong(copy.get(slot, word));
            }
        };
    }

    @Override
    public void restore(int slot, StateInput input) {
        for (int word = 0; word < width; word++) {
            set(slot, word, input.readLong());
        }
    }
}
