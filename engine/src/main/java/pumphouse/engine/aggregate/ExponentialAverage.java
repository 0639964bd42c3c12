package pumphouse.engine.aggregate;

import pumphouse.rows.Column;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;

/** EXP_AVG: a mean in which a value's weight halves with each half-life of its age. */
final class ExponentialAverage extends Accumulator {
    /** The weights are kept as of this time, that of the newest value. Further ageing would not change their ratio. */
    private static final int TIME = 0;

    private static final int WEIGHT = 1;
    private static final int WEIGHTED_SUM = 2;

    private final double halfLife;
    private final SqlType argument;

    ExponentialAverage(double halfLife, SqlType argument) {
        super(3);
        this.halfLife = halfLife;
        this.argument = argument;
    }

    @Override
    public void add(int slot, Column values, int row, long time) {
        if (!values.isNull(row)) {
            include(slot, time, 1, Numbers.toDouble(argument, ((WordColumn) values).values()[row]));
        }
    }

    @Override
    public void merge(int slot, Accumulator later, int laterSlot) {
        double weight = later.getDouble(laterSlot, WEIGHT);
        if (weight > 0) {
            include(slot, later.get(laterSlot, TIME), weight, later.getDouble(laterSlot, WEIGHTED_SUM));
        }
    }

    @Override
    public void result(int slot, Column results, int row) {
        double weight = getDouble(slot, WEIGHT);
        if (weight == 0) {
            results.setNull(row);
        } else {
            Numbers.setFloating(results, row, SqlType.DOUBLE, getDouble(slot, WEIGHTED_SUM) / weight);
        }
    }

    private void include(int slot, long time, double weight, double weightedSum) {
        double oldWeight = getDouble(slot, WEIGHT);
        double decay = oldWeight == 0 ? 0 : StrictMath.pow(2, (double) (get(slot, TIME) - time) / halfLife);
        set(slot, TIME, time);
        setDouble(slot, WEIGHT, oldWeight * decay + weight);
        setDouble(slot, WEIGHTED_SUM, getDouble(slot, WEIGHTED_SUM) * decay + weightedSum);
    }
}
