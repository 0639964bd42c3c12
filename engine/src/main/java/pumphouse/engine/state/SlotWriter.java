package pumphouse.engine.state;

import java.util.List;

/** A copy of state that is kept by slot, from which any thread may write one slot at a time. */
@FunctionalInterface
public interface SlotWriter {
    void write(int slot, StateOutput output);

    /** Writes a slot of each of {@code writers} in turn. */
    static SlotWriter all(List<SlotWriter> writers) {
        return (slot, output) -> writers.forEach(writer -> writer.write(slot, output));
    }
}
