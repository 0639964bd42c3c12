package pumphouse.engine.spread;

import pumphouse.engine.operator.Slice;

/** What one task has of a stream during one step, and the rank of each of those rows. */
record RankedSlice(Slice slice, long[][] ranks) {
    int size() {
        return slice.size();
    }

    RankedRows rows() {
        return new RankedRows(slice.rows(), slice.times(), ranks);
    }
}
