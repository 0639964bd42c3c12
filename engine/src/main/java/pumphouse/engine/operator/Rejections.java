package pumphouse.engine.operator;

import pumphouse.rows.RowException;

/** Where an operator sends the rows that it cannot process: to {@code error_stream}. */
@FunctionalInterface
public interface Rejections {
    void reject(Slice slice, int row, RowException error);
}
