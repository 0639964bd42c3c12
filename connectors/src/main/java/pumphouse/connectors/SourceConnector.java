package pumphouse.connectors;

import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.plan.Source;

/** A system that records are fetched from. */
public non-sealed interface SourceConnector extends Connector {
    /** Throws {@code SqlException} for options that are right one by one, but not together. It reaches nothing. */
    default void check(Settings settings, Source source) {}

    /** It may reach the system, and throw: it is then called again later. */
    RecordSource open(Context context) throws Exception;

    /**
     * What a source is opened with.
     *
     * @param source the statement, with its layout and event time
     * @param start where to begin if there is no position. {@code latest} means the moment of this first opening, so the
     *     first fetch should give a position even if it has no record
     * @param position that of the last fetch that was committed, or null if there has been none
     * @param notes all that were committed; see {@link Fetched#notes}
     */
    record Context(
            Settings settings,
            Source source,
            StartPoint start,
            byte @Nullable [] position,
            InstantSource clock,
            Map<String, byte[]> notes) {
        public Context(
                Settings settings, Source source, StartPoint start, byte @Nullable [] position, InstantSource clock) {
            this(settings, source, start, position, clock, Map.of());
        }
    }

    /** Whether each record's key says where it came from, as in {@code trips.csv:17}, for errors to quote. */
    default boolean keysArePlaces() {
        return false;
    }

    /**
     * The options that say which records are read, such as a topic. A redeploy that changes one of them starts afresh,
     * and any other keeps the position.
     */
    List<Option<?>> identity();
}
