package pumphouse.store;

import java.sql.SQLException;
import pumphouse.rows.Batch;

/** Turns the feed of one table into changes to its storage, within its writer's transactions. */
interface TableSink {
    /** Rows are gathered in memory up to this many, so that few statements write them. */
    int MOST_GATHERED_ROWS = 1 << 17;

    /** Or up to about this much of their text and binary. */
    long MOST_GATHERED_BYTES = 16 << 20;

    /** Makes the storage, or else the columns that it lacks. */
    void prepare(boolean isNew) throws SQLException;

    StoredTable describe(String application);

    /** The query that readers know by the table's name. */
    String select();

    void add(Batch rows, long[] rowtimes) throws SQLException;

    /** Writes what it has gathered, and tidies the storage if that is due. The commit follows. */
    void finish() throws SQLException;

    /** Tells the cache what the commit changed. */
    void committed();
}
