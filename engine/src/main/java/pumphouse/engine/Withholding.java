package pumphouse.engine;

import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.rows.RowException;

/**
 * Rows that must fail where they once did, though the SQL would now take them. It is the inverse of a {@link Replay}, for a
 * dataflow that takes the past again.
 */
public interface Withholding {
    /**
     * What is withheld at one place during this step, or null if nothing is.
     *
     * @param pump empty for the source {@code stream} itself, whose rows then have the fields of its records
     * @param place tells apart several readings of one stream by one pump
     */
    @Nullable
    Sieve at(String pump, String stream, Object place);

    /** Judges each row once, in order. */
    interface Sieve {
        /** Why the row fails, or null if it passes. {@code logTime} is that of its cause. */
        @Nullable
        RowException reasonAgainst(Batch rows, int row, long logTime);
    }
}
