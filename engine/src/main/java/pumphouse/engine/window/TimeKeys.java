package pumphouse.engine.window;

import java.util.List;
import pumphouse.engine.expression.Projection;
import pumphouse.engine.operator.Bounds;
import pumphouse.rows.Batch;
import pumphouse.rows.ValueOrder;
import pumphouse.sql.expression.Expression;

/**
 * Finds when keys that are monotonic in ROWTIME next change.
 *
 * <p>It searches, by evaluating the keys at times of its choosing, rather than solve each form of key. That takes a few
 * dozen evaluations for a window, and works for any monotonic expression.
 */
final class TimeKeys {
    /** About 35,000 years: keys that stay the same for this long never change. */
    private static final long LONGEST_WINDOW = 1L << 50;

    private static final Batch ONE_ROW = new Batch(1, List.of());

    private final List<Expression> keys;
    private final Projection projection;

    TimeKeys(List<Expression> keys, long startTime) {
        this.keys = keys;
        projection = Projection.compile(null, keys, startTime);
    }

    /** The first time after {@code time} at which a key differs, or {@link Bounds#END}. */
    long nextChange(long time) {
        if (keys.isEmpty()) {
            return Bounds.END;
        }
        Batch current = at(time);
        long same = 0;
        long different = 1;
        while (equal(current, at(Bounds.plus(time, different)))) {
            if (different >= LONGEST_WINDOW) {
                return Bounds.END;
            }
            same = different;
            different *= 2;
        }
        while (different - same > 1) {
            long middle = (same + different) >>> 1;
            if (equal(current, at(Bounds.plus(time, middle)))) {
                same = middle;
            } else {
                different = middle;
            }
        }
        return Bounds.plus(time, different);
    }

    /** One row, or none where a key cannot be computed for a time so far out. */
    private Batch at(long time) {
        return projection.apply(ONE_ROW, new long[] {time}, (row, error) -> {}).rows();
    }

    private boolean equal(Batch left, Batch right) {
        if (left.size() == 0 || right.size() == 0) {
            return left.size() == right.size();
        }
        for (int index = 0; index < keys.size(); index++) {
            if (ValueOrder.compare(keys.get(index).type(), left.column(index), 0, right.column(index), 0) != 0) {
                return false;
            }
        }
        return true;
    }
}
