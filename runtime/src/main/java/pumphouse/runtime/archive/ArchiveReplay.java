package pumphouse.runtime.archive;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.CommonOptions;
import pumphouse.connectors.Connectors;
import pumphouse.connectors.Incoming;
import pumphouse.connectors.Settings;
import pumphouse.connectors.ShardShare;
import pumphouse.connectors.lambda.Preprocessing;
import pumphouse.connectors.objects.ArchiveReader;
import pumphouse.engine.Dataflow;
import pumphouse.engine.Fault;
import pumphouse.engine.Step;
import pumphouse.log.LogRecord;
import pumphouse.log.NewRecord;
import pumphouse.runtime.connect.DurableStreamSource;
import pumphouse.runtime.files.Preprocessors;
import pumphouse.runtime.server.SourceReader;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Source;

/**
 * Takes raw archives through a dataflow as the log took their records: at the same log times, in the same shards, and in the
 * same order across sources. Confined to one thread.
 *
 * <p>An archive has no heartbeats, so they are made here. While records keep coming, time passes, and a quiet shard becomes
 * idle. A longer silence of all of them may have been an outage, and is taken for one, since that makes no row late.
 */
public final class ArchiveReplay implements Closeable {
    private static final int STEP_RECORDS = 4096;
    private static final long STEP_BYTES = 2 << 20;

    private static final long HEARTBEAT_MILLIS = 100;
    private static final long LONGEST_SILENCE_MILLIS = 5_000;

    private final Plan plan;
    private final Preprocessors preprocessors;
    private final List<ArchiveReader> opened = new ArrayList<>();
    private final List<Track> tracks = new ArrayList<>();
    private long logTime = Long.MIN_VALUE;
    private long lastHeartbeat = Long.MIN_VALUE;
    private @Nullable Long firstLogTime;
    private long records;

    /**
     * One archive, and the sources that read it.
     *
     * @param wanted holds for its records up to some point, after which they are left unread
     */
    private record Track(
            ArchiveReader archive,
            Predicate<ArchiveReader.Entry> wanted,
            long stream,
            List<Source> sources,
            List<SourceReader> readers,
            Preprocessors.@Nullable Function function) {
        ArchiveReader.@Nullable Entry peek() throws IOException {
            ArchiveReader.Entry next = archive.peek();
            return next != null && wanted.test(next) ? next : null;
        }
    }

    public ArchiveReplay(Plan plan, Preprocessors preprocessors) {
        this.plan = plan;
        this.preprocessors = preprocessors;
    }

    /** Opens an archive, which is closed with this. */
    public ArchiveReader open(List<Path> files) throws IOException {
        opened.add(new ArchiveReader(files));
        return opened.get(opened.size() - 1);
    }

    /** Gives an archive to the sources that read its stream, whose id no other archive's may have. */
    public void add(ArchiveReader archive, Predicate<ArchiveReader.Entry> wanted, long stream, List<Source> sources)
            throws IOException {
        Source first = sources.get(0);
        List<SourceReader> readers = sources.stream()
                .map(source -> new SourceReader(
                        source,
                        plan,
                        new SourceReader.Scope(stream, "the archive's", shareOf(source), false, record -> true)))
                .toList();
        tracks.add(new Track(
                archive,
                wanted,
                stream,
                sources,
                readers,
                preprocessors.open(first.name(), first.layout().options())));
    }

    /** Any other source has a stream of its own, and so an archive of its own share alone. */
    static boolean readsStreamItself(Source source) {
        return Connectors.of(source).isEmpty()
                && !Preprocessing.isAskedBy(source.layout().options());
    }

    private static ShardShare shareOf(Source source) {
        return readsStreamItself(source)
                ? new Settings(source.layout().options(), null).get(CommonOptions.SHARD_SHARE)
                : ShardShare.ALL;
    }

    /** The record that comes next; null at the end. */
    public ArchiveReader.@Nullable Entry peek() throws IOException {
        Track track = nextTrack();
        return track == null ? null : track.peek();
    }

    public @Nullable Long firstLogTime() {
        return firstLogTime;
    }

    /** How many rows and bad records it has given. */
    long records() {
        return records;
    }

