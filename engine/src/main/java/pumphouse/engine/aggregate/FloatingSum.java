package pumphouse.engine.aggregate;

import pumphouse.rows.Column;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.Aggregate;

/** SUM and AVG of REAL and DOUBLE. The sum has twice a double's digits, so that rounding does not build up. */
final class FloatingSum extends Accumulator {
    private static final int COUNT = 0;
    private static final int SUM = 1;

    private final Aggregate aggregate;

    FloatingSum(Aggregate aggregate) {
        super(3);
        this.aggregate = aggregate;
    }

    @Override
    public void add(int slot, Column values, int row, long time) {
        WordColumn column = (WordColumn) values;
        if (!column.isNull(row)) {
            include(slot, 1, DoubleDouble.of(column.getDouble(row)));
        }
    }

    @Override
    public void merge(int slot, Accumulator later, int laterSlot) {
        include(slot, later.get(laterSlot, COUNT), DoubleDouble.load(later, laterSlot, SUM));
    }

    @Override
    public void result(int slot, Column results, int row) {
        long count = get(slot, COUNT);
        if (count == 0) {
            results.setNull(row);
            return;
        }
        DoubleDouble sum = DoubleDouble.load(this, slot, SUM);
        double value = aggregate.kind() == Aggregate.Kind.AVG ? sum.dividedBy((double) count) : sum.high();
        Numbers.setFloating(results, row, aggregate.type(), value);
    }

    private void include(int slot, long count, DoubleDouble sum) {
        set(slot, COUNT, get(slot, COUNT) + count);
        DoubleDouble.load(this, slot, SUM).plus(sum).store(this, slot, SUM);
    }
}
