package pumphouse.runtime.server;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import pumphouse.engine.ErrorOrigin;
import pumphouse.engine.Output;
import pumphouse.log.Log;
import pumphouse.log.Transaction;
import pumphouse.rows.Batch;

/**
 * What a first generation gives to durable streams from the log, while it is filled from an archive. The rows wait in the
 * write that puts it in force, so a deploy that fails has sent none.
 */
final class FirstRows implements Output {
    private static final long MOST_MEGABYTES = 32;

    private final Transaction opening;
    private final Outbox outbox;

    FirstRows(Log log, Program program, StoredApplication first, Transaction opening) {
        this.opening = opening;
        outbox = new Outbox(program, first.withTables(List.of()).withConnectors(Map.of(), Map.of()), log, opening);
        outbox.open();
    }

    @Override
    public void accept(String stream, Batch rows, long[] rowtimes) {
        outbox.accept(stream, rows, rowtimes);
        refuseExcess();
    }

    @Override
    public void acceptErrors(Batch rows, long[] rowtimes, List<Optional<ErrorOrigin>> origins) {
        outbox.acceptErrors(rows, rowtimes, origins);
        refuseExcess();
    }

    private void refuseExcess() {
        if (opening.bytes() > MOST_MEGABYTES << 20) {
            throw new ApplicationException(
                    ApplicationException.Reason.INVALID,
                    "The log's records from before the end of the archive give more than " + MOST_MEGABYTES
                            + " MB of rows for streams. Deploy without --backfill first, or with a later --from");
        }
    }
}
