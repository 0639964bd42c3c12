package pumphouse.engine.aggregate;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.state.FrozenWords;
import pumphouse.engine.state.KeyHashes;
import pumphouse.engine.state.RowStore;
import pumphouse.engine.state.SlotAllocator;
import pumphouse.engine.state.SlotWriter;
import pumphouse.engine.state.Words;
import pumphouse.rows.SqlType;

/**
 * For each slot, how often each value occurs in it. A value is a word, or an object with its hash code for a word.
 *
 * <p>The values of all slots are <em>entries</em> in one hash table, so a slot costs the same whether it has one value or
 * millions. A slot's entries form a list, in no particular order.
 */
final class ValueCounts {
    static final int NO_ENTRY = -1;

    /** Words of an entry. */
    private static final int WORD = 0;

    private static final int COUNT = 1;

    /** The entries before and after it in its slot's list, in the high half and the low. */
    private static final int LINKS = 2;

    private static final int SLOT = 3;

    /** Words of a slot. The first entry is held plus one, so that an empty word is no entry. */
    private static final int FIRST = 0;

    private static final int SIZE = 1;

    private final boolean holdsObjects;
    private final Words lists = new Words(2);
    private final Words entries = new Words(4);
    private final RowStore objects;
    private final SlotAllocator allocator = new SlotAllocator();

    /** Open addressing. A bucket has its entry's hash in the high half, and the entry plus one in the low; or is 0. */
    private long[] buckets = new long[8];

    private int size;

    /** Whether entries know the one before them. That costs a cache miss for each, so it waits for the first need. */
    private boolean linksBack;

    ValueCounts(boolean holdsObjects) {
        this.holdsObjects = holdsObjects;
        objects = holdsObjects ? RowStore.of(SqlType.VARCHAR) : RowStore.of();
    }

    void ensureCapacity(int slots) {
        lists.ensureCapacity(slots);
    }

    /** How many different values the slot has. */
    int size(int slot) {
        return (int) lists.get(slot, SIZE);
    }

    int first(int slot) {
        return (int) lists.get(slot, FIRST) - 1;
    }

    int next(int entry) {
        return (int) entries.get(entry, LINKS);
    }

    long word(int entry) {
        return entries.get(entry, WORD);
    }

    @Nullable
    Object object(int entry) {
        return holdsObjects ? objects.column(0).get(entry) : null;
    }

    long count(int entry) {
        return entries.get(entry, COUNT);
    }

    /**
     * Loads what adding the words of these rows to their slots will need, in a loop in which no load waits for another. Returns a number
     * that the caller must keep, or the loads would be optimised away.
     */
    long prefetch(int[] slots, long[] words, int[] rows, int count) {
        long fetched = 0;
        for (int index = 0; index < count; index++) {
            int row = rows[index];
            fetched += buckets[hash(slots[row], words[row]) & (buckets.length - 1)] + lists.get(slots[row], SIZE);
        }
        return fetched;
    }

    /** Of the first {@code count} of {@code rows}, keeps those whose slot lacks their word. Returns how many they are. */
    int keepAbsent(int[] slots, long[] words, int[] rows, int count) {
        int kept = 0;
        for (int index = 0; index < count; index++) {
            int row = rows[index];
            rows[kept] = row;
            kept += buckets[locate(hash(slots[row], words[row]), slots[row], words[row], null)] == 0 ? 1 : 0;
        }
        return kept;
    }

    /** Changes the count of a value, and returns the new one. At 0 the value is gone. */
    long add(int slot, long word, @Nullable Object object, long difference) {
        int hash = hash(slot, word);
        int bucket = locate(hash, slot, word, object);
        if (buckets[bucket] != 0) {
            int entry = (int) buckets[bucket] - 1;
            long count = count(entry) + difference;
            entries.set(entry, COUNT, count);
            if (count == 0) {
                remove(slot, entry, bucket);
            }
            return count;
        }
        buckets[bucket] = pair(hash, insert(slot, word, object, difference) + 1);
        if (++size > buckets.length / 3 * 2) {
            doubleBuckets();
        }
        return difference;
    }

    void clear(int slot) {
        for (int entry = first(slot); entry != NO_ENTRY; entry = first(slot)) {
            add(slot, word(entry), object(entry), -count(entry));
        }
    }

    long bytes() {
        return lists.bytes()
                + entries.bytes()
                + objects.bytes()
                + allocator.bytes()
                + (long) Long.BYTES * buckets.length;
    }

