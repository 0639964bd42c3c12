package pumphouse.engine.state;

import java.util.function.Supplier;

/** {@link Words} as they were at one moment. Any thread may read them. */
public final class FrozenWords implements SlotWriter {
    private final Supplier<long[]> words;
    private final int width;

    FrozenWords(Supplier<long[]> words, int width) {
        this.words = words;
        this.width = width;
    }

    public long get(int slot, int word) {
        return words.get()[slot * width + word];
    }

    @Override
    public void write(int slot, StateOutput output) {
        for (int word = 0; word < width; word++) {
            output.writeLong(get(slot, word));
        }
    }
}
