package pumphouse.formats.input;

import pumphouse.rows.RowException;

/** The bounds on one record. Inputs themselves have none. */
public final class Limits {
    public static final int RECORD_BYTES = 16 << 20;
    public static final int NESTING = 500;

    /** How much of a record that is too long goes with its error. */
    public static final int KEPT_BYTES = 1024;

    private Limits() {}

    public static RowException tooLong(String advice) {
        return new RowException(RowException.Kind.LIMIT, "the record is longer than 16 MB" + advice);
    }

    public static RowException tooDeep() {
        return new RowException(RowException.Kind.LIMIT, "the record is nested more than " + NESTING + " levels deep");
    }
}
