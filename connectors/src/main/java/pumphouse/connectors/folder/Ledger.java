package pumphouse.connectors.folder;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import pumphouse.connectors.Incoming;

/** The files that have been read from, and what has changed about them since the last fetch. */
final class Ledger {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Set<TrackedFile> files = new LinkedHashSet<>();
    private final Set<TrackedFile> changed = new LinkedHashSet<>();
    private final List<Incoming> complaints = new ArrayList<>();
    private long lastId;

    /** @param rowtime the column by which files can be sorted now, or empty */
    Ledger(Map<String, byte[]> notes, String rowtime) throws IOException {
        for (byte[] note : notes.values()) {
            TrackedFile file = JSON.readValue(note, TrackedFile.class);
            files.add(file);
            lastId = Math.max(lastId, file.id);
            // A redeploy may have brought the option that the file lacked.
            file.behind |= !file.complaint.isEmpty();
            if (file.sorting != null && !file.sorting.rowtime().equalsIgnoreCase(rowtime)) {
                file.sorting = null;
                complain(
                        file,
                        file.stamp.name()
                                + ": the rowtime changed while it was being read in time order, so some of its records come twice");
            }
        }
    }

    Collection<TrackedFile> files() {
        return files;
    }

    /** It is stored once something is taken from it. */
    TrackedFile add(Listing.Found found, boolean followed) {
        TrackedFile file = new TrackedFile();
        file.id = ++lastId;
        file.origin = found.stamp().name();
        file.followed = followed;
        file.recognise(found);
        files.add(file);
        return file;
    }

    void forget(TrackedFile file) {
        files.remove(file);
        changed.add(file);
    }

    void noteChange(TrackedFile file) {
        changed.add(file);
    }

    int changeCount() {
        return changed.size();
    }

    /** Sends a message to {@code error_stream}. */
    void report(String problem) {
        complaints.add(Incoming.rejected(new byte[0], problem));
    }

    /** Reports a file's failure, unless it is the one that was reported last. */
    void complain(TrackedFile file, String problem) {
        if (!problem.equals(file.complaint)) {
            file.complaint = problem;
            changed.add(file);
            report(problem);
        }
    }

    /** Reports a failure of the disk. A file that was moved or truncated meanwhile is none, and an interrupt ends the fetch. */
    void complain(TrackedFile file, IOException failure) throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            throw failure;
        }
        if (!(failure instanceof Content.Changed || failure instanceof NoSuchFileException)) {
            complain(file, Listing.describe(file.stamp.name(), failure));
        }
    }

    List<Incoming> takeComplaints() {
        List<Incoming> taken = List.copyOf(complaints);
        complaints.clear();
        return taken;
    }

    /** See {@link Fetched#notes}. */
    Map<String, byte[]> takeNotes() throws IOException {
        Map<String, byte[]> notes = new HashMap<>();
        for (TrackedFile file : changed) {
            notes.put(Long.toString(file.id), files.contains(file) ? JSON.writeValueAsBytes(file) : new byte[0]);
        }
        changed.clear();
        return notes;
    }
}
