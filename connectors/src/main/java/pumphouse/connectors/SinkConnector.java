package pumphouse.connectors;

import java.time.InstantSource;

/** A system that rows are delivered to. */
public non-sealed interface SinkConnector extends Connector {
    /** Throws {@code SqlException} for options that do not fit one another or the rows. It reaches nothing. */
    default void check(Settings settings, Cargo cargo) {}

    Batching batching(Settings settings);

    /** Whether a person is told of each row, so that by default what arose before the deploy is skipped. */
    default boolean notifies() {
        return false;
    }

    /** It may reach the system, and throw: it is then called again later. */
    Destination open(Context context) throws Exception;

    /**
     * What a sink is opened with.
     *
     * @param writer 32 hexadecimal digits that no other sink of any server has, and that this one keeps through restarts
     *     and redeploys
     */
    record Context(
            Settings settings, Cargo cargo, String application, String sink, String writer, InstantSource clock) {}
}
