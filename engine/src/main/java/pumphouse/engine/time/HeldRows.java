package pumphouse.engine.time;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.util.List;
import java.util.function.Supplier;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.FrozenWords;
import pumphouse.engine.state.KeyHashes;
import pumphouse.engine.state.RowStore;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.state.SlotAllocator;
import pumphouse.engine.state.StateSink;
import pumphouse.engine.state.TimeQueue;
import pumphouse.engine.state.Words;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;

/** Rows that wait, and leave in the order of their times and then of their arrival. */
final class HeldRows {
    private static final int TIME = 0;
    private static final int NUMBER = 1;

    /** The cause of a row that arrived in this step. It is not saved, since a later step takes it as 0. */
    private static final int CAUSE = 2;

    private final Schema schema;
    private final RowStore rows;
    private final Words stamps = new Words(3);
    private final SlotAllocator slots = new SlotAllocator();
    private final TimeQueue queue = new TimeQueue();
    private long nextNumber;
    private long firstNumberOfStep;

    private IntArrayList leaving = new IntArrayList();
    private LongArrayList leavingTimes = new LongArrayList();
    private IntArrayList leavingCauses = new IntArrayList();

    HeldRows(Schema schema) {
        this.schema = schema;
        rows = new RowStore(schema);
    }

    TimeQueue queue() {
        return queue;
    }

    void hold(Slice slice, int row, long time) {
        int slot = enqueue(time, nextNumber++);
        rows.put(slot, slice.rows(), row);
        stamps.set(slot, CAUSE, slice.causes()[row]);
    }

    /** Gives places in the order of arrival to rows that are held elsewhere. Returns the first. */
    long reserveNumbers(int count) {
        nextNumber += count;
        return nextNumber - count;
    }

    long bytes() {
        return rows.bytes() + stamps.bytes() + slots.bytes() + queue.bytes();
    }

    /** Lets the first row go, at position {@code cause} or, if it arrived later than that, on arrival. */
    void releaseFirst(int cause) {
        leavingTimes.add(queue.firstTime());
        boolean arrivedInStep = queue.firstOrder() >= firstNumberOfStep;
        int slot = queue.removeFirst();
        leaving.add(slot);
        leavingCauses.add(arrivedInStep ? Math.max(cause, (int) stamps.get(slot, CAUSE)) : cause);
    }

    /** Ends the step, and returns the rows that were let go in it. */
    Slice takeReleased(Bounds bounds) {
        Batch released = rows.view().gather(leaving.buffer, leaving.size());
        Slice slice = new Slice(released, leavingTimes.buffer, leavingCauses.buffer, bounds);
        for (int index = 0; index < leaving.size(); index++) {
            rows.clear(leaving.get(index));
            slots.release(leaving.get(index));
        }
        leaving = new IntArrayList(released.size());
        leavingTimes = new LongArrayList(released.size());
        leavingCauses = new IntArrayList(released.size());
        firstNumberOfStep = nextNumber;
        return slice;
    }

    /** Files each row under the key group of its {@code keys}. */
    Frozen freeze(List<Integer> keys) {
        Supplier<int[]> held = slots.freeze();
        Supplier<Batch> frozenRows = rows.freezeRows();
        FrozenWords frozenStamps = stamps.freezeWords();
        return sink -> {
            Batch copy = frozenRows.get();
            long[] hashes = KeyHashes.of(schema.select(keys), copy.select(keys));
            for (int slot : held.get()) {
                save(copy, slot, hashes[slot], frozenStamps.get(slot, TIME), frozenStamps.get(slot, NUMBER), sink);
            }
        };
    }

    /** Saves one row, in the form that {@link #restore} reads. */
    static void save(Batch rows, int row, long keyHash, long time, long number, StateSink sink) {
        sink.entry(KeyHashes.keyGroupOf(keyHash), number, output -> {
            output.writeLong(time);
            RowStore.write(rows, row, output);
        });
    }

    void restore(SavedState state) {
        state.forEachEntry((number, input) -> {
            rows.restore(enqueue(input.readLong(), number), input);
            nextNumber = number + 1;
        });
        firstNumberOfStep = nextNumber;
    }

    private int enqueue(long time, long number) {
        int slot = slots.allocate();
        rows.ensureCapacity(slot + 1);
        stamps.ensureCapacity(slot + 1);
        stamps.set(slot, TIME, time);
        stamps.set(slot, NUMBER, number);
        queue.add(time, number, slot);
        return slot;
    }
}
