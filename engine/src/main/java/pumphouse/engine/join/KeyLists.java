package pumphouse.engine.join;

import pumphouse.engine.state.FrozenWords;
import pumphouse.engine.state.KeyTable;
import pumphouse.engine.state.StateOutput;
import pumphouse.engine.state.Words;
import pumphouse.rows.Schema;

/** For each key, a list of row slots in the order in which they were added. A key with no row costs nothing. */
final class KeyLists {
    static final int NO_ROW = -1;

    /** Words of a row. Links hold a slot plus one, so that an empty word is no link. */
    private static final int KEY = 0;

    private static final int PREVIOUS = 1;
    private static final int NEXT = 2;

    /** Words of a key. */
    private static final int FIRST = 0;

    private static final int LAST = 1;

    private final KeyTable keys;
    private final Words ends = new Words(2);
    private final Words links = new Words(3);

    /** Each row's key, as it was at one moment. */
    record FrozenLists(KeyTable.FrozenKeys keys, FrozenWords links) {
        int keyGroup(int slot) {
            return keys.keyGroup((int) links.get(slot, KEY));
        }

        void writeKey(int slot, StateOutput output) {
            keys.keys().write((int) links.get(slot, KEY), output);
        }
    }

    KeyLists(Schema keySchema) {
        keys = new KeyTable(keySchema, 0);
    }

    KeyTable keys() {
        return keys;
    }

    int first(KeyTable.Probe probe, int row) {
        int key = keys.find(probe, row);
        return key == KeyTable.ABSENT ? NO_ROW : (int) ends.get(key, FIRST) - 1;
    }

    int next(int slot) {
        return (int) links.get(slot, NEXT) - 1;
    }

    /** Puts {@code slot} last in the list of the key in slot {@code key} of {@link #keys}. */
    void add(int key, int slot) {
        links.ensureCapacity(slot + 1);
        ends.ensureCapacity(key + 1);
        links.set(slot, KEY, key);
        link(key, ends.get(key, LAST), slot + 1L);
        link(key, slot + 1L, 0);
    }

    void remove(int slot) {
        int key = (int) links.get(slot, KEY);
        link(key, links.get(slot, PREVIOUS), links.get(slot, NEXT));
        if (ends.get(key, FIRST) == 0) {
            keys.remove(key);
        }
    }

    long bytes() {
        return keys.bytes() + ends.bytes() + links.bytes();
    }

    FrozenLists freeze() {
        return new FrozenLists(keys.freeze(), links.freezeWords());
    }

    /** Makes {@code after} follow {@code before} in a key's list. Either may be 0, for the list's start or end. */
    private void link(int key, long before, long after) {
        if (before == 0) {
            ends.set(key, FIRST, after);
        } else {
            links.set((int) before - 1, NEXT, after);
        }
        if (after == 0) {
            ends.set(key, LAST, before);
        } else {
            links.set((int) after - 1, PREVIOUS, before);
        }
    }
}
