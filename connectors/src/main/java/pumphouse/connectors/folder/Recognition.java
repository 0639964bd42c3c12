package pumphouse.connectors.folder;

import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.folder.Listing.Found;

/**
 * Finds the ledger's files in a listing. A file with an unchanged stamp is not opened. Any other must start with the bytes
 * that were read, and is looked for under its inode, then under its name, and then among the unknown files of its stem.
 */
final class Recognition {
    /** A listing can miss a file that is being renamed, so one that is gone is remembered for a moment. */
    private static final long MEMORY_MILLIS = 2_000;

    private final Ledger ledger;
    private final Listing listing;
    private final long now;
    private final Map<String, Found> unknown = new TreeMap<>();
    private final Map<String, Found> byInode = new HashMap<>();
    private final Set<TrackedFile> missing;

    private Recognition(Ledger ledger, Listing listing, long now) {
        this.ledger = ledger;
        this.listing = listing;
        this.now = now;
        missing = new LinkedHashSet<>(ledger.files());
        for (Found file : listing.files()) {
            unknown.put(file.stamp().name(), file);
            byInode.put(file.stamp().inode(), file);
        }
        byInode.remove("");
    }

    /** Sets {@link TrackedFile#found} for every file of the ledger, and gives the files that are none of them. */
    static Collection<Found> newcomers(Ledger ledger, Listing listing, long now) throws IOException {
        return new Recognition(ledger, listing, now).run();
    }

    private Collection<Found> run() throws IOException {
        for (TrackedFile file : ledger.files()) {
            Found same = unknown.get(file.stamp.name());
            file.found = null;
            if (same != null && same.stamp().equals(file.stamp)) {
                claim(file, same);
            }
        }
        for (TrackedFile file : List.copyOf(missing)) {
            consider(file, byInode.get(file.stamp.inode()), false);
        }
        for (TrackedFile file : List.copyOf(missing)) {
            consider(file, unknown.get(file.stamp.name()), false);
        }
        if (!missing.isEmpty()) {
            findCopies();
        }
        missing.forEach(this::miss);
        return unknown.values();
    }

    private void findCopies() throws IOException {
        Heads heads = new Heads(missing);
        for (Found candidate : List.copyOf(unknown.values())) {
            for (TrackedFile file : heads.sharedWith(candidate)) {
                boolean truncated = byInode.containsKey(file.stamp.inode())
                        && !candidate.stamp().inode().equals(file.stamp.inode());
                consider(file, candidate, truncated && file.followed);
            }
        }
    }

    /** @param mayBeShorter for the copy of a log, which lacks what was written between the copying and the truncation */
    private void consider(TrackedFile file, @Nullable Found candidate, boolean mayBeShorter) throws IOException {
        if (candidate == null
                || !missing.contains(file)
                || !unknown.containsKey(candidate.stamp().name())
                || (isLongGone(file) && candidate.stamp().modified() != file.stamp.modified())) {
            return;
        }
        try (Content content = Content.open(candidate)) {
            if (mayBeShorter && content.length() < file.extent.length()) {
                file.extent = Fingerprint.of(content, content.length());
                file.spent = file.mark.offset() >= content.length();
            } else if (!file.extent.starts(content)) {
                return;
            }
            claim(file, candidate);
            ledger.noteChange(file);
        } catch (IOException unreadable) {
            // It may well be the same file, so it is neither forgotten nor new.
            missing.remove(file);
            unknown.remove(candidate.stamp().name());
            ledger.complain(file, unreadable);
        }
    }

    private void claim(TrackedFile file, Found found) {
        file.recognise(found);
        missing.remove(file);
        unknown.remove(found.stamp().name());
    }

    /** An empty folder may be a mount point whose disk is away, so it makes nothing forgotten. */
    private void miss(TrackedFile file) {
        if (listing.mayHide(file.stamp.name())) {
            return;
        }
        if (file.missingSince == 0) {
            file.missingSince = now;
        } else if (isLongGone(file) && !listing.files().isEmpty()) {
            if ((file.behind || file.unsettled) && !file.spent && file.complaint.isEmpty()) {
                ledger.report(file.stamp.name() + ": it was removed or overwritten before it had been read to its end");
            }
            ledger.forget(file);
        }
    }

    private boolean isLongGone(TrackedFile file) {
        return file.missingSince != 0 && now - file.missingSince > MEMORY_MILLIS;
    }
}
