package pumphouse.engine.state;

import java.util.List;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.ObjectColumn;
import pumphouse.rows.Schema;
import pumphouse.rows.ValueOrder;
import pumphouse.rows.WordColumn;

/**
 * Gives each distinct key a slot. NULLs are equal to each other. While nothing is released, slots follow the order in
 * which keys were first seen.
 *
 * <p>An open-addressing table of (hash, slot) pairs. A key of one word is identified by its hash, so looking it up
 * touches one cache line; other keys are also compared with the stored columns.
 */
public final class KeyTable {
    public static final int ABSENT = -1;

    /** More than this would push one another out of the cache. */
    private static final int MOST_PREFETCHED = 8192;

    /** A table of no more than this is in the cache anyway. */
    private static final int CACHED_WORDS = 4096;

    private final Schema schema;
    private final boolean hashIdentifies;
    private final boolean[] floating;
    private final RowStore keys;
    private final SlotAllocator slots = new SlotAllocator();

    /** For each bucket, the hash and then the slot plus one; 0 there marks an empty bucket. */
    private long[] buckets;

    private final Words slotHashes = new Words(1);
    private int size;

    /** Written only so that the loads in {@link #probe} are not optimised away. */
    @SuppressWarnings("unused")
    private long prefetched;

    /** Rows of keys with their hashes, ready to be looked up. */
    public record Probe(Batch keys, long[] hashes) {}

    /** The table as it was at one moment. It writes keys for {@link #restoreKey}. */
    public record FrozenKeys(Supplier<int[]> slots, FrozenWords hashes, SlotWriter keys) {
        public int keyGroup(int slot) {
            return KeyHashes.keyGroupOf(hashes.get(slot, 0));
        }

        /** Saves an entry for each key: the key, and then what {@code content} writes for its slot. */
        public Frozen entries(SlotWriter content) {
            return entries(slot -> 0, content);
        }

        /** As above, with the order that {@code orders} gives for each slot. */
        public Frozen entries(IntToLongFunction orders, SlotWriter content) {
            return sink -> {
                for (int slot : slots.get()) {
                    sink.entry(keyGroup(slot), orders.applyAsLong(slot), output -> {
                        keys.write(slot, output);
                        content.write(slot, output);
                    });
                }
            };
        }
    }

    public KeyTable(Schema schema, int expectedKeys) {
        this.schema = schema;
        hashIdentifies = schema.size() == 1 && !schema.type(0).kind().isObject();
        floating = new boolean[schema.size()];
        for (int index = 0; index < floating.length; index++) {
            floating[index] = schema.type(index).kind().isFloating();
        }
        keys = new RowStore(schema);
        keys.ensureCapacity(expectedKeys);
        slotHashes.ensureCapacity(expectedKeys);
        buckets = new long[Integer.highestOneBit(Math.max(4, expectedKeys + expectedKeys / 2)) * 4];
    }

    public Probe probe(Batch rows) {
        long[] hashes = KeyHashes.of(schema, rows);
        // A loop with no branch lets the processor fetch many buckets at once, where look-ups would wait for each in
        // turn.
        long fetched = 0;
        int count = buckets.length <= CACHED_WORDS ? 0 : Math.min(hashes.length, MOST_PREFETCHED);
        for (int row = 0; row < count; row++) {
            fetched += buckets[home(hashes[row])];
        }
        prefetched = fetched;
        return new Probe(rows, hashes);
    }

    public int size() {
        return size;
    }

    /** One more than the greatest slot ever used. */
    public int slotLimit() {
        return slots.limit();
    }

    /** The key of each slot, valid until the next change. */
    public Batch keys() {
        return new Batch(slots.limit(), keys.view().columns());
    }

    /** The slot of a key, or {@link #ABSENT}. */
    public int find(Probe probe, int row) {
        return (int) buckets[locate(probe, row) + 1] - 1;
    }

    public int findOrAdd(Probe probe, int row) {
        int bucket = locate(probe, row);
        int slot = (int) buckets[bucket + 1] - 1;
        return slot != ABSENT ? slot : add(bucket, probe, row);
    }

