package pumphouse.engine.join;

import com.carrotsearch.hppc.IntArrayList;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.KeyTable;
import pumphouse.engine.state.RowStore;
import pumphouse.engine.state.SlotAllocator;
import pumphouse.engine.state.SlotWriter;
import pumphouse.engine.state.StateInput;
import pumphouse.engine.state.TimeQueue;
import pumphouse.engine.state.Words;
import pumphouse.rows.Schema;

/** The rows of one side of a stream join that are visible. Those of one key form a list, in the order of arrival. */
final class VisibleRows {
    static final int NO_ROW = -1;

    /** Words of a row. Links hold a slot plus one, so that an empty word is no link. */
    private static final int END = 0;

    private static final int ORDINAL = 1;
    private static final int MATCHED = 2;
    private static final int KEY = 3;
    private static final int PREVIOUS = 4;
    private static final int NEXT = 5;

    /** Words of a key. */
    private static final int FIRST = 0;

    private static final int LAST = 1;

    private final KeyTable keys;
    private final Words lists = new Words(2);
    private final RowStore rows;
    private final Words facts = new Words(6);
    private final SlotAllocator slots = new SlotAllocator();
    private final TimeQueue expiries = new TimeQueue();
    private final IntArrayList retired = new IntArrayList();
    private int size;

    VisibleRows(Schema keySchema, Schema rowSchema) {
        keys = new KeyTable(keySchema, 0);
        rows = new RowStore(rowSchema);
    }

    int size() {
        return size;
    }

    KeyTable keys() {
        return keys;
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

    int first(KeyTable.Probe probe, int row) {
        int key = keys.find(probe, row);
        return key == KeyTable.ABSENT ? NO_ROW : (int) lists.get(key, FIRST) - 1;
    }

    int next(int slot) {
        return (int) facts.get(slot, NEXT) - 1;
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
        int slot = slots.allocate();
        rows.ensureCapacity(slot + 1);
        facts.ensureCapacity(slot + 1);
        lists.ensureCapacity(key + 1);
        long last = lists.get(key, LAST);
        facts.set(slot, END, end);
        facts.set(slot, ORDINAL, ordinal);
        facts.set(slot, KEY, key);
        link(key, last, slot + 1L);
        link(key, slot + 1L, 0);
        expiries.add(end, ordinal, slot);
        size++;
        return slot;
    }

    /** Hides the row that is first to expire, and returns its slot, which stays readable until {@link #releaseRetired}. */
    int retireFirst() {
        int slot = expiries.removeFirst();
        int key = (int) facts.get(slot, KEY);
        link(key, facts.get(slot, PREVIOUS), facts.get(slot, NEXT));
        if (lists.get(key, FIRST) == 0) {
            keys.remove(key);
        }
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

    /** Saves each row as an entry: {@code right}, and then what {@link #restore} reads. */
    Frozen freeze(boolean right) {
        int[] visible = slots.inUse();
        KeyTable.FrozenKeys frozenKeys = keys.freeze();
        Words frozenFacts = facts.copyWords();
        SlotWriter frozenRows = rows.freeze();
        return sink -> {
            for (int slot : visible) {
                int key = (int) frozenFacts.get(slot, KEY);
                sink.entry(frozenKeys.keyGroup(key), frozenFacts.get(slot, ORDINAL), output -> {
                    output.writeBoolean(right);
                    frozenKeys.keys().write(key, output);
                    output.writeLong(frozenFacts.get(slot, END));
                    output.writeLong(frozenFacts.get(slot, MATCHED));
                    frozenRows.write(slot, output);
                });
            }
        };
    }

    void restore(long ordinal, StateInput input) {
        int slot = add(keys.restoreKey(input), input.readLong(), ordinal);
        facts.set(slot, MATCHED, input.readLong());
        rows.restore(slot, input);
    }

    /** Makes {@code after} follow {@code before} in a key's list. Either may be 0, for the list's start or end. */
    private void link(int key, long before, long after) {
        if (before == 0) {
            lists.set(key, FIRST, after);
        } else {
            facts.set((int) before - 1, NEXT, after);
        }
        if (after == 0) {
            lists.set(key, LAST, before);
        } else {
            facts.set((int) after - 1, PREVIOUS, before);
        }
    }
}
