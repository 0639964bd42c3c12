package pumphouse.runtime.connect;

import java.util.List;
import pumphouse.connectors.Cargo;
import pumphouse.log.LogRecord;
import pumphouse.rows.Batch;

/** How the records of a stream hold what a sink delivers. Confined to one thread. */
public interface Freight {
    /**
     * The rows of some records.
     *
     * @param records for each row, the index of the record that held it; rising
     */
    record Load(Cargo cargo, Batch rows, long[] rowtimes, int[] records) {}

    /** How many rows a record holds, which may be none. */
    int rowsIn(LogRecord record);

    /** Whether two records that hold rows have the same cargo. A redeploy can change it. */
    default boolean areAlike(LogRecord one, LogRecord other) {
        return true;
    }

    /** The records are alike, and there is at least one. Each holds a row. */
    Load unpack(List<LogRecord> records);
}
