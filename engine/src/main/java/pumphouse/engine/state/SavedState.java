package pumphouse.engine.state;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The saved state of one operator, or the part of it that one partition owns. */
public final class SavedState {
    private final StateInput shared;
    private final List<StateInput> groups;

    /** Restores one entry. */
    @FunctionalInterface
    public interface EntryReader {
        void read(long order, StateInput content);
    }

    private SavedState(StateInput shared, List<StateInput> groups) {
        this.shared = shared;
        this.groups = groups;
    }

    /** Reads what {@link StateSink#writeTo} wrote. */
    public static SavedState read(StateInput input) {
        StateInput shared = input.readNested();
        List<StateInput> groups = new ArrayList<>();
        for (int group = 0; group < KeyHashes.KEY_GROUPS; group++) {
            groups.add(input.readNested());
        }
        return new SavedState(shared, groups);
    }

    /** The state of some key groups, with what the partitions that owned them wrote as shared, one after another. */
    public static SavedState of(byte[] shared, List<StateInput> groups) {
        return new SavedState(new StateInput(shared, 0, shared.length), groups);
    }

    public StateInput shared() {
        return shared;
    }

    /** The key groups of one partition, and what is still unread of the shared state. */
    public SavedState partition(int partition, int partitions) {
        return new SavedState(
                shared.duplicate(),
                IntStream.range(0, groups.size())
                        .filter(group -> KeyHashes.partitionOf(group, partitions) == partition)
                        .mapToObj(groups::get)
                        .toList());
    }

    /** Gives every entry to {@code reader}, by rising order. */
    public void forEachEntry(EntryReader reader) {
        LongArrayList orders = new LongArrayList();
        List<StateInput> contents = new ArrayList<>();
        for (StateInput group : groups) {
            while (group.hasMore()) {
                orders.add(group.readLong());
                contents.add(group.readNested());
            }
        }
        long[] order = orders.buffer;
        for (int entry : IndirectSort.mergesort(0, orders.size(), (a, b) -> Long.compare(order[a], order[b]))) {
            reader.read(order[entry], contents.get(entry));
        }
    }
}
