package pumphouse.engine.time;

import java.util.List;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.Operator;
import pumphouse.engine.operator.Rejections;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;
import pumphouse.rows.Schema;
import pumphouse.rows.WordColumn;

/**
 * Gives rows the time in one of their columns: {@code AS ROWTIME}, and the T-sort.
 *
 * <p>A row waits until one that is {@code within} later has been seen, which for {@code AS ROWTIME} is no wait at all.
 * A row that is earlier than one already emitted is rejected. The input's bounds are ignored, but for its end: only
 * rows move this time.
 */
public final class RetimeOperator implements Operator {
    private final int column;
    private final String columnName;
    private final long within;
    private final HeldRows held;
    private final Rejections rejections;
    private long largest = Bounds.NONE;
    private long emitted = Bounds.NONE;

    public RetimeOperator(Schema schema, int column, long within, Rejections rejections) {
        this.column = column;
        this.columnName = schema.field(column).name();
        this.within = within;
        this.held = new HeldRows(schema);
        this.rejections = rejections;
    }

    @Override
    public Slice process(List<Slice> inputs) {
        Slice input = inputs.get(0);
        long[] after = new long[input.bounds().positions()];
        int row = 0;
        for (int position = 0; position < after.length; position++) {
            for (; row < input.size() && input.causes()[row] == position; row++) {
                admit(input, row);
                release(Bounds.plus(largest, -within), position);
            }
            boolean ended = input.bounds().after()[position] == Bounds.END;
            if (ended) {
                release(Bounds.END, position);
            }
            after[position] = ended ? Bounds.END : emitted;
        }
        return held.takeReleased(new Bounds(after.length, after));
    }

    private void admit(Slice input, int row) {
        WordColumn times = input.rows().words(column);
        long time = times.values()[row];
        if (times.isNull(row)) {
            rejections.reject(input, row, TimeErrors.missing(columnName));
        } else if (time < emitted) {
            rejections.reject(input, row, TimeErrors.outOfOrder(time, emitted));
        } else {
            held.hold(input, row, time);
            largest = Math.max(largest, time);
        }
    }

    private void release(long upTo, int cause) {
        while (held.queue().hasDue(upTo)) {
            emitted = held.queue().firstTime();
            held.releaseFirst(cause);
        }
    }

    @Override
    public long bytes() {
        return held.bytes();
    }

    @Override
    public Frozen freeze() {
        return Frozen.ofShared(largest, emitted).and(held.freeze(List.of()));
    }

    @Override
    public void restore(SavedState state) {
        largest = state.shared().readLong();
        emitted = state.shared().readLong();
        held.restore(state);
    }
}
