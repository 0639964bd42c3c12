package pumphouse.engine.state;

import java.util.List;

/** State that is kept by slot, as it was at one moment, from which any thread may write one slot at a time. */
@FunctionalInterface
public interface SlotWriter {
    void write(int slot, StateOutput output);

    /** Writes a slot of each of {@code writers} in turn. */
    static SlotWriter all(List<SlotWriter> writers) {
        SlotWriter[] each = writers.toArray(SlotWriter[]::new);
        return (slot, output) -> {
            for (SlotWriter writer : each) {
                writer.write(slot, output);
            }
        };
    }
}
