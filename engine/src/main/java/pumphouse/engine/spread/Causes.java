package pumphouse.engine.spread;

import com.carrotsearch.hppc.LongArrayList;

/** Collects the cause of each position of a step. */
public final class Causes {
    private final LongArrayList runs = new LongArrayList();
    private final LongArrayList offsets = new LongArrayList();
    private final LongArrayList entries = new LongArrayList();

    /** Adds the next, as the parts of a {@link Cause}. */
    public void add(long run, long offset, long entry) {
        runs.add(run);
        offsets.add(offset);
        entries.add(entry);
    }

    int size() {
        return runs.size();
    }

    Timeline toTimeline() {
        return new Timeline(size(), new long[][] {runs.buffer, offsets.buffer, entries.buffer});
    }
}
