package pumphouse.runtime.connect;

import org.jspecify.annotations.Nullable;

/**
 * How a source or a sink that has a connector is doing.
 *
 * @param stream the in-application stream that it feeds or reads
 * @param rows the records that it has fetched, or the rows that it has delivered
 * @param refused those that it could not take, or that its destination would not
 * @param lagMillis for a sink, the age of the oldest row that it has still to deliver. For a source, how long ago it last
 *     had all that its system had. Otherwise 0
 * @param problem why its last try failed; null once one has succeeded
 */
public record ConnectorStatus(
        String name,
        Role role,
        String connector,
        String stream,
        long rows,
        long refused,
        long lagMillis,
        @Nullable String problem) {
    /** Which end of the application it is at. */
    public enum Role {
        SOURCE,
        SINK
    }
}
