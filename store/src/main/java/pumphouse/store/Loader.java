package pumphouse.store;

import java.math.BigInteger;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.SqlType;

/** Takes rows value by value, in the order of their table's columns. They are in the table once it is closed. */
interface Loader extends AutoCloseable {
    void beginRow() throws SQLException;

    /** A value in the form of {@link Column#get}, for a column of {@link Dialect#typeOf}. */
    void add(SqlType type, @Nullable Object value) throws SQLException;

    /** For a column of {@link Dialect#wideType}. */
    void addWide(BigInteger value) throws SQLException;

    /** For a column of {@link Dialect#looseType}. */
    void addLoose(double value) throws SQLException;

    void endRow() throws SQLException;

    @Override
    void close() throws SQLException;
}
