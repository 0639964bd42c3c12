package pumphouse.engine.state;

import java.util.Arrays;

/**
 * Slots, to be taken in the order of a time and then of a number that breaks ties.
 *
 * <p>Streams are mostly in order already, so an entry that sorts after the last one joins a plain queue, at a constant
 * cost. Only the others go through a binary heap.
 */
public final class TimeQueue {
    private static final int TIME = 0;
    private static final int ORDER = 1;
    private static final int SLOT = 2;
    private static final int WIDTH = 3;

    private long[] queue = new long[8 * WIDTH];
    private int queueHead;
    private int queueEnd;

    private long[] heap = new long[8 * WIDTH];
    private int heapEnd;

    /** Whether the first entry is the heap's rather than the queue's. */
    private boolean firstInHeap;

    private long latest = Long.MIN_VALUE;

    public boolean isEmpty() {
        return queueHead == queueEnd && heapEnd == 0;
    }

    /** Whether there is an entry at or before {@code time}. */
    public boolean hasDue(long time) {
        return !isEmpty() && firstTime() <= time;
    }

    public long firstTime() {
        return first(TIME);
    }

    public long firstOrder() {
        return first(ORDER);
    }

    /** Whether this queue's first entry comes before that of {@code other}. Neither may be empty. */
    public boolean precedes(TimeQueue other) {
        return firstTime() < other.firstTime()
                || (firstTime() == other.firstTime() && firstOrder() < other.firstOrder());
    }

    /** The greatest time of any entry, or {@link Long#MIN_VALUE} if there is none. */
    public long latestTime() {
        return latest;
    }

    public long bytes() {
        return Long.BYTES * ((long) queue.length + heap.length);
    }

    public void add(long time, long order, int slot) {
        latest = Math.max(latest, time);
        if (queueHead == queueEnd || !precedes(time, order, queue, queueEnd - WIDTH)) {
            makeRoomInQueue();
            put(queue, queueEnd, time, order, slot);
            queueEnd += WIDTH;
        } else {
            addToHeap(time, order, slot);
        }
        findFirst();
    }

    /** Removes the first entry and returns its slot. */
    public int removeFirst() {
        int slot = (int) first(SLOT);
        if (firstInHeap) {
            removeFromHeap();
        } else {
            queueHead += WIDTH;
        }
        findFirst();
        if (isEmpty()) {
            latest = Long.MIN_VALUE;
        }
        return slot;
    }

    private long first(int word) {
        return firstInHeap ? heap[word] : queue[queueHead + word];
    }

    private void findFirst() {
        firstInHeap = heapEnd > 0 && (queueHead == queueEnd || precedes(heap[TIME], heap[ORDER], queue, queueHead));
    }

    private void makeRoomInQueue() {
        if (queueEnd == queue.length) {
            int used = queueEnd - queueHead;
            long[] target = used * 2 <= queue.length ? queue : new long[Math.multiplyExact(queue.length, 2)];
            System.arraycopy(queue, queueHead, target, 0, used);
            queue = target;
            queueHead = 0;
            queueEnd = used;
        }
    }

    private void addToHeap(long time, long order, int slot) {
        if (heapEnd == heap.length) {
            heap = Arrays.copyOf(heap, Math.multiplyExact(heap.length, 2));
        }
        int hole = heapEnd;
        heapEnd += WIDTH;
        while (hole > 0) {
            int parent = (hole / WIDTH - 1) / 2 * WIDTH;
            if (!precedes(time, order, heap, parent)) {
                break;
            }
            put(heap, hole, heap[parent + TIME], heap[parent + ORDER], heap[parent + SLOT]);
            hole = parent;
        }
        put(heap, hole, time, order, slot);
    }

    private void removeFromHeap() {
        heapEnd -= WIDTH;
        long time = heap[heapEnd + TIME];
        long order = heap[heapEnd + ORDER];
        int hole = 0;
        for (int child = WIDTH; child < heapEnd; child = 2 * hole + WIDTH) {
            int sibling = child + WIDTH;
            if (sibling < heapEnd && precedes(heap[sibling + TIME], heap[sibling + ORDER], heap, child)) {
                child = sibling;
            }
            if (precedes(time, order, heap, child)) {
                break;
            }
            put(heap, hole, heap[child + TIME], heap[child + ORDER], heap[child + SLOT]);
            hole = child;
        }
        put(heap, hole, time, order, heap[heapEnd + SLOT]);
    }

    private static boolean precedes(long time, long order, long[] entries, int at) {
        return time < entries[at + TIME] || (time == entries[at + TIME] && order < entries[at + ORDER]);
    }

    private static void put(long[] entries, int at, long time, long order, long slot) {
        entries[at + TIME] = time;
        entries[at + ORDER] = order;
        entries[at + SLOT] = slot;
    }
}
