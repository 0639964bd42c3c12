package pumphouse.engine.aggregate;

import org.jspecify.annotations.Nullable;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Words;
import pumphouse.rows.Column;
import pumphouse.rows.RowException;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.Aggregate;

/**
 * One aggregate function, and its running state for any number of slots. A slot of all zeros has seen no row.
 *
 * <p>States can be merged, which is what lets hopping windows share panes and sliding ones run in constant time.
 */
public abstract class Accumulator extends Words {
    Accumulator(int wordsPerSlot) {
        super(wordsPerSlot);
    }

    public static Accumulator of(Aggregate aggregate, Schema input) {
        SqlType argument = argumentType(aggregate, input);
        Aggregate.Kind kind = aggregate.kind();
        return switch (kind) {
            case COUNT -> aggregate.distinct() ? new DistinctAccumulator(aggregate, argument) : new Count();
            case SUM, AVG -> {
                if (aggregate.distinct()) {
                    yield new DistinctAccumulator(aggregate, argument);
                }
                yield argument.kind().isFloating() ? new FloatingSum(aggregate) : new ExactSum(aggregate);
            }
            case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP ->
                aggregate.distinct() ? new DistinctAccumulator(aggregate, argument) : new Variance(kind, argument);
            case MIN, EVERY -> new Pick(Pick.Rule.LEAST, true, argument);
            case MAX, ANY -> new Pick(Pick.Rule.GREATEST, true, argument);
            case FIRST_VALUE -> new Pick(Pick.Rule.FIRST, aggregate.ignoreNulls(), argument);
            case LAST_VALUE -> new Pick(Pick.Rule.LAST, aggregate.ignoreNulls(), argument);
            case EXP_AVG -> new ExponentialAverage(aggregate.parameter(), argument);
            case APPROX_PERCENTILE -> new Percentile(aggregate.parameter(), argument);
        };
    }

    public static SqlType argumentType(Aggregate aggregate, Schema input) {
        return aggregate.argument() == Aggregate.NO_ARGUMENT ? SqlType.BIGINT : input.type(aggregate.argument());
    }

    /** The values that {@code aggregate} reads. {@code COUNT(*)} counts a column that is never NULL. */
    public static Column argument(Aggregate aggregate, Slice slice) {
        return aggregate.argument() == Aggregate.NO_ARGUMENT
                ? new WordColumn(slice.times(), new boolean[slice.size()])
                : slice.rows().column(aggregate.argument());
    }

    /** Adds one value, which may be NULL, of a row whose ROWTIME is {@code time}. */
    public abstract void add(int slot, Column values, int row, long time);

    /** Adds each row from {@code from} up to {@code to} to the slot that {@code slots} gives for it. */
    public void addAll(int[] slots, Column values, long[] times, int from, int to) {
        for (int row = from; row < to; row++) {
            add(slots[row], values, row, times[row]);
        }
    }

    /**
     * Adds rows as {@link #addAll} does, and writes to {@code results} the value of each one's slot with it.
     *
     * @param previous takes the value without it, if it is not null
     */
    public void addEach(
            int[] slots,
            Column values,
            long[] times,
            int from,
            int to,
            @Nullable Column previous,
            Column results,
            KeyedOutput output) {
        for (int row = from; row < to; row++) {
            if (previous != null) {
                resultOrFail(slots[row], previous, row, output);
            }
            add(slots[row], values, row, times[row]);
            resultOrFail(slots[row], results, row, output);
        }
    }

    /** Adds the rows of a slot of {@code later}: an accumulator like this one, whose rows came after this slot's. */
    public abstract void merge(int slot, Accumulator later, int laterSlot);

    /**
     * Writes the slot's value to {@code results}.
     *
     * @throws RowException if it is out of range
     */
    abstract void result(int slot, Column results, int row);

    /** Writes the slot's value to {@code results} or, if it is out of range, fails that row of {@code output}. */
    public final void resultOrFail(int slot, Column results, int row, KeyedOutput output) {
        try {
            result(slot, results, row);
        } catch (RowException error) {
            results.setNull(row);
            output.fail(row, error);
        }
    }

    /** An accumulator that can forget a value exactly, with no rounding left behind. */
    public interface Invertible {
        /** Undoes the {@link #add} of an equal value. */
        void remove(int slot, Column values, int row);
    }
}
