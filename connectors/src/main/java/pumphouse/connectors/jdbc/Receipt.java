package pumphouse.connectors.jdbc;

import java.sql.SQLException;
import java.util.List;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.SinkConnector;

/** A sink's row in the table {@code pumphouse_sinks}, which holds the id of the last parcel that it committed. */
final class Receipt {
    private static final String TABLE = "pumphouse_sinks";
    private static final String COLUMNS =
            "writer CHAR(32) PRIMARY KEY, version INTEGER, application TEXT, sink TEXT, parcel CHAR(32)";
    private static final String VERSION = "1";

    private final Database database;
    private final String table;
    private final String writer;

    /** The row is made if need be, in the schema of {@code beside}. Commits. */
    Receipt(Database database, List<String> beside, SinkConnector.Context context) throws SQLException {
        List<String> name = beside.size() == 2 ? List.of(beside.get(0), TABLE) : List.of(TABLE);
        this.database = database;
        table = database.quote(name);
        writer = context.writer();
        database.columnsOf(name, COLUMNS);
        database.begin();
        database.ask(
                "INSERT INTO %s (writer, version, application, sink) VALUES (?, %s, ?, ?)%s"
                        .formatted(table, VERSION, database.onConflict(List.of("writer"), List.of())),
                writer,
                context.application(),
                context.sink());
        database.connection.commit();
    }

    /**
     * Notes the parcel in the open transaction, or gives false if it is there already. The row's lock makes it wait for a
     * commit that a process sent just before it died.
     */
    boolean claim(Parcel parcel) throws SQLException {
        List<List<String>> rows =
                database.ask("SELECT version, parcel FROM " + table + " WHERE writer = ? FOR UPDATE", writer);
        if (rows.isEmpty() || !rows.get(0).get(0).equals(VERSION)) {
            throw new SQLException("The sink's row in " + table + " is gone, or is of another version than " + VERSION);
        }
        if (rows.get(0).get(1).equals(parcel.id())) {
            return false;
        }
        database.ask("UPDATE " + table + " SET parcel = ? WHERE writer = ?", parcel.id(), writer);
        return true;
    }
}
