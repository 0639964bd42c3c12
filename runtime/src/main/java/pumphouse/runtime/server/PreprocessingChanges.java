package pumphouse.runtime.server;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Stream;
import pumphouse.log.Bookmark;
import pumphouse.log.Log;
import pumphouse.log.LogRecord;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamReader;
import pumphouse.log.Transaction;
import pumphouse.log.Writes;
import pumphouse.runtime.connect.DurableStreamSource;
import pumphouse.runtime.connect.Inbound;
import pumphouse.runtime.connect.SinkCursor;
import pumphouse.runtime.connect.SourceDriver;

/**
 * Carries a source over a redeploy that gives it a function, or takes that away. It then reads another stream of the log,
 * and must go on with the very record that it had come to. So must its raw sinks.
 */
public final class PreprocessingChanges {
    private static final int PAGE_RECORDS = 1_000;
    private static final long PAGE_BYTES = 1 << 20;

    private final Log log;
    private final Connections connections;
    private final StoredApplication previous;
    private final StoredApplication next;
    private final long committed;
    private final Transaction opening;

    private record Change(Intake then, Intake now) {}

    /**
     * @param connections whose sources have been stopped, and whose sinks have had their time to deliver
     * @param committed the position at which the old generation has ended
     * @param opening the write that is to put {@code next} in force
     */
    PreprocessingChanges(
            Log log,
            Connections connections,
            StoredApplication previous,
            StoredApplication next,
            long committed,
            Transaction opening) {
        this.log = log;
        this.connections = connections;
        this.previous = previous;
        this.next = next;
        this.committed = committed;
        this.opening = opening;
    }

    /** The names of the sources that gain or lose a function, and stay on their durable stream. */
    public static List<String> sourcesChanged(Program before, Program after) {
        return changes(before, after).map(change -> change.now.source().name()).toList();
    }

    void handOver(Program before, Program after, boolean discard) {
        for (Change change : changes(before, after).toList()) {
            Supply added = change.now.supply();
            if (added != null) {
                added.place(log, after.name(), Bookmark.of(committed), opening);
                Bookmark end = log.end(stream(added.stream()));
                rawSinks(change, before, after).forEach(sink -> place(sink, end, lead(sink, change.then)));
            } else {
                Supply removed = requireNonNull(change.then.supply());
                if (!discard && hasRecordsUnderWay(removed)) {
                    throw new ApplicationException(
                            ApplicationException.Reason.IN_USE,
                            "Records would be lost that the function of %s has not yet answered. Let it catch up, or deploy with --discard"
                                    .formatted(removed.source().name()));
                }
                rawSinks(change, before, after)
                        .forEach(sink -> place(
                                sink,
                                fetchedBy(removed),
                                discard ? 0 : cursorOf(sink).repeatsLeft()));
            }
        }
    }

    private static Stream<Change> changes(Program before, Program after) {
        return after.intakes().stream()
                .flatMap(now -> before.intakes().stream()
                        .filter(then -> then.source().name().equals(now.source().name()))
                        .filter(then -> then.durableStream().isPresent()
                                && then.durableStream().equals(now.durableStream()))
                        .filter(then -> (then.supply() == null) != (now.supply() == null))
                        .map(then -> new Change(then, now)));
    }

    /** The names of those that take the source's records in both generations. */
    private static List<String> rawSinks(Change change, Program before, Program after) {
        List<String> earlier = rawSinks(change.then, before).toList();
        return rawSinks(change.now, after).filter(earlier::contains).toList();
    }

    private static Stream<String> rawSinks(Intake intake, Program program) {
        return program.dispatches().stream()
                .filter(dispatch -> dispatch.cargo().raw()
                        && dispatch.sink().stream().equals(intake.source().name()))
                .map(dispatch -> dispatch.sink().name());
    }

    private void place(String sink, Bookmark after, long repeats) {
        StoredSink stored = requireNonNull(next.sinks().get(sink));
        SinkCursor.create(opening, stored.id(), stream(stored.stream()), after, repeats);
    }

    /** Stops a sink of a durable stream, and counts the records that it has delivered and the application has yet to take. */
    private long lead(String sink, Intake intake) {
        connections.stopSinkAndWait(sink);
        Writes.await(log.settle());
        SinkCursor cursor = cursorOf(sink);
        return Stream.concat(
                        read(intake.stream(), Bookmark.of(committed), cursor.bookmark()),
                        read(intake.stream(), cursor.bookmark(), Bookmark.END).limit(cursor.rowsIntoRun()))
                .filter(record ->
                        record.position() > committed && intake.share().takes(record.shard()))
                .count();
    }

    private SinkCursor cursorOf(String sink) {
        return SinkCursor.find(log, requireNonNull(previous.sinks().get(sink)).id())
                .orElseThrow();
    }

    private Bookmark fetchedBy(Supply supply) {
        return SourceDriver.positionOf(log, supply.stream())
                .map(DurableStreamSource::bookmarkAt)
                .orElse(Bookmark.START);
    }

    private StreamInfo stream(String name) {
        return log.stream(name).orElseThrow();
    }

    /** Whether some record is behind the application's position, and its answer is not. The order of the two reads matters. */
    private boolean hasRecordsUnderWay(Supply supply) {
        return read(requireNonNull(supply.upstream()), fetchedBy(supply), Bookmark.of(committed))
                        .findAny()
                        .isPresent()
                || read(supply.stream(), Bookmark.of(committed), Bookmark.END).anyMatch(Inbound::isInput);
    }

    private Stream<LogRecord> read(String stream, Bookmark after, Bookmark upTo) {
        StreamReader reader = log.reader(stream(stream), after);
        return Stream.generate(() -> reader.next(upTo, PAGE_RECORDS, PAGE_BYTES))
                .takeWhile(page -> !page.isEmpty())
                .flatMap(List::stream);
    }
}
