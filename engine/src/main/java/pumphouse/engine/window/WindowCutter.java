package pumphouse.engine.window;

import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.RowStore;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.state.SlotWriter;
import pumphouse.engine.state.StateInput;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;
import pumphouse.rows.ValueOrder;
import pumphouse.sql.plan.Tumbling;

/** Cuts an ordered stream into the consecutive windows that a {@link Tumbling} describes. A row opens each of them. */
public final class WindowCutter {
    private final Tumbling window;
    private final TimeKeys timeKeys;
    private final Schema dataKeySchema;
    private final RowStore openDataKeys;
    private boolean open;

    /** The first time that is outside the open window. */
    private long changeAt;

    /** How far the stream's time has come, short of its end. */
    private long latest = Bounds.NONE;

    /** Is told of the windows in order. */
    interface Listener {
        /** These rows of the slice belong to the open window. */
        void add(int from, int to);

        void close(long rowtime, int cause);
    }

    public WindowCutter(Tumbling window, Schema input, long startTime) {
        this.window = window;
        timeKeys = new TimeKeys(window.timeKeys(), startTime);
        dataKeySchema = input.select(window.dataKeys());
        openDataKeys = new RowStore(dataKeySchema);
        openDataKeys.ensureCapacity(1);
    }

    void cut(Slice slice, Listener listener) {
        Batch dataKeys = slice.rows().select(window.dataKeys());
        for (int row = 0; row < slice.size(); ) {
            long time = slice.times()[row];
            closeIfDue(time, slice.bounds(), listener);
            if (open && changesDataKey(dataKeys, row)) {
                open = false;
                listener.close(time, slice.causes()[row]);
            }
            if (!open) {
                open = true;
                changeAt = timeKeys.nextChange(time);
                openDataKeys.put(0, dataKeys, row);
            }
            int end = row + 1;
            while (end < slice.size() && slice.times()[end] < changeAt && !changesDataKey(dataKeys, end)) {
                end++;
            }
            listener.add(row, end);
            latest = Math.max(latest, slice.times()[end - 1]);
            row = end;
        }
        closeIfDue(slice.bounds().last(), slice.bounds(), listener);
        if (slice.bounds().last() != Bounds.END) {
            latest = Math.max(latest, slice.bounds().last());
        }
    }

    private void closeIfDue(long now, Bounds bounds, Listener listener) {
        if (open && now >= changeAt) {
            open = false;
            long end = window.endsInclusively() ? changeAt - 1 : changeAt;
            listener.close(changeAt == Bounds.END ? latest : end, bounds.firstReaching(changeAt));
        }
    }

    private boolean changesDataKey(Batch dataKeys, int row) {
        for (int index = 0; index < dataKeySchema.size(); index++) {
            if (ValueOrder.compare(
                            dataKeySchema.type(index), openDataKeys.column(index), 0, dataKeys.column(index), row)
                    != 0) {
                return true;
            }
        }
        return false;
    }

    long lastTimer() {
        return open && changeAt != Bounds.END ? changeAt : Bounds.NONE;
    }

    Frozen freeze() {
        if (!open) {
            return Frozen.NOTHING;
        }
        SlotWriter frozenDataKeys = openDataKeys.freeze();
        return Frozen.ofShared(changeAt, latest).and(sink -> frozenDataKeys.write(0, sink.shared()));
    }

    /** Partitions that had a window open all had the same one. */
    void restore(SavedState state) {
        StateInput input = state.shared();
        open = input.hasMore();
        if (open) {
            changeAt = input.readLong();
            latest = input.readLong();
            openDataKeys.restore(0, input);
        }
    }
}