    /** Writes how many values a slot has, and then each with its count. */
    SlotWriter freeze() {
        FrozenWords frozenLists = lists.freezeWords();
        FrozenWords frozenEntries = entries.freezeWords();
        SlotWriter frozenObjects = objects.freeze();
        return (slot, output) -> {
            output.writeLong(frozenLists.get(slot, SIZE));
            int entry = (int) frozenLists.get(slot, FIRST) - 1;
            for (; entry != NO_ENTRY; entry = (int) frozenEntries.get(entry, LINKS)) {
                if (holdsObjects) {
                    frozenObjects.write(entry, output);
                } else {
                    output.writeValue(frozenEntries.get(entry, WORD));
                }
                output.writeLong(frozenEntries.get(entry, COUNT));
            }
        };
    }

    /** The bucket of a value, or else the empty one where it belongs. */
    private int locate(int hash, int slot, long word, @Nullable Object object) {
        int bucket = hash & (buckets.length - 1);
        for (long held; (held = buckets[bucket]) != 0; bucket = (bucket + 1) & (buckets.length - 1)) {
            int entry = (int) held - 1;
            if ((int) (held >> Integer.SIZE) == hash
                    && word(entry) == word
                    && entries.get(entry, SLOT) == slot
                    && (!holdsObjects || Objects.equals(object, object(entry)))) {
                break;
            }
        }
        return bucket;
    }

    private int insert(int slot, long word, @Nullable Object object, long count) {
        int entry = allocator.allocate();
        entries.ensureCapacity(entry + 1);
        entries.set(entry, WORD, word);
        entries.set(entry, COUNT, count);
        entries.set(entry, SLOT, slot);
        if (holdsObjects) {
            objects.ensureCapacity(entry + 1);
            objects.changing(entry, 0).set(entry, object);
        }
        if (linksBack) {
            link(slot, entry, first(slot));
        } else {
            entries.set(entry, LINKS, pair(NO_ENTRY, first(slot)));
        }
        link(slot, NO_ENTRY, entry);
        lists.set(slot, SIZE, size(slot) + 1L);
        return entry;
    }

    private void remove(int slot, int entry, int bucket) {
        if (!linksBack && entry != first(slot)) {
            linkAllBack();
        }
        link(slot, previous(entry), next(entry));
        lists.set(slot, SIZE, size(slot) - 1L);
        objects.clear(entry);
        allocator.release(entry);
        size--;
        // Shift back each later bucket of the run that would otherwise be cut off from its home.
        int mask = buckets.length - 1;
        int hole = bucket;
        for (int next = (hole + 1) & mask; buckets[next] != 0; next = (next + 1) & mask) {
            if (((next - (int) (buckets[next] >> Integer.SIZE)) & mask) >= ((next - hole) & mask)) {
                buckets[hole] = buckets[next];
                hole = next;
            }
        }
        buckets[hole] = 0;
    }

    private void linkAllBack() {
        linksBack = true;
        for (int entry : allocator.inUse()) {
            link((int) entries.get(entry, SLOT), entry, next(entry));
        }
    }

    private int previous(int entry) {
        return (int) (entries.get(entry, LINKS) >> Integer.SIZE);
    }

    /** Makes {@code after} follow {@code before}. Either may be no entry, for the list's start or end. */
    private void link(int slot, int before, int after) {
        if (before == NO_ENTRY) {
            lists.set(slot, FIRST, after + 1L);
        } else {
            entries.set(before, LINKS, pair(previous(before), after));
        }
        if (after != NO_ENTRY) {
            entries.set(after, LINKS, pair(before, next(after)));
        }
    }

    private void doubleBuckets() {
        long[] old = buckets;
        buckets = new long[Math.multiplyExact(old.length, 2)];
        for (long held : old) {
            if (held != 0) {
                int bucket = (int) (held >> Integer.SIZE) & (buckets.length - 1);
                while (buckets[bucket] != 0) {
                    bucket = (bucket + 1) & (buckets.length - 1);
                }
                buckets[bucket] = held;
            }
        }
    }

    private static int hash(int slot, long word) {
        return (int) KeyHashes.mix(word + slot * 0x9E3779B97F4A7C15L);
    }

    private static long pair(int high, int low) {
        return ((long) high << Integer.SIZE) | Integer.toUnsignedLong(low);
    }
}
