package pumphouse.connectors.folder;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import pumphouse.connectors.folder.Listing.Found;

/**
 * Decides, from one listing after another, which files to read and whether they have ended. No file system says that a
 * writer is done, so this goes by how long a file stays unchanged.
 */
final class Watch {
    /** Long enough to see that a file is being copied, and too short to delay a log. */
    private static final long GLANCE_MILLIS = 200;

    private static final long FIRST_LINES_MILLIS = 1_000;

    /** After this, a file that still grows is a log, and one that has stopped in mid-line is worth a word. */
    private static final long PATIENCE_MILLIS = 60_000;

    private final Ledger ledger;
    private final long settle;
    private final boolean sorts;
    private final boolean readsLogs;
    private Map<String, Sighting> sightings = Map.of();
    private Map<String, String> problems = Map.of();
    private boolean waiting;
    private long now;

    /** @param patient whether a failure may only mean that the file's start is not written yet */
    record Job(TrackedFile file, Found found, Ending ending, boolean patient) {}

    private record Sighting(Stamp stamp, long first, long unchangedSince) {}

    /** @param readsLogs whether files are lines of text, which are seldom worth a long wait for their end */
    Watch(Ledger ledger, Duration settle, boolean sorts, boolean readsLogs) {
        this.ledger = ledger;
        this.settle = settle.toMillis();
        this.sorts = sorts;
        this.readsLogs = readsLogs;
    }

    /** The files that have something to take, the oldest first. Those modified before {@code start} do not wait. */
    List<Job> jobs(Listing listing, long time, long start) throws IOException {
        now = time;
        observe(listing);
        admit(Recognition.newcomers(ledger, listing, now), start);
        List<Job> jobs = new ArrayList<>();
        for (TrackedFile file : ledger.files()) {
            Found found = file.found;
            if (found != null && !file.spent) {
                Ending ending = endingOf(file);
                boolean young = ending == Ending.OPEN && !file.followed && age(found) < PATIENCE_MILLIS;
                if (file.behind || (file.unsettled && ending.compareTo(file.ending) > 0)) {
                    jobs.add(new Job(file, found, ending, young));
                } else if (file.unsettled && !file.warnedOfLastLine && seenQuiet(found) >= PATIENCE_MILLIS) {
                    warnOfLastLine(file);
                }
            }
        }
        jobs.sort(Comparator.comparingLong((Job job) -> job.file.stamp.modified())
                .thenComparing(job -> job.file.stamp.name()));
        return jobs;
    }

    /** Whether the last listing had a new file that is not to be read yet. */
    boolean isWaiting() {
        return waiting;
    }

    private void observe(Listing listing) {
        Map<String, Sighting> latest = new HashMap<>();
        for (Found file : listing.files()) {
            latest.put(file.stamp().name(), sight(file.stamp()));
        }
        sightings = latest;
        listing.problems().forEach((name, problem) -> {
            if (!problem.equals(problems.get(name))) {
                ledger.report(problem);
            }
        });
        problems = listing.problems();
    }

    /** An empty file has not begun, however long it has been there. */
    private Sighting sight(Stamp stamp) {
        Sighting before = sightings.get(stamp.name());
        if (before == null || before.stamp.size() == 0 || !before.stamp.inode().equals(stamp.inode())) {
            return new Sighting(stamp, now, now);
        }
        return before.stamp.equals(stamp) ? before : new Sighting(stamp, before.first, now);
    }

    /** Files that arrive together wait for one another, so that they are sorted together. */
    private void admit(Collection<Found> newcomers, long start) {
        List<Found> wanted = newcomers.stream()
                .filter(file -> file.wanted() && file.stamp().size() > 0)
                .toList();
        waiting = false;
        if (wanted.isEmpty()) {
            return;
        }
        Set<String> logs = ledger.files().stream()
                .filter(file -> file.followed)
                .map(file -> file.origin)
                .collect(Collectors.toSet());
        Heads originals = new Heads(
                ledger.files().stream().filter(file -> file.found != null).toList());
        List<Found> ready = wanted.stream()
                .filter(file -> file.stamp().modified() < start
                        || logs.contains(file.stamp().name())
                        || (isReady(file) && !mayBeCopy(file, originals)))
                .toList();
        waiting = ready.size() < wanted.size();
        boolean together = sorts && waiting && ready.stream().allMatch(file -> age(file) < 2 * settle);
        for (Found file : ready) {
            boolean log = logs.contains(file.stamp().name());
            if (!together || log || file.stamp().modified() < start) {
                ledger.add(file, log);
            }
        }
    }

    private boolean isReady(Found file) {
        if (quiet(file) >= settle || file.stamp().name().endsWith(".gz")) {
            return quiet(file) >= settle;
        }
        return sorts
                ? age(file) >= (readsLogs ? settle : Math.max(settle, PATIENCE_MILLIS))
                : quiet(file) >= GLANCE_MILLIS || age(file) >= FIRST_LINES_MILLIS;
    }

    /** Rotation copies or packs a file before it truncates or removes it. Only a copy whose original stays is new. */
    private boolean mayBeCopy(Found file, Heads originals) {
        return seenQuiet(file) < settle
                && age(file) < PATIENCE_MILLIS
                && !originals.sharedWith(file).isEmpty();
    }

    /** A log's writer may hold half a line for any time, but lets go of a file soon after it has been renamed. */
    private Ending endingOf(TrackedFile file) {
        Found found = requireNonNull(file.found);
        if (settle == 0 || (!file.stamp.name().equals(file.origin) && seenQuiet(found) >= PATIENCE_MILLIS)) {
            return Ending.CLOSED;
        }
        if (file.followed || quiet(found) < settle) {
            return Ending.OPEN;
        }
        // A file that is sorted cannot give its last row later than the rest.
        return sorts || quiet(found) >= PATIENCE_MILLIS ? Ending.LIKELY : Ending.SETTLED;
    }

    private void warnOfLastLine(TrackedFile file) {
        file.warnedOfLastLine = true;
        ledger.noteChange(file);
        ledger.report(
                "%s:%d: the last record is not ended, and waits for the rest of its line. If files are whole when they appear, set settle = '0'"
                        .formatted(file.stamp.name(), file.mark.line()));
    }

    /** The file's own time is believed only until it is seen to change, since another machine's clock may have set it. */
    private long quiet(Found file) {
        return seenQuiet(file) == age(file)
                ? Math.max(age(file), now - file.stamp().modified())
                : seenQuiet(file);
    }

    private long seenQuiet(Found file) {
        return now - requireNonNull(sightings.get(file.stamp().name())).unchangedSince;
    }

    private long age(Found file) {
        return now - requireNonNull(sightings.get(file.stamp().name())).first;
    }
}
