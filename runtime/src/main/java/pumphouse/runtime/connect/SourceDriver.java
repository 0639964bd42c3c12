package pumphouse.runtime.connect;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.Connectors;
import pumphouse.connectors.Fetched;
import pumphouse.connectors.Incoming;
import pumphouse.connectors.RecordSource;
import pumphouse.connectors.Settings;
import pumphouse.connectors.SourceConnector;
import pumphouse.connectors.StartPoint;
import pumphouse.connectors.lambda.PreprocessedSource;
import pumphouse.connectors.lambda.Preprocessing;
import pumphouse.connectors.lambda.Preprocessor;
import pumphouse.formats.input.Limits;
import pumphouse.log.LogException;
import pumphouse.log.NewRecord;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;
import pumphouse.log.Writes;
import pumphouse.sql.plan.Source;

/** Puts what a source fetches in its stream, in one commit with the source's position, so that each record is taken once. */
public final class SourceDriver extends Driver {
    /** The prefix of the keys of cursors, which the name of the source's stream follows. */
    public static final String CURSORS = "position/";

    private static final String NOTES = "note/";

    private final Job job;
    private final String key;
    private final String identity;
    private final Optional<Outset> outset;
    private final long made;
    private @Nullable RecordSource source;
    private Inbound.Report reported = new Inbound.Report(1, true);
    private byte @Nullable [] stored;
    private volatile long records;
    private volatile long rejected;
    private volatile long behindSince = Long.MAX_VALUE;

    /**
     * One source.
     *
     * @param stream the hidden stream that takes the records
     * @param start where to begin if the source has no position yet
     * @param outset takes the place of {@code start}, and of any position that was reached before it was given
     */
    public record Job(
            String application,
            SourceConnector connector,
            Settings settings,
            Source source,
            String stream,
            StartPoint start,
            @Nullable Outset outset) {}

    /**
     * @param identity tells what the position is a position in
     * @param outset {@link Outset#given} of the one from which the position was reached, if any
     */
    record Cursor(
            int version,
            String identity,
            byte @Nullable [] position,
            long records,
            long rejected,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Long outset) {}

    public SourceDriver(StreamLog log, Job job) {
        super(
                log,
                job.settings.secrets(Connectors.optionsOf(job.source)),
                "source " + job.source.name() + " of " + job.application);
        this.job = job;
        key = CURSORS + job.stream;
        identity = UUID.nameUUIDFromBytes(Stream.concat(
                                Stream.of(job.connector.name()),
                                job.connector.identity().stream()
                                        .map(option -> job.settings.expand(job.settings.written(option))))
                        .collect(Collectors.joining("\0"))
                        .getBytes(StandardCharsets.UTF_8))
                .toString();
        outset =
                Optional.ofNullable(job.outset).filter(given -> given.identity().equals(identity));
        made = log.now();
        log.value(key).map(bytes -> Cursors.decode(bytes, Cursor.class)).ifPresent(this::show);
    }

    /** The same for as long as the source reads the same records, such as those of one topic. */
    public String identity() {
        return identity;
    }

    public boolean hasPosition() {
        return cursorIn(log.value(key).orElse(null)).position != null;
    }

    /** The position that was last committed with the records of {@code stream}. */
    public static Optional<byte[]> positionOf(StreamLog log, String stream) {
        return log.value(CURSORS + stream).map(bytes -> Cursors.decode(bytes, Cursor.class).position);
    }

    /** The keys of the notes that belong to the cursor of {@code stream}. */
    public static Stream<String> notesOf(StreamLog log, String stream) {
        return log.values(notePrefix(stream)).keySet().stream().map(notePrefix(stream)::concat);
    }

    /** Adds to {@code transaction} the position from which the source goes on. It is for a driver that has not been started. */
    public void place(Transaction transaction, byte[] position) {
        transaction.put(
                key,
                StoredJson.encode(new Cursor(Cursors.FORMAT_VERSION, identity, position, records, rejected, null)));
    }

    public ConnectorStatus status() {
        String name = job.source.name();
        return new ConnectorStatus(
                name,
                ConnectorStatus.Role.SOURCE,
                job.connector.name(),
                name,
                records,
                rejected,
                behindSince == Long.MAX_VALUE ? 0 : Math.max(0, log.now() - behindSince),
                problem());
    }

