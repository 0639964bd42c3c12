package pumphouse.runtime.server;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import pumphouse.connectors.CommonOptions;
import pumphouse.connectors.StartPoint;
import pumphouse.log.Bookmark;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;
import pumphouse.log.Writes;
import pumphouse.runtime.connect.DurableStreamSource;
import pumphouse.runtime.connect.SinkCursor;
import pumphouse.runtime.connect.SourceDriver;

/** What the log keeps for connectors: their hidden streams and their cursors. It makes them, pins records, and clears up. */
public record ConnectorLedger(StreamLog log, Registry registry) {
    /**
     * Gives each sink of a generation that is about to begin its stream and its cursor.
     *
     * @param positionBefore the application's position before a start point; rows that arise up to there are skipped
     */
    Map<String, StoredSink> placeSinks(
            Program program,
            long generation,
            Map<String, StoredSink> previous,
            ToLongFunction<StartPoint> positionBefore) {
        Map<String, StoredSink> placed = new TreeMap<>();
        for (Dispatch dispatch : program.dispatches()) {
            String name = dispatch.sink().name();
            placed.put(
                    name,
                    Optional.ofNullable(previous.get(name))
                            .filter(kept -> rawStreamOf(dispatch, program)
                                    .map(kept.stream()::equals)
                                    .orElse(!kept.isRaw()))
                            .orElseGet(() -> create(
                                    dispatch,
                                    program,
                                    program.name() + "/" + generation + "/" + name,
                                    positionBefore)));
        }
        return placed;
    }

    /** For each stream that connectors read, the place after which one of them still needs its records. */
    public Map<String, List<Bookmark>> pins(Collection<Program> programs) {
        Map<String, List<Bookmark>> pins = new HashMap<>();
        SinkCursor.all(log)
                .values()
                .forEach(cursor -> pins.computeIfAbsent(cursor.stream(), any -> new ArrayList<>())
                        .add(cursor.bookmark()));
        programs.stream()
                .flatMap(program -> program.supplies().stream())
                .filter(supply -> supply.upstream() != null)
                .forEach(supply -> pins.computeIfAbsent(supply.upstream(), any -> new ArrayList<>())
                        .add(SourceDriver.positionOf(log, supply.stream())
                                .map(DurableStreamSource::bookmarkAt)
                                .orElse(Bookmark.START)));
        return pins;
    }

    /** The hidden streams that an application's sources and sinks have, or had in an earlier generation. */
    public Stream<String> streamsOf(String application) {
        return log.streams().stream()
                .map(StreamInfo::name)
                .filter(name -> name.startsWith(Supply.streamOf(application, ""))
                        || name.startsWith(StoredSink.STREAMS + application + "/"));
    }

    /** Deletes what no application uses, but for the {@code spared} streams. No deploy may be under way. */
    public void sweep(Set<String> spared) {
        Set<String> streams = new HashSet<>(spared);
        Set<String> ids = new HashSet<>();
        for (StoredApplication application : registry.all()) {
            application
                    .startAfter()
                    .keySet()
                    .forEach(source -> streams.add(Supply.streamOf(application.name(), source)));
            application.sinks().values().forEach(sink -> {
                streams.add(sink.stream());
                ids.add(sink.id());
            });
        }
        List<String> keys = Stream.of(
                        unused(SourceDriver.CURSORS, streams),
                        unused(SourceDriver.CURSORS, streams)
                                .flatMap(
                                        key -> SourceDriver.notesOf(log, key.substring(SourceDriver.CURSORS.length()))),
                        unused(SinkCursor.KEYS, ids),
                        unused(DurableStreamSink.KEYS, ids))
                .flatMap(each -> each)
                .toList();

        if (!keys.isEmpty()) {
            Transaction deletions = new Transaction();
            keys.forEach(deletions::delete);
            Writes.await(log.commit(deletions));
        }
        log.streams().stream()
                .filter(stream -> stream.name().startsWith(Supply.STREAMS)
                        || stream.name().startsWith(StoredSink.STREAMS))
                .filter(stream -> !streams.contains(stream.name()))
                .forEach(stream -> Writes.await(log.deleteStream(stream)));
    }

    /** The id of a sink that belongs to no application, such as a delivery stream's, has no slash. */
    private Stream<String> unused(String prefix, Set<String> used) {
        return log.values(prefix).keySet().stream()
                .filter(name -> name.contains("/") && !used.contains(name))
                .map(name -> prefix + name);
    }

    private StoredSink create(
            Dispatch dispatch, Program program, String id, ToLongFunction<StartPoint> positionBefore) {
        StartPoint start = dispatch.start();
        if (!start.equals(StartPoint.LATEST) && start.time() > log.now()) {
            throw dispatch.settings()
                    .invalid(CommonOptions.SINK_START, "A sink cannot start in the future", "Write 'latest'.");
        }
        StreamInfo stream = registry.ensureStream(rawStreamOf(dispatch, program).orElse(StoredSink.STREAMS + id));
        Bookmark from = dispatch.cargo().raw() ? log.bookmarkBefore(stream, start.time()) : Bookmark.START;
        Writes.await(log.commit(SinkCursor.create(new Transaction(), id, stream, from)));
        return new StoredSink(id, stream.name(), positionBefore.applyAsLong(start));
    }

    private static Optional<String> rawStreamOf(Dispatch dispatch, Program program) {
        return program.intakes().stream()
                .filter(intake ->
                        dispatch.cargo().raw() && intake.source().name().equals(dispatch.sink().stream()))
                .map(Intake::stream)
                .findFirst();
    }
}
