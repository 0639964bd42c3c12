package pumphouse.connectors.folder;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.Fetched;
import pumphouse.connectors.Incoming;
import pumphouse.connectors.RecordSource;
import pumphouse.connectors.Settings;
import pumphouse.connectors.SourceConnector;
import pumphouse.connectors.StartPoint;
import pumphouse.connectors.TryAgain;

/** An open folder. Its position is a version alone, and a note for each file, of which a fetch writes those that moved. */
final class FolderSource implements RecordSource {
    private static final byte[] POSITION = {1};
    private static final int MOST_BYTES = 2 << 20;
    private static final int MOST_RECORDS = 10_000;
    private static final int MOST_FILES = 1_000;
    private static final long LEAST_LISTING_PAUSE_MILLIS = 250;

    /** A large folder is listed less often, so that listing takes a tenth of the time at most. */
    private static final int PAUSE_PER_LISTING = 10;

    /** A fast replay comes in batches rather than in one commit for each record. */
    private static final long LEAST_PACE_PAUSE_MILLIS = 20;

    private final Settings settings;
    private final InstantSource clock;
    private final Optional<Pace> pace;
    private final Cutting cutting;
    private final Ledger ledger;
    private final Watch watch;

    /** What files that were modified before this hold is skipped. It applies to the very first listing alone. */
    private long start;

    private long listingMillis;
    private @Nullable Round round;
    private LongUnaryOperator schedule = time -> 0;

    /** When the round's next record is due, once that is worked out. */
    private OptionalLong due = OptionalLong.empty();

    FolderSource(SourceConnector.Context context) throws IOException {
        if (context.position() != null && !Arrays.equals(context.position(), POSITION)) {
            throw new IOException("The position is stored in a format that this program cannot read");
        }
        settings = context.settings();
        clock = context.clock();
        cutting = new Cutting(context.source(), clock.millis());
        pace = settings.find(FolderConnector.PACE)
                .filter(given -> !given.byEventTime() || Cutting.hasTimes(context.source()));
        ledger = new Ledger(context.notes(), cutting.rowtime());
        watch = new Watch(ledger, settings.get(FolderConnector.SETTLE), cutting.sorts(), cutting.readsText());
        start = context.position() == null ? context.skipsModifiedBefore(clock.millis()) : StartPoint.EARLIEST.time();
    }

    @Override
    public Fetched fetch() throws IOException {
        boolean listed = round == null;
        Round current = round != null ? round : beginRound();
        List<Incoming> records = new ArrayList<>();
        long bytes = 0;
        do {
            Item item = current.peek();
            if (item == null) {
                close();
                long pause = Math.max(LEAST_LISTING_PAUSE_MILLIS, PAUSE_PER_LISTING * listingMillis);
                return fetched(records, listed && !watch.isWaiting(), listed ? pause : 0);
            }
            long wait = waitFor(item);
            if (wait > 0) {
                return fetched(records, false, Math.max(wait, LEAST_PACE_PAUSE_MILLIS));
            }
            current.take(item);
            records.add(item.record());
            bytes += item.record().data().length;
        } while (bytes < MOST_BYTES && records.size() < MOST_RECORDS && ledger.changeCount() < MOST_FILES);
        return fetched(records, false, 0);
    }

    @Override
    public void close() throws IOException {
        Round open = round;
        round = null;
        if (open != null) {
            open.close();
        }
    }

    private Round beginRound() throws IOException {
        long now = clock.millis();
        Listing listing = list();
        listingMillis = clock.millis() - now;
        Map<Boolean, List<Watch.Job>> byAge = watch.jobs(listing, now, start).stream()
                .collect(Collectors.partitioningBy(job -> job.found().stamp().modified() < start));
        skip(requireNonNull(byAge.get(true)));
        start = StartPoint.EARLIEST.time();
        List<Watch.Job> jobs = requireNonNull(byAge.get(false));
        boolean sorted = cutting.sorts() || jobs.stream().anyMatch(job -> job.file().sorting != null);
        Round begun = sorted && !jobs.isEmpty()
                ? new SortedRound(jobs, ledger, cutting)
                : new PlainRound(
                        jobs, ledger, cutting, pace.filter(Pace::byEventTime).isPresent());
        round = begun;
        // A replay starts once its files are sorted.
        if (pace.isPresent() && begun.peek() != null) {
            schedule = pace.get().scheduleFrom(clock.millis());
        }
        return begun;
    }

    private Listing list() throws TryAgain {
        try {
            return Listing.of(settings);
        } catch (TryAgain absent) {
            // Whatever is in a folder that appears later came after the start.
            start = start == StartPoint.LATEST.time() ? clock.millis() : start;
            throw absent;
        }
    }

    /** Files are read through even so, since only that tells where their last record ends. */
    private void skip(List<Watch.Job> jobs) throws IOException {
        try (Round skipped = new PlainRound(jobs, ledger, cutting, false)) {
            for (Item item; (item = skipped.peek()) != null; ) {
                skipped.take(item);
            }
        }
    }

    private long waitFor(Item item) {
        if (pace.isEmpty()) {
            return 0;
        }
        long at = due.orElseGet(() -> schedule.applyAsLong(item.time()));
        long wait = at - clock.millis();
        due = wait > 0 ? OptionalLong.of(at) : OptionalLong.empty();
        return wait;
    }

    private Fetched fetched(List<Incoming> records, boolean caughtUp, long pauseMillis) throws IOException {
        records.addAll(ledger.takeComplaints());
        return new Fetched(records, POSITION.clone(), 1, caughtUp, Duration.ofMillis(pauseMillis), ledger.takeNotes());
    }
}
