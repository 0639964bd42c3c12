package pumphouse.store;

import java.math.BigInteger;
import java.sql.SQLException;
import pumphouse.rows.Column;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;

/**
 * A sum of doubles, or of their squares, that no order of adding changes.
 *
 * <p>Each value is cut into a whole part, a fraction of {@link #FRACTION_BITS} bits, and a rest. The first two are summed as
 * integers, here and in the store. Only a value below 2^-28, or from 2^88 on, can have a rest, which is summed as a double.
 * Here each integer is kept in two words, with room for 2^18 values.
 */
final class FixedSum implements Measure.Partial {
    static final int FRACTION_BITS = 80;

    private final boolean floating;
    private final boolean squares;
    private long count;
    private long wholeHigh;
    private long wholeLow;
    private long fractionHigh;
    private long fractionLow;
    private double rest;

    FixedSum(boolean floating, boolean squares) {
        this.floating = floating;
        this.squares = squares;
    }

    static BigInteger join(long high, int lowBits, long low) {
        return BigInteger.valueOf(high).shiftLeft(lowBits).add(BigInteger.valueOf(low));
    }

    @Override
    public void add(Column values, int row) {
        WordColumn words = (WordColumn) values;
        double value = floating ? words.getDouble(row) : (double) words.values()[row];
        count++;
        if (squares) {
            double square = value * value;
            add(square);
            add(Double.isFinite(square) ? Math.fma(value, value, -square) : 0);
        } else {
            add(value);
        }
    }

    @Override
    public void write(Loader loader) throws SQLException {
        loader.add(SqlType.BIGINT, count);
        loader.addWide(join(wholeHigh, 44, wholeLow));
        loader.addWide(join(fractionHigh, FRACTION_BITS / 2, fractionLow));
        loader.addLoose(rest);
    }

    /** Every subtraction takes leading bits away, so none rounds. */
    private void add(double value) {
        double left = value;
        if (Math.abs(left) < 0x1p88) {
            long part = (long) (left * 0x1p-44);
            wholeHigh += part;
            left -= (double) part * 0x1p44;
            part = (long) left;
            wholeLow += part;
            left -= (double) part;
            part = (long) (left * 0x1p40);
            fractionHigh += part;
            left -= (double) part * 0x1p-40;
            part = (long) (left * 0x1p80);
            fractionLow += part;
            left -= (double) part * 0x1p-80;
        }
        rest += left;
    }
}
