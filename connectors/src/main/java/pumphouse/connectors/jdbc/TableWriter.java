package pumphouse.connectors.jdbc;

import java.io.IOException;
import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import pumphouse.connectors.Cargo;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.SinkConnector;
import pumphouse.rows.Batch;

/**
 * Commits each parcel's rows together with its {@link Receipt}.
 *
 * <p>The rows go as one batch. If the database blames one of them, the batch is taken back to a savepoint and tried in
 * halves, until each bad row stands alone and is refused. The others keep their order.
 */
final class TableWriter implements Destination {
    private final Database database;
    private final Cargo cargo;
    private final TargetTable table;
    private final Receipt receipt;
    private final long largestBatch;

    private TableWriter(Database database, SinkConnector.Context context) throws SQLException {
        List<String> name = context.settings().get(JdbcSink.TABLE);
        this.database = database;
        cargo = context.cargo().keyedBy(context.settings(), JdbcSink.KEY);
        largestBatch = database.largestBatch();
        database.connection.commit();
        table = TargetTable.findOrCreate(database, name, cargo.schema(), cargo.key());
        receipt = new Receipt(database, name, context);
    }

    static Destination open(SinkConnector.Context context) throws SQLException {
        Database database = Database.connect(context.settings());
        try {
            return new TableWriter(database, context);
        } catch (SQLException | RuntimeException failure) {
            database.close();
            throw failure;
        }
    }

    @Override
    public void deliver(Parcel parcel) throws SQLException {
        database.begin();
        if (receipt.claim(parcel)) {
            List<Parcel.Refusal> refused = new ArrayList<>();
            List<Integer> sound = new ArrayList<>();
            for (int row = 0; row < parcel.size(); row++) {
                Optional<Parcel.Refusal> keyless = cargo.refusalForNullKey(parcel.rows(), row);
                if (keyless.isPresent()) {
                    refused.add(keyless.get());
                } else {
                    sound.add(row);
                }
            }
            write(parcel.rows(), sound, refused);
            if (!refused.isEmpty()) {
                parcel.refusals().report(refused);
            }
        }
        database.connection.commit();
    }

    private void write(Batch rows, List<Integer> chosen, List<Parcel.Refusal> refused) throws SQLException {
        Optional<String> objection = tryTogether(rows, chosen);
        if (objection.isPresent() && chosen.size() == 1) {
            refused.add(new Parcel.Refusal(chosen.get(0), objection.get()));
        } else if (objection.isPresent()) {
            write(rows, chosen.subList(0, chosen.size() / 2), refused);
            write(rows, chosen.subList(chosen.size() / 2, chosen.size()), refused);
        }
    }

    /** Writes all of the chosen rows, or else none, and then gives the reason. */
    private Optional<String> tryTogether(Batch rows, List<Integer> chosen) throws SQLException {
        long bytes =
                chosen.stream().mapToLong(row -> Parameters.bytes(rows, row)).sum();
        if (bytes > largestBatch) {
            return Optional.of(
                    "The row takes about %d bytes, and the database allows %d".formatted(bytes, largestBatch));
        }
        Optional<String> objection = Optional.empty();
        Savepoint before = database.connection.setSavepoint();
        try (PreparedStatement insert = database.connection.prepareStatement(table.insert())) {
            for (int row : chosen) {
                Parameters.set(insert, cargo.schema(), rows, row);
                insert.addBatch();
            }
            insert.executeBatch();
        } catch (SQLException failure) {
            SQLException cause =
                    failure instanceof BatchUpdateException && failure.getCause() instanceof SQLException own
                            ? own
                            : failure;
            if (!database.blamesRow(cause, table.columns())) {
                throw cause;
            }
            database.connection.rollback(before);
            objection = Optional.of(String.valueOf(cause.getMessage()));
        }
        database.connection.releaseSavepoint(before);
        return objection;
    }

    @Override
    public void close() throws IOException {
        try {
            database.close();
        } catch (SQLException failure) {
            throw new IOException(failure);
        }
    }
}
