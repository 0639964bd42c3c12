package pumphouse.engine.expression;

import pumphouse.rows.RowException;

/** Hears of the rows that fail, in their order. */
@FunctionalInterface
public interface RowErrors {
    /** The row at this index of the input failed. */
    void report(int row, RowException error);
}
