package pumphouse.formats;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.rows.RowException;

/**
 * A run of records after decoding. Immutable.
 *
 * @param rows one column for each field of the layout; a field that was not asked for is all NULL
 * @param badRecords what could not be decoded, in the order of the input
 */
public record Decoded(Batch rows, List<BadRecord> badRecords, Origins origins) {
    /** Where rows came from. Asked only about the few that fail later, so it may be slow. */
    public interface Origins {
        /** The bytes of the record that gave {@code row}, whole; null if they are no longer held. */
        byte @Nullable [] record(int row);

        /** The place of that record for a message, as in {@code trips.csv:17}. */
        String place(int row);

        /** The line of that record in its file, from 1; 0 if it is from no file. Quick enough to ask of every row. */
        default long line(int row) {
            return 0;
        }

        /** Which part of its quoted record an entry is. Rows and bad records are counted together, in order. */
        default Portion portion(int entry) {
            return Portion.WHOLE;
        }
    }

    /**
     * A record, or one row of a record, that gave no row.
     *
     * @param rowsBefore how many rows of the same {@link Decoded} precede it
     * @param message the cause, after the place: {@code trips.csv:17: column FARE: 'n/a' is not a DOUBLE}
     */
    public record BadRecord(int rowsBefore, RowException.Kind kind, String message, byte[] bytes) {}
}
