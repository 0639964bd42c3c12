package pumphouse.engine.aggregate;

import pumphouse.rows.Column;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.Aggregate;

/**
 * The variances and standard deviations.
 *
 * <p>It sums the distances from the slot's first value, and their squares, with twice a double's digits. So values that
 * are large and close together lose nothing, and equal values give exactly 0.
 */
final class Variance extends Accumulator {
    private static final int COUNT = 0;
    private static final int ORIGIN = 1;
    private static final int SUM = 2;
    private static final int SQUARES = 4;
    private static final DoubleDouble ZERO = DoubleDouble.of(0);

    private final Aggregate.Kind kind;
    private final SqlType argument;

    Variance(Aggregate.Kind kind, SqlType argument) {
        super(6);
        this.kind = kind;
        this.argument = argument;
    }

    @Override
    public void add(int slot, Column values, int row, long time) {
        if (!values.isNull(row)) {
            include(slot, 1, ((WordColumn) values).values()[row], ZERO, ZERO);
        }
    }

    @Override
    public void merge(int slot, Accumulator later, int laterSlot) {
        long count = later.get(laterSlot, COUNT);
        if (count > 0) {
            DoubleDouble sum = DoubleDouble.load(later, laterSlot, SUM);
            include(slot, count, later.get(laterSlot, ORIGIN), sum, DoubleDouble.load(later, laterSlot, SQUARES));
        }
    }

    @Override
    public void result(int slot, Column results, int row) {
        long count = get(slot, COUNT);
        long freedom = Numbers.degreesOfFreedom(kind, count);
        if (freedom < 1) {
            results.setNull(row);
            return;
        }
        DoubleDouble sum = DoubleDouble.load(this, slot, SUM);
        DoubleDouble spread = DoubleDouble.load(this, slot, SQUARES)
                .times(DoubleDouble.of((double) count))
                .minus(sum.times(sum));
        double unit = Numbers.powerOfTen(argument.scale());
        Numbers.setSpread(results, row, kind, Math.max(0, spread.dividedBy((double) count * freedom * unit * unit)));
    }

    /** Adds {@code count} values, given the sums of their distances from {@code origin}. */
    private void include(int slot, long count, long origin, DoubleDouble sum, DoubleDouble squares) {
        if (get(slot, COUNT) == 0) {
            set(slot, ORIGIN, origin);
        }
        DoubleDouble shift = exact(origin).minus(exact(get(slot, ORIGIN)));
        DoubleDouble shiftedSum = sum.plus(shift.times(DoubleDouble.of((double) count)));
        DoubleDouble shiftedSquares = squares.plus(shift.times(sum.plus(shiftedSum)));
        set(slot, COUNT, get(slot, COUNT) + count);
        DoubleDouble.load(this, slot, SUM).plus(shiftedSum).store(this, slot, SUM);
        DoubleDouble.load(this, slot, SQUARES).plus(shiftedSquares).store(this, slot, SQUARES);
    }

    /** A stored word's value, a DECIMAL's without its point. Either half of a word fits a double. */
    private DoubleDouble exact(long word) {
        return argument.kind().isFloating()
                ? DoubleDouble.of(Double.longBitsToDouble(word))
                : DoubleDouble.of((double) (word >> 32 << 32)).plus(DoubleDouble.of((double) (word & 0xFFFF_FFFFL)));
    }
}
