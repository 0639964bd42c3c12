package pumphouse.engine.join;

import com.carrotsearch.hppc.IntArrayList;
import java.util.function.Supplier;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.FrozenWords;
import pumphouse.engine.state.RowStore;
import pumphouse.engine.state.SlotAllocator;
import pumphouse.engine.state.SlotWriter;
import pumphouse.engine.state.StateInput;
import pumphouse.engine.state.TimeQueue;
import pumphouse.engine.state.Words;
import pumphouse.rows.Schema;

/** The rows of one side of a stream join that are visible. Those of one key form a list, in the order of arrival. */
final class VisibleRows {
    private static final int END = 0;
    private static final int ORDINAL = 1;
    private static final int MATCHED = 2;

    private final KeyLists lists;
    private final RowStore rows;
    private final Words facts = new Words(3);
    private final SlotAllocator slots = new SlotAllocator();
    private final TimeQueue expiries = new TimeQueue();
    private final IntArrayList retired = new IntArrayList();
    private int size;

    VisibleRows(Schema keySchema, Schema rowSchema) {
        lists = new KeyLists(keySchema);
        rows = new RowStore(rowSchema);
    }

    int size() {
        return size;
    }

    KeyLists lists() {
        return lists;
    }

    /** The rows by slot. */
    RowStore rows() {
        return rows;
    }

    /** The rows by the end of their span, and then by ordinal. */
    TimeQueue expiries() {
        return expiries;
    }

    /** Makes room for more rows, so that adding them replaces no column. */
    void reserve(int more) {
        rows.ensureCapacity(slots.limit() + more);
    }

    long end(int slot) {
        return facts.get(slot, END);
    }

    long ordinal(int slot) {
        return facts.get(slot, ORDINAL);
    }

    boolean matched(int slot) {
        return facts.get(slot, MATCHED) != 0;
    }

    void markMatched(int slot) {
        facts.set(slot, MATCHED, 1);
    }

    /** Adds a row to the list of the key in slot {@code key}. The caller stores its values in the slot returned. */
    int add(int key, long end, long ordinal) {
        int slot = allocate(end);
        facts.set(slot, ORDINAL, ordinal);
        lists.add(key, slot);
        expiries.add(end, ordinal, slot);
        size++;
        return slot;
    }

    /** As {@link #add}, for a row that is retired at once. */
    int addHidden(long end) {
        int slot = allocate(end);
        retired.add(slot);
        return slot;
    }

    /** Hides the row that is first to expire, and returns its slot, which stays readable until {@link #releaseRetired}. */
    int retireFirst() {
        int slot = expiries.removeFirst();
        lists.remove(slot);
        retired.add(slot);
        size--;
        return slot;
    }

    void releaseRetired() {
        for (int index = 0; index < retired.size(); index++) {
            int slot = retired.get(index);
            rows.clear(slot);
            facts.clear(slot);
            slots.release(slot);
        }
        retired.clear();
    }

    long bytes() {
        return lists.bytes() + rows.bytes() + facts.bytes() + slots.bytes() + expiries.bytes();
    }

    /** Saves each row as an entry: {@code right}, and then what {@link #restore} reads. */
    Frozen freeze(boolean right) {
        Supplier<int[]> visible = slots.freeze();
        KeyLists.FrozenLists frozenLists = lists.freeze();
        FrozenWords frozenFacts = facts.freezeWords();
        SlotWriter frozenRows = rows.freeze();
        return sink -> {
            for (int slot : visible.get()) {
                sink.entry(frozenLists.keyGroup(slot), frozenFacts.get(slot, ORDINAL), output -> {
                    output.writeBoolean(right);
                    frozenLists.writeKey(slot, output);
                    output.writeLong(frozenFacts.get(slot, END));
                    output.writeLong(frozenFacts.get(slot, MATCHED));
                    frozenRows.write(slot, output);
                });
            }
        };
    }

    void restore(long ordinal, StateInput input) {
        int slot = add(lists.keys().restoreKey(input), input.readLong(), ordinal);
        facts.set(slot, MATCHED, input.readLong());
        rows.restore(slot, input);
    }

    private int allocate(long end) {
        int slot = slots.allocate();
        rows.ensureCapacity(slot + 1);
        facts.ensureCapacity(slot + 1);
        facts.set(slot, END, end);
        return slot;
    }
}
