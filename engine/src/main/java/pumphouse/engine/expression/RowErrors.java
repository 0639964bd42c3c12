package pumphouse.engine.expression;

import pumphouse.rows.RowException;

/** Hears of the rows that fail, in their order. */
@FunctionalInterface
public interface RowErrors {
    /** @param row the index of the row in the input */
    void report(int row, RowException error);
}
