package pumphouse.connectors.folder;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.input.Mark;

/** How far one file has been taken. Its fields, but for the transient ones, are stored as a note of the position. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY, isGetterVisibility = JsonAutoDetect.Visibility.NONE)
final class TrackedFile {
    long id;

    /** The name under which it was first read. */
    String origin = "";

    /** As it was last recognised. */
    Stamp stamp = new Stamp("", "", 0, 0);

    /** The bytes that are being read, or were last. */
    Fingerprint extent = Fingerprint.EMPTY;

    /** Every record before this has been taken. */
    Mark mark = Mark.START;

    /** So have this many after it. */
    long taken;

    /** Present while the rest of the extent is being taken in time order. */
    @Nullable
    Sorting sorting;

    /** Whether there may be records to take. */
    boolean behind = true;

    /** Whether it grew after it had given records, as a log does. */
    boolean followed;

    /** With what ending it was last read. */
    Ending ending = Ending.OPEN;

    /** Whether something was left that a surer ending would settle. */
    boolean unsettled;

    boolean warnedOfLastLine;

    /** The file's length when its last row was taken without a line end, for as long as the mark is there; otherwise 0. */
    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    long unendedAt;

    /** Whether it is a copy that ends before what was taken from its original. */
    boolean spent;

    /** The failure that was last reported, or empty. */
    String complaint = "";

    /** Null if the last listing did not have it, or it could not be opened. */
    transient Listing.@Nullable Found found;

    /** When it was first missed, or 0. */
    transient long missingSince;

    /**
     * The last record that was taken in time order.
     *
     * @param rowtime the column that gave the order
     */
    record Sorting(String rowtime, long time, long ordinal) {}

    boolean hasTaken(long ordinal, long time) {
        return ordinal < taken
                || (sorting != null && (time < sorting.time || (time == sorting.time && ordinal <= sorting.ordinal)));
    }

    /** Takes in what has been appended, unless that would change an order that is partly taken. */
    void begin(Content content, Ending now) throws IOException {
        if (sorting == null) {
            long length = content.length();
            Fingerprint longer = Fingerprint.of(content, length);
            if (!extent.starts(content)) {
                throw new Content.Changed();
            }
            followed |= mark.offset() > 0 && length > extent.length() && now != Ending.CLOSED;
            ending = content.isPacked() ? Ending.CLOSED : followed && now != Ending.CLOSED ? Ending.OPEN : now;
            extent = longer;
        }
        behind = true;
    }

    /** Notes that all {@code count} records after the mark have been taken. With no {@code end}, the rest was unreadable. */
    void finish(long count, @Nullable Mark end, boolean leftSome, boolean longer) {
        taken = end == null ? Math.max(taken, count) : Math.max(0, taken - count);
        mark = end == null ? mark : end;
        sorting = null;
        unsettled = leftSome;
        behind = longer;
    }

    void recognise(Listing.Found file) {
        behind |= file.stamp().size() != stamp.size() || file.stamp().modified() != stamp.modified();
        stamp = file.stamp();
        found = file;
        missingSince = 0;
    }
}
