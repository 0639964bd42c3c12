package pumphouse.runtime.connect;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.Batching;
import pumphouse.connectors.Cargo;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.Settings;
import pumphouse.connectors.SinkConnector;
import pumphouse.formats.RecordEncoder;
import pumphouse.log.Bookmark;
import pumphouse.log.LogRecord;
import pumphouse.log.StreamLog;
import pumphouse.log.StreamReader;
import pumphouse.log.Transaction;
import pumphouse.log.Writes;
import pumphouse.rows.Batch;

/**
 * Cuts a stream into parcels and gives them to a destination. A parcel is written in the {@link SinkCursor} before it is
 * offered, and stays there until the destination has returned, which is the promise that {@link Destination} relies on.
 */
public final class SinkDriver extends Driver {
    private final Job job;
    private final String key;
    private final Batching batching;
    private final Queue<Drain> drains = new ConcurrentLinkedQueue<>();
    private volatile SinkCursor cursor;
    private volatile @Nullable Gathering gathering;

    /** When the rows that linger are due. A wait ends then, even if the clock leapt just before it began. */
    private volatile long lingersUntil = Long.MAX_VALUE;

    private byte[] stored = {};
    private @Nullable Loaded loaded;
    private @Nullable Open open;

    /**
     * One sink.
     *
     * @param id names a cursor that {@link SinkCursor#create} has made
     * @param reads what its status gives as its stream
     * @param refusalStream takes a {@link Refused} for each row that the destination refuses; null to only count them
     */
    public record Job(
            String application,
            String sink,
            String id,
            String reads,
            SinkConnector connector,
            Settings settings,
            Freight freight,
            @Nullable String refusalStream) {}

    private record Loaded(Gathering.Run run, Freight.Load load) {}

    private record Open(Cargo cargo, Destination destination) {}

    private record Drain(Bookmark end, CompletableFuture<Void> done) {}

    public SinkDriver(StreamLog log, Job job) {
        super(log, job.settings.secrets(job.connector.options()), "sink " + job.sink + " of " + job.application);
        this.job = job;
        key = SinkCursor.KEYS + job.id;
        batching = job.connector.batching(job.settings);
        cursor = SinkCursor.find(log, job.id).orElseThrow();
    }

    /** Completes once every row that is in the stream now has been delivered. No parcel lingers until then. */
    public CompletableFuture<Void> drain() {
        Drain drain = new Drain(log.end(cursor.streamIn(log)), new CompletableFuture<>());
        drains.add(drain);
        wake();
        return drain.done;
    }

    /** Whether the stream holds a row that has not been delivered. */
    public boolean hasBacklog() {
        return oldestWaiting().isPresent();
    }

    public ConnectorStatus status() {
        SinkCursor now = cursor;
        return new ConnectorStatus(
                job.sink,
                ConnectorStatus.Role.SINK,
                job.connector.name(),
                job.reads,
                Math.max(0, now.rows() - now.refused()),
                now.refused(),
                oldestWaiting()
                        .map(record -> Math.max(0, log.now() - record.logTime()))
                        .orElse(0L),
                problem());
    }

    @Override
    protected Duration step() throws Exception {
        Gathering records = gathering != null ? gathering : resume();
        if (loaded == null && advance(records, 0)) {
            return Duration.ZERO;
        }
        if (loaded == null) {
            lingersUntil = records.due().orElse(Long.MAX_VALUE);
            return records.due().stream()
                    .mapToObj(due -> Duration.ofMillis(due - log.now()))
                    .findAny()
                    .orElse(UNTIL_WOKEN);
        }
        Loaded current = loaded;
        SinkCursor.Offer offer = requireNonNull(cursor.offer());
        Parcel parcel = parcel(current, offer);
        try {
            destinationFor(current.load.cargo()).deliver(parcel);
        } catch (Exception unfinished) {
            if (parcel.headway().rows() > offer.done()) {
                save(new Transaction(), cursor.withHeadway(parcel.headway().rows()));
            }
            throw unfinished;
        }
        int next = offer.first() + offer.count();
        if (next < current.load.rows().size()) {
            save(new Transaction(), cursor.at(cursor.from(), offerOf(current, next), offer.count()));
        } else {
            loaded = null;
            List<LogRecord> delivered = current.run.records();
            cursor = cursor.following(delivered.get(delivered.size() - 1).position());
            advance(records, offer.count());
        }
        return Duration.ZERO;
    }

    @Override
    protected boolean hasWork() {
        Gathering records = gathering;
        return !drains.isEmpty() || log.now() >= lingersUntil || (records != null && records.mayHaveMore());
    }

    @Override
    protected void reset() throws IOException {
        gathering = null;
        loaded = null;
        closeDestination();
    }

    private Gathering resume() {
        Writes.await(log.settle());
        stored = log.value(key).orElseThrow();
        cursor = SinkCursor.decode(stored);
        Gathering records = new Gathering(log.reader(cursor.streamIn(log), cursor.bookmark()), job.freight, batching);
        SinkCursor.Offer offer = cursor.offer();
        if (offer != null) {
            loaded = load(records.reread(Bookmark.parse(offer.to()).orElseThrow()));
        }
        gathering = records;
        return records;
    }

