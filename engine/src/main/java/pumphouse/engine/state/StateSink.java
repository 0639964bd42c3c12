package pumphouse.engine.state;

import java.util.Arrays;
import java.util.function.Consumer;

/** Collects the saved state of one operator, all its partitions together. {@link SavedState} reads it back. */
public class StateSink {
    private final StateOutput shared = new StateOutput();
    private final StateOutput[] groups = new StateOutput[KeyHashes.KEY_GROUPS];
    private final StateOutput scratch = new StateOutput();

    public StateSink() {
        Arrays.setAll(groups, group -> new StateOutput());
    }

    /** Where to write what belongs to no key. On restore, each partition reads what every partition wrote here. */
    public StateOutput shared() {
        return shared;
    }

    /** Saves one entry. Whatever partition comes to own {@code keyGroup} gets its entries by rising {@code order}. */
    public void entry(int keyGroup, long order, Consumer<StateOutput> content) {
        scratch.reset();
        content.accept(scratch);
        groups[keyGroup].writeLong(order);
        groups[keyGroup].writeNested(scratch);
    }

    /** The entries of one key group, for {@link SavedState#of}. */
    public StateOutput group(int keyGroup) {
        return groups[keyGroup];
    }

    public void writeTo(StateOutput output) {
        output.writeNested(shared);
        for (StateOutput group : groups) {
            output.writeNested(group);
        }
    }
}
