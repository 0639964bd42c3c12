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
     * @param start where to begin if there is no position
     * @param started when {@code start} was given, which is the moment that {@code latest} means
     * @param position that of the last fetch that was committed, or null if there has been none
     * @param notes all that were committed; see {@link Fetched#notes}
     */
    record Context(
            Settings settings,
            Source source,
            StartPoint start,
            long started,
            byte @Nullable [] position,
            InstantSource clock,
            Map<String, byte[]> notes) {
        private static final long PROMPT_MILLIS = 2_000;

        /** The start as a time, for a system that can look records up by when they came. */
        public long startTime() {
            return start.equals(StartPoint.LATEST) ? started : start.time();
        }

        /** For a system that knows only when a whole was last modified: all that is there is old, unless time has passed. */
        public long skipsModifiedBefore(long now) {
            return now - started <= PROMPT_MILLIS ? start.time() : startTime();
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
