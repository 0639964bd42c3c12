package pumphouse.store;

import java.sql.Connection;
import java.sql.SQLException;

/** What only one kind of store knows: how to connect, and how to load rows in bulk. */
interface Database extends AutoCloseable {
    /** The schema of all that readers are not meant to see. */
    String INTERNAL = "pumphouse_internal";

    Connection connectWriter() throws SQLException;

    Connection connectReader() throws SQLException;

    /** Appends to a table of {@link #INTERNAL}, within the connection's transaction. */
    Loader load(Connection writer, String table) throws SQLException;

    /** Appends to a temporary table of the connection. */
    Loader loadTemporary(Connection writer, String table) throws SQLException;

    /** Lets readers select from a table or a view. */
    void share(Connection writer, String relation) throws SQLException;

    @Override
    void close() throws SQLException;
}
