package pumphouse.engine.expression;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Column;
import pumphouse.rows.ObjectColumn;
import pumphouse.rows.WordColumn;

/**
 * What generated classes extend. It is public only because they live in a class loader of their own.
 *
 * <p>A kernel works on two lists of columns, with a row in each: the input and the output of a projection, or the two
 * sides of a join.
 */
public abstract class Kernel {
    private List<Column> first = List.of();
    private List<Column> second = List.of();

    protected Object[] constants = {};
    protected long[] rowtimes = {};

    /** Counts the calls of {@link #evaluate}, so that a shared value can tell whether it is this row's. */
    protected long turn;

    protected Kernel() {}

    /** Tests the condition, and if it is TRUE writes the computed columns. */
    public abstract boolean evaluate(int row, int secondRow);

    /**
     * Evaluates the first {@code size} rows, and notes which passed. Returns how many did. Each class has its own copy of
     * this loop, so that the JIT sees one target for the call in it.
     */
    public abstract int run(int size, int[] passed, RowErrors errors);

    /** Copies the constants into fields. */
    protected abstract void loadConstants();

    /** Copies the columns' arrays into fields. */
    protected abstract void loadColumns();

    protected final long[] words(boolean inSecond, int index) {
        return ((WordColumn) column(inSecond, index)).values();
    }

    protected final boolean[] nulls(boolean inSecond, int index) {
        return ((WordColumn) column(inSecond, index)).nulls();
    }

    protected final @Nullable Object[] objects(boolean inSecond, int index) {
        return ((ObjectColumn) column(inSecond, index)).values();
    }

    final void start(List<Object> values) {
        constants = values.toArray();
        loadConstants();
    }

    final void bind(List<Column> firstColumns, List<Column> secondColumns, long[] times) {
        first = firstColumns;
        second = secondColumns;
        rowtimes = times;
        loadColumns();
    }

    private Column column(boolean inSecond, int index) {
        return (inSecond ? second : first).get(index);
    }
}