    @Override
    protected Duration step() throws Exception {
        RecordSource open = source != null ? source : open();
        Fetched fetched = open.fetch();
        List<NewRecord> framed = new ArrayList<>(fetched.records().size() + 2);
        Inbound.Report before = new Inbound.Report(fetched.partitions(), reported.caughtUp() && fetched.caughtUp());
        Inbound.Report after = new Inbound.Report(fetched.partitions(), fetched.caughtUp());
        if (!before.equals(reported)) {
            framed.add(Inbound.of(before));
        }
        int taken = 0;
        int refused = 0;
        for (Incoming given : fetched.records()) {
            Incoming record = given.data().length > log.largestRecord() ? tooLarge(given) : given;
            boolean isRejected = record.use() == Incoming.Use.REJECTED;
            framed.add(Inbound.of(
                    isRejected ? Incoming.rejected(record.data(), secrets.hiddenIn(record.problem())) : record));
            refused += isRejected ? 1 : 0;
            taken += isRejected || record.use() == Incoming.Use.PROCESSED ? 0 : 1;
        }
        if (!after.equals(before)) {
            framed.add(Inbound.of(after));
        }
        Cursor last = cursor();
        byte[] position = fetched.position() != null ? fetched.position() : last.position;
        if (!framed.isEmpty() || !fetched.notes().isEmpty() || !Arrays.equals(position, last.position)) {
            commit(
                    framed,
                    fetched.notes(),
                    new Cursor(
                            Cursors.FORMAT_VERSION,
                            identity,
                            position,
                            last.records + taken,
                            last.rejected + refused,
                            fetched.position() == null
                                    ? last.outset
                                    : outset.map(Outset::given).orElse(null)));
        }
        note(after);
        return fetched.pause();
    }

    @Override
    void interrupted() {
        try {
            reportBehind();
        } catch (LogException unwritable) {
            // While the log takes nothing, the server's own heartbeats record an outage.
        }
    }

    @Override
    protected void reset() throws IOException {
        RecordSource open = source;
        source = null;
        if (open != null) {
            open.close();
        }
    }

    private Incoming tooLarge(Incoming record) {
        String problem =
                "A record has %d bytes, and the log takes %d".formatted(record.data().length, log.largestRecord());
        return Incoming.rejected(
                Arrays.copyOf(record.data(), Math.min(log.largestRecord(), Limits.KEPT_BYTES)),
                record.use() == Incoming.Use.REJECTED ? record.problem() : problem);
    }

    private RecordSource open() throws Exception {
        Writes.await(log.settle());
        stored = log.value(key).orElse(null);
        reportBehind();
        Map<String, byte[]> notes = cursor().position == null ? Map.of() : log.values(notePrefix(job.stream));
        boolean setsOut = outset.filter(given -> !Objects.equals(given.given(), cursor().outset))
                .isPresent();
        SourceConnector.Context context = new SourceConnector.Context(
                job.settings,
                job.source,
                outset.map(Outset::start).orElse(job.start),
                outset.map(Outset::given).orElse(made),
                setsOut ? null : cursor().position,
                () -> Instant.ofEpochMilli(log.now()),
                notes);
        RecordSource opened = job.connector.open(context);
        source = opened;
        if (job.settings.states(Preprocessing.PREPROCESS)) {
            opened = new PreprocessedSource(
                    opened, new Preprocessor(job.settings, job.application, job.source.name(), context.clock()));
            source = opened;
        }
        return opened;
    }

    private Cursor cursor() {
        return cursorIn(stored);
    }

    /** One that is a position in something else, such as another topic, counts as none. */
    private Cursor cursorIn(byte @Nullable [] value) {
        return Optional.ofNullable(value)
                .map(bytes -> Cursors.decode(bytes, Cursor.class))
                .filter(cursor -> cursor.identity.equals(identity))
                .orElse(new Cursor(Cursors.FORMAT_VERSION, identity, null, 0, 0, null));
    }

    private void commit(List<NewRecord> framed, Map<String, byte[]> notes, Cursor next) {
        byte[] encoded = StoredJson.encode(next);
        Transaction transaction =
                new Transaction().append(stream(), framed).expect(key, stored).put(key, encoded);
        if (cursor().position == null) {
            notesOf(log, job.stream).forEach(transaction::delete);
        }
        notes.forEach((name, note) -> {
            if (note.length == 0) {
                transaction.delete(notePrefix(job.stream) + name);
            } else {
                transaction.put(notePrefix(job.stream) + name, note);
            }
        });

        // A write that fails may yet have been kept, with its report.
        reported = new Inbound.Report(reported.partitions(), true);
        Writes.await(log.ingest(transaction));
        stored = encoded;
        show(next);
    }

    private void reportBehind() {
        if (reported.caughtUp()) {
            Inbound.Report behind = new Inbound.Report(reported.partitions(), false);
            Writes.await(log.commit(new Transaction().append(stream(), List.of(Inbound.of(behind)))));
            note(behind);
        }
    }

    private void note(Inbound.Report report) {
        reported = report;
        behindSince = report.caughtUp() ? Long.MAX_VALUE : Math.min(behindSince, log.now());
    }

    private void show(Cursor cursor) {
        records = cursor.records;
        rejected = cursor.rejected;
    }

    private static String notePrefix(String stream) {
        return NOTES + stream + '\0';
    }

    private StreamInfo stream() {
        return log.stream(job.stream).orElseThrow(() -> LogException.noSuchStream(job.stream));
    }
}
