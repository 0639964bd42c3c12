package pumphouse.engine.state;

import java.util.List;
import java.util.stream.Stream;

/** Some state for each slot. A slot is empty at first, and again after {@link #clear}. */
public interface SlotState {
    /** Makes the slots below {@code slots} usable. */
    void ensureCapacity(int slots);

    void clear(int slot);

    /** About how much memory it takes. */
    long bytes();

    /** Takes a time that hardly depends on the number of slots. */
    SlotWriter freeze();

    /** Fills an empty slot from what {@link #freeze} wrote. */
    void restore(int slot, StateInput input);

    /** The capacity to grow to, so that growth costs a constant for each slot. */
    static int grown(int capacity, int needed) {
        return Math.max(needed, capacity + (capacity >> 1) + 4);
    }

    /** Treats several states as one. */
    static SlotState all(List<? extends SlotState> parts) {
        SlotState[] states = parts.toArray(SlotState[]::new);
        return new SlotState() {
            @Override
            public void ensureCapacity(int slots) {
                for (SlotState state : states) {
                    state.ensureCapacity(slots);
                }
            }

            @Override
            public void clear(int slot) {
                for (SlotState state : states) {
                    state.clear(slot);
                }
            }

            @Override
            public long bytes() {
                return Stream.of(states).mapToLong(SlotState::bytes).sum();
            }

            @Override
            public SlotWriter freeze() {
                return SlotWriter.all(Stream.of(states).map(SlotState::freeze).toList());
            }

            @Override
            public void restore(int slot, StateInput input) {
                for (SlotState state : states) {
                    state.restore(slot, input);
                }
            }
        };
    }
}