    /** Gives the dataflow the next records, for as long as they are {@code due}. */
    public void advance(Dataflow dataflow, Predicate<ArchiveReader.Entry> due) throws IOException {
        for (List<LogRecord> run = read(due); !run.isEmpty(); run = read(due)) {
            if (firstLogTime == null) {
                begin(run.get(0).logTime(), dataflow);
            }
            IdentityHashMap<LogRecord, Optional<Incoming>> outcomes = preprocess(run);
            List<LogRecord> step = new ArrayList<>();
            for (LogRecord record : run) {
                passTime(record.logTime(), step, dataflow);
                Optional<Incoming> outcome = outcomes.get(record);
                if (outcome == null) {
                    step.add(record);
                } else {
                    outcome.ifPresent(answer -> takeAnswer(record, answer, step, dataflow));
                }
            }
            process(step, dataflow);
        }
    }

    /** Every shard holds the event-time bound back from the start, as it did in the log. */
    private void begin(long now, Dataflow dataflow) {
        firstLogTime = now;
        for (Track track : tracks) {
            track.sources.forEach(source ->
                    dataflow.report(now, source.name(), shareOf(source).countAmong(track.archive.shardCount()), true));
        }
    }

    private List<LogRecord> read(Predicate<ArchiveReader.Entry> due) throws IOException {
        List<LogRecord> run = new ArrayList<>();
        long latest = logTime;
        for (long bytes = 0; run.size() < STEP_RECORDS && bytes < STEP_BYTES; ) {
            Track track = nextTrack();
            if (track == null || !due.test(requireNonNull(track.peek()))) {
                break;
            }
            ArchiveReader.Entry entry = requireNonNull(track.archive.next());
            latest = Math.max(latest, entry.logTime());
            bytes += entry.data().length;
            run.add(new LogRecord(
                    track.stream,
                    entry.shard(),
                    entry.position(),
                    latest,
                    entry.key(),
                    entry.data(),
                    NewRecord.NO_ROWTIME));
        }
        return run;
    }

    private @Nullable Track nextTrack() throws IOException {
        Track earliest = null;
        ArchiveReader.Entry first = null;
        for (Track track : tracks) {
            ArchiveReader.Entry next = track.peek();
            if (next != null && (first == null || next.isBefore(first.logTime(), first.position()))) {
                earliest = track;
                first = next;
            }
        }
        return earliest;
    }

    /** Has an entry for each record whose source has a function. */
    private IdentityHashMap<LogRecord, Optional<Incoming>> preprocess(List<LogRecord> run) throws IOException {
        IdentityHashMap<LogRecord, Optional<Incoming>> outcomes = new IdentityHashMap<>();
        for (Track track : tracks) {
            if (track.function != null) {
                List<LogRecord> own = run.stream()
                        .filter(record -> record.stream() == track.stream)
                        .toList();
                Iterator<Optional<Incoming>> answers = track.function
                        .apply(own.stream()
                                .map(record -> DurableStreamSource.incoming(record, record.shard()))
                                .toList())
                        .iterator();
                own.forEach(record -> outcomes.put(record, answers.next()));
            }
        }
        return outcomes;
    }

    private void takeAnswer(LogRecord record, Incoming answer, List<LogRecord> step, Dataflow dataflow) {
        if (answer.use() == Incoming.Use.PROCESSED) {
            step.add(new LogRecord(
                    record.stream(),
                    record.shard(),
                    record.position(),
                    record.logTime(),
                    answer.key(),
                    answer.data(),
                    record.rowtime()));
            return;
        }
        process(step, dataflow);
        records++;
        tracks.stream()
                .filter(track -> track.stream == record.stream())
                .forEach(track -> dataflow.report(
                        record.logTime(),
                        new Fault(
                                track.sources.get(0).name(), true, answer.problem(), record.logTime(), answer.data())));
    }

    private void passTime(long now, List<LogRecord> step, Dataflow dataflow) {
        if (now >= lastHeartbeat + HEARTBEAT_MILLIS) {
            process(step, dataflow);
            if (now > logTime + LONGEST_SILENCE_MILLIS) {
                dataflow.outage(now);
            } else {
                dataflow.heartbeat(now);
            }
            lastHeartbeat = now;
        }
        logTime = now;
    }

    /** Empties {@code run}. */
    private void process(List<LogRecord> run, Dataflow dataflow) {
        if (!run.isEmpty()) {
            List<SourceReader> readers =
                    tracks.stream().flatMap(track -> track.readers.stream()).toList();
            Step step = SourceReader.step(run, readers, new int[run.size()]);
            records += step.size();
            dataflow.process(step);
            run.clear();
        }
    }

    @Override
    public void close() {
        tracks.stream().map(Track::function).filter(Objects::nonNull).forEach(Preprocessors.Function::close);
        opened.forEach(ArchiveReader::close);
    }
}
