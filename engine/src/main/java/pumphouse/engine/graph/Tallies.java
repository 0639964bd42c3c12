package pumphouse.engine.graph;

import pumphouse.engine.Counts;

/** The running {@link Counts} of one part. */
final class Tallies {
    long rowsIn;
    long rowsOut;
    long errors;
    long late;

    Counts counts() {
        return new Counts(rowsIn, rowsOut, errors, late);
    }

    void set(Counts counts) {
        rowsIn = counts.rowsIn();
        rowsOut = counts.rowsOut();
        errors = counts.errors();
        late = counts.late();
    }
}
