package pumphouse.engine.sliding;

import java.util.List;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Rings;
import pumphouse.engine.state.RowStore;
import pumphouse.engine.state.SlotState;
import pumphouse.engine.state.Words;
import pumphouse.rows.Column;
import pumphouse.rows.RowException;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.Frame;
import pumphouse.sql.plan.SlidingFunction;

/**
 * LAG and NTH_VALUE. It keeps the values of the frame that count, which with IGNORE NULLS are not all of them, each
 * with its row's number within the key. With a constant offset it keeps no more than that offset can reach.
 */
final class NavigationSlider implements Slider {
    private static final int VALUE = 0;
    private static final int ROW_NUMBER = 1;

    private final SlidingFunction.Navigation function;
    private final SqlType type;
    private final boolean unbounded;
    private final RowStore kept;
    private final Rings rings;
    private final Words rowCounts = new Words(1);

    /** The most values worth keeping: the newest, or when counting from the first of an unbounded frame, the oldest. */
    private final long reach;

    NavigationSlider(SlidingFunction.Navigation function, SqlType type) {
        this.function = function;
        this.type = type;
        unbounded = function.frame().unit() == Frame.Unit.UNBOUNDED;
        kept = RowStore.of(type, SqlType.BIGINT);
        rings = new Rings(kept);
        boolean needsWholeFrame = function.largestOffset() < 0 || (countsFromFirst() && !unbounded);
        reach = needsWholeFrame ? Long.MAX_VALUE : Bounds.plus(function.largestOffset(), 1);
    }

    @Override
    public SlotState state() {
        return SlotState.all(List.of(rings, rowCounts));
    }

    @Override
    public Column slide(Slice slice, int[] slots, int[] frameSizes, KeyedOutput output) {
        Column values = slice.rows().column(function.argument());
        WordColumn offsets = slice.rows().words(function.offset());
        Column fallbacks = function.fallback() < 0
                ? Column.ofNulls(type, slots.length)
                : slice.rows().column(function.fallback());
        Column results = Column.ofNulls(type, slots.length);
        boolean lag = function.direction() == SlidingFunction.Direction.LAG;
        for (int row = 0; row < slots.length; row++) {
            int slot = slots[row];
            boolean counts = !(function.ignoreNulls() && values.isNull(row));
            advance(slot, frameSizes[row], counts, values, row);
            if (offsets.isNull(row)) {
                continue;
            }
            long offset = offsets.values()[row];
            long position = position(rings.size(slot), offset, counts);
            if (offset < (lag ? 0 : 1)) {
                output.fail(row, badOffset(lag, offset));
            } else if (lag && offset == 0) {
                results.copy(row, values, row);
            } else if (position >= 0 && position < rings.size(slot)) {
                results.copy(row, kept.column(VALUE), rings.element(slot, (int) position));
            } else {
                results.copy(row, fallbacks, row);
            }
        }
        return results;
    }

    private void advance(int slot, int frameSize, boolean counts, Column values, int row) {
        long rowNumber = rowCounts.get(slot, 0) + 1;
        rowCounts.set(slot, 0, rowNumber);
        long[] rowNumbers = ((WordColumn) kept.column(ROW_NUMBER)).values();
        while (!unbounded && rings.size(slot) > 0 && rowNumbers[rings.element(slot, 0)] <= rowNumber - frameSize) {
            removeOldest(slot);
        }
        if (!counts || (rings.size(slot) >= reach && countsFromFirst())) {
            return;
        }
        if (rings.size(slot) >= reach) {
            removeOldest(slot);
        }
        int element = rings.addLast(slot);
        kept.changing(element, VALUE).copy(element, values, row);
        ((WordColumn) kept.changing(element, ROW_NUMBER)).setWord(element, rowNumber);
    }

    private void removeOldest(int slot) {
        kept.clear(rings.element(slot, 0));
        rings.removeFirst(slot);
    }

    private long position(int size, long offset, boolean currentRowKept) {
        return switch (function.direction()) {
            case LAG -> size - offset - (currentRowKept ? 1 : 0);
            case FROM_FIRST -> offset - 1;
            case FROM_LAST -> size - offset;
        };
    }

    private boolean countsFromFirst() {
        return function.direction() == SlidingFunction.Direction.FROM_FIRST;
    }

    private static RowException badOffset(boolean lag, long offset) {
        String rule = lag ? "LAG needs an offset of 0 or more" : "NTH_VALUE counts from 1";
        return new RowException(RowException.Kind.INVALID_ARGUMENT, rule + ", but got " + offset);
    }
}