    /** Makes the slot's key absent, but keeps the slot and its key readable until {@link #release}. */
    public void unlink(int slot) {
        int mask = buckets.length - 1;
        int hole = home(slotHashes.get(slot, 0));
        while (buckets[hole + 1] != slot + 1L) {
            hole = (hole + 2) & mask;
        }
        // Shift back each later entry of the run that would otherwise be cut off from its home bucket.
        for (int next = (hole + 2) & mask; buckets[next + 1] != 0; next = (next + 2) & mask) {
            if (((next - home(buckets[next])) & mask) >= ((next - hole) & mask)) {
                buckets[hole] = buckets[next];
                buckets[hole + 1] = buckets[next + 1];
                hole = next;
            }
        }
        buckets[hole + 1] = 0;
        size--;
    }

    /** Lets another key have a slot that was unlinked. */
    public void release(int slot) {
        keys.clear(slot);
        slots.release(slot);
    }

    public void remove(int slot) {
        unlink(slot);
        release(slot);
    }

    public int[] slotsInUse() {
        return slots.inUse();
    }

    /** About how much memory it takes. */
    public long bytes() {
        return (long) Long.BYTES * buckets.length + slotHashes.bytes() + keys.bytes() + slots.bytes();
    }

    public FrozenKeys freeze() {
        return new FrozenKeys(slots.freeze(), slotHashes.freezeWords(), keys.freeze());
    }

    /** Reads a saved key, and returns its slot. */
    public int restoreKey(StateInput input) {
        Column[] key = new Column[schema.size()];
        for (int index = 0; index < key.length; index++) {
            key[index] = Column.of(schema.type(index), 1);
            key[index].set(0, input.readValue());
        }
        return findOrAdd(probe(new Batch(1, List.of(key))), 0);
    }

    private int home(long hash) {
        return ((int) hash << 1) & (buckets.length - 1);
    }

    /** The bucket that holds the key, or else the empty one where it belongs. */
    private int locate(Probe probe, int row) {
        long[] table = buckets;
        long hash = probe.hashes[row];
        for (int bucket = home(hash); ; bucket = (bucket + 2) & (table.length - 1)) {
            long occupant = table[bucket + 1];
            if (occupant == 0) {
                return bucket;
            }
            if (table[bucket] == hash
                    && ((hashIdentifies && hash != KeyHashes.OF_ONE_NULL) || holds((int) occupant - 1, probe, row))) {
                return bucket;
            }
        }
    }

    private boolean holds(int slot, Probe probe, int row) {
        for (int index = 0; index < floating.length; index++) {
            Column stored = keys.column(index);
            Column sought = probe.keys.column(index);
            boolean equal = stored instanceof WordColumn words
                    ? holds(words, slot, (WordColumn) sought, row, floating[index])
                    : holds(((ObjectColumn) stored).get(slot), ((ObjectColumn) sought).get(row));
            if (!equal) {
                return false;
            }
        }
        return true;
    }

    private static boolean holds(WordColumn stored, int slot, WordColumn sought, int row, boolean floating) {
        return (stored.isNull(slot) || sought.isNull(row))
                ? stored.isNull(slot) == sought.isNull(row)
                : ValueOrder.compareWords(floating, stored.values()[slot], sought.values()[row]) == 0;
    }

    private static boolean holds(@Nullable Object stored, @Nullable Object sought) {
        return stored instanceof String text ? text.equals(sought) : Objects.deepEquals(stored, sought);
    }

    private int add(int bucket, Probe probe, int row) {
        int slot = slots.allocate();
        slotHashes.ensureCapacity(slot + 1);
        keys.ensureCapacity(slot + 1);
        keys.put(slot, probe.keys, row);
        slotHashes.set(slot, 0, probe.hashes[row]);
        buckets[bucket] = probe.hashes[row];
        buckets[bucket + 1] = slot + 1L;
        if (++size > buckets.length / 3) {
            doubleBuckets();
        }
        return slot;
    }

    private void doubleBuckets() {
        long[] old = buckets;
        buckets = new long[Math.multiplyExact(old.length, 2)];
        for (int from = 0; from < old.length; from += 2) {
            if (old[from + 1] != 0) {
                int bucket = home(old[from]);
                while (buckets[bucket + 1] != 0) {
                    bucket = (bucket + 2) & (buckets.length - 1);
                }
                buckets[bucket] = old[from];
                buckets[bucket + 1] = old[from + 1];
            }
        }
    }
}