    /**
     * Leaves the run behind whose last {@code done} rows have been delivered, and in the same commit cuts the next if it is due.
     * Returns whether that one held only {@link SinkCursor#repeats}, and so is behind too.
     */
    private boolean advance(Gathering records, int done) {
        boolean passedRun = false;
        SinkCursor.Offer last = cursor.offer();
        String from = last == null ? cursor.from() : last.to();
        List<Drain> waiting = List.copyOf(drains);
        boolean full = records.fill();
        OptionalLong due = records.due();
        if (due.isEmpty()) {
            // Records that hold no row are passed too, so that they pin nothing.
            String end = records.take().to().toString();
            if (last != null || !end.equals(from)) {
                save(new Transaction(), cursor.at(end, null, done));
            }
            finish(waiting);
        } else if (full || due.getAsLong() <= log.now() || !waiting.isEmpty()) {
            Loaded next = load(records.take());
            int passed = (int) Math.min(cursor.repeatsLeft(), next.load.rows().size());
            SinkCursor past = cursor.withRepeats(cursor.repeatsLeft() - passed);
            if (passed > 0 && passed == next.load.rows().size()) {
                save(new Transaction(), past.at(next.run.to().toString(), null, done));
                passedRun = true;
            } else {
                save(new Transaction(), past.at(from, offerOf(next, passed), done));
                loaded = next;
            }
            finish(waiting.stream()
                    .filter(drain -> cursor.bookmark().hasReached(drain.end))
                    .toList());
        } else if (last != null) {
            save(new Transaction(), cursor.at(from, null, done));
        }
        return passedRun;
    }

    private void finish(List<Drain> reached) {
        drains.removeAll(reached);
        reached.forEach(drain -> drain.done.complete(null));
    }

    private Loaded load(Gathering.Run run) {
        return new Loaded(run, job.freight.unpack(run.records()));
    }

    private SinkCursor.Offer offerOf(Loaded of, int first) {
        int count = Math.min(batching.rows(), of.load.rows().size() - first);
        return new SinkCursor.Offer(Cursors.randomId(), of.run.to().toString(), first, count, List.of(), 0);
    }

    private Parcel parcel(Loaded of, SinkCursor.Offer offer) {
        int first = offer.first();
        int[] holders = of.load.records();
        Batch rows = of.load.rows().range(first, first + offer.count());
        long[] rowtimes = Arrays.copyOfRange(of.load.rowtimes(), first, first + offer.count());
        String writer = cursor.writer();
        return new Parcel(
                offer.id(),
                cursor.parcels(),
                rows,
                rowtimes,
                of.run.records().get(holders[first]).logTime(),
                cursor.follows(),
                row -> {
                    int holder = holders[first + row];
                    LogRecord record = of.run.records().get(holder);
                    // A restored backup gives out positions again, but at later times.
                    return writer + "-" + Long.toUnsignedString(record.logTime(), Character.MAX_RADIX) + "-"
                            + record.shard() + "-" + record.position() + "-"
                            + (first + row - firstRowOf(holders, holder));
                },
                refusals -> report(refusals, of.load.cargo(), rows, rowtimes),
                new Parcel.Headway(offer.done()));
    }

    private static int firstRowOf(int[] holders, int holder) {
        int low = 0;
        for (int high = holders.length; low < high; ) {
            int middle = (low + high) >>> 1;
            if (holders[middle] < holder) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private void report(List<Parcel.Refusal> refusals, Cargo cargo, Batch rows, long[] rowtimes) {
        Set<Integer> seen = new HashSet<>(requireNonNull(cursor.offer()).refused());
        List<Parcel.Refusal> fresh =
                refusals.stream().filter(refusal -> seen.add(refusal.row())).toList();
        if (fresh.isEmpty()) {
            return;
        }
        Transaction transaction = new Transaction();
        RecordEncoder encoder = cargo.encoder("json");
        Optional.ofNullable(job.refusalStream)
                .flatMap(log::stream)
                .ifPresent(stream -> transaction.append(
                        stream,
                        fresh.stream()
                                .map(refusal -> new Refused(
                                                job.sink,
                                                secrets.hiddenIn(refusal.reason()),
                                                rowtimes[refusal.row()],
                                                encoder.encode(rows, refusal.row()))
                                        .toRecord(log.largestRecord()))
                                .toList()));
        save(
                transaction,
                cursor.withRefusals(fresh.stream().map(Parcel.Refusal::row).toList()));
    }

    private void save(Transaction transaction, SinkCursor next) {
        byte[] encoded = StoredJson.encode(next);
        Writes.await(log.commit(transaction.expect(key, stored).put(key, encoded)));
        stored = encoded;
        cursor = next;
    }

    private Destination destinationFor(Cargo cargo) throws Exception {
        if (open == null || !open.cargo.equals(cargo)) {
            closeDestination();
            open = new Open(
                    cargo,
                    job.connector.open(new SinkConnector.Context(
                            job.settings,
                            cargo,
                            job.application,
                            job.sink,
                            cursor.writer(),
                            () -> Instant.ofEpochMilli(log.now()))));
        }
        return open.destination;
    }

    private void closeDestination() throws IOException {
        Open closing = open;
        open = null;
        if (closing != null) {
            closing.destination.close();
        }
    }

    private Optional<LogRecord> oldestWaiting() {
        SinkCursor now = cursor;
        return log.stream(now.stream()).flatMap(stream -> {
            StreamReader reader = log.reader(stream, now.bookmark());
            return Stream.generate(() -> reader.next(Bookmark.END, 1, 1))
                    .takeWhile(page -> !page.isEmpty())
                    .map(page -> page.get(0))
                    .filter(record -> job.freight.rowsIn(record) > 0)
                    .findFirst();
        });
    }
}
