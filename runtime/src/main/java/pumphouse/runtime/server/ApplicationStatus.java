package pumphouse.runtime.server;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Counts;
import pumphouse.runtime.connect.ConnectorStatus;

/**
 * How an application is doing.
 *
 * @param problem why it is failing or waiting; otherwise null
 * @param notices what happened that its owner should know, such as a damaged snapshot
 * @param lagMillis the age of the oldest record that it has still to take, or 0
 * @param inputs the durable streams that it reads
 * @param errorStream the durable stream that holds its {@code error_stream}
 * @param sinks the durable streams that it writes itself
 * @param connectors its other sources and sinks
 * @param tables null if it has never had any
 */
public record ApplicationStatus(
        String name,
        State state,
        @Nullable String problem,
        List<String> notices,
        long lagMillis,
        List<String> inputs,
        String errorStream,
        List<Stage> sources,
        List<Stage> pumps,
        List<Delivery> sinks,
        List<ConnectorStatus> connectors,
        @Nullable Tables tables) {
    /** What it is doing. */
    public enum State {
        /** Loading its snapshot, and replaying the log up to where it had come. */
        RECOVERING,
        RUNNING,
        /** Waiting for a first record, to discover a source's columns from. */
        WAITING,
        /** Its state has passed its limit. */
        PAUSED,
        /** It has failed, and is tried again from time to time. */
        FAILING,
        STOPPED
    }

    /** A source or a pump. {@code stateBytes} is about how much memory its state takes. */
    public record Stage(String name, Counts counts, long stateBytes) {}

    /**
     * Its tables and views.
     *
     * @param lagMillis the age of the oldest of its rows that the store has still to take, or 0
     * @param problem why the last write to the store failed; null once one has succeeded
     */
    public record Tables(
            List<String> names, long lagMillis, @Nullable String problem) {}

    /** Where one of its streams goes: to the durable stream {@code target}. */
    public record Delivery(String name, String stream, String target, long rows) {}
}
