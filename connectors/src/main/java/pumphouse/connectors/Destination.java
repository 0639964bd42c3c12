package pumphouse.connectors;

import java.io.IOException;

/**
 * An open sink. Confined to one thread, which is interrupted when the sink is to stop.
 *
 * <p>Parcels come one at a time. A parcel's extent is committed before it is offered, so after a failure or a crash the
 * very same parcel is offered again, and an earlier one never is. A destination is therefore exactly-once if it stores the
 * parcel's id with the rows and skips a parcel whose id it stored last, or if it names what it writes after the id.
 */
public interface Destination extends AutoCloseable {
    /**
     * Returns once every row is durably delivered or has been refused. It never sleeps. After {@link TryAgain} this
     * destination gets the parcel again, so it may remember which rows are done. After any other failure it is closed, and
     * a new one does. A failure's message is shown in the status.
     */
    void deliver(Parcel parcel) throws Exception;

    @Override
    void close() throws IOException;
}
