package pumphouse.runtime.connect;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.StartPoint;
import pumphouse.log.Bookmark;
import pumphouse.log.LogException;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;
import pumphouse.log.Writes;

/**
 * How far a sink has come in its stream. It works through one <em>run</em> of whole records at a time, a parcel at a time.
 *
 * @param writer as in {@link SinkConnector.Context}
 * @param from the bookmark before the run
 * @param offer the parcel that may or may not have been delivered; null if none is in doubt, and then there is no run
 * @param parcels how many have been cut
 * @param rows how many have been delivered or refused
 * @param follows the position of the last record of the last run, or else the one after which the sink began
 * @param repeats how many of the coming rows it passes over, having delivered them from another stream; null for none
 */
public record SinkCursor(
        int version,
        String writer,
        String stream,
        String from,
        @Nullable Offer offer,
        long parcels,
        long rows,
        long refused,
        long follows,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long repeats) {
    /** The prefix of the keys of cursors, which the sink's id follows. */
    public static final String KEYS = "sink/";

    /**
     * @param to the bookmark after the run
     * @param first the index in the run of the parcel's first row
     * @param refused those of the parcel's rows that have been sent to {@code error_stream}
     * @param done its {@link pumphouse.connectors.Parcel.Headway}
     */
    record Offer(String id, String to, int first, int count, List<Integer> refused, int done) {}

    /** Adds to {@code transaction} the cursor of a new sink. */
    public static Transaction create(Transaction transaction, String id, StreamInfo stream, Bookmark start) {
        return create(transaction, id, stream, start, 0);
    }

    /** As above, for one that has already delivered the first {@code repeats} rows after {@code start}. */
    public static Transaction create(
            Transaction transaction, String id, StreamInfo stream, Bookmark start, long repeats) {
        return transaction.put(
                KEYS + id,
                StoredJson.encode(new SinkCursor(
                        Cursors.FORMAT_VERSION,
                        Cursors.randomId(),
                        stream.name(),
                        start.toString(),
                        null,
                        0,
                        0,
                        0,
                        positionOf(start, stream),
                        repeats == 0 ? null : repeats)));
    }

    public static Optional<SinkCursor> find(StreamLog log, String id) {
        return log.value(KEYS + id).map(SinkCursor::decode);
    }

    /** The cursor of every sink, by its id. */
    public static Map<String, SinkCursor> all(StreamLog log) {
        Map<String, SinkCursor> cursors = new TreeMap<>();
        log.values(KEYS).forEach((id, stored) -> cursors.put(id, decode(stored)));
        return cursors;
    }

    /** Moves a sink whose driver has been stopped. A parcel in doubt is given up. */
    public static void seek(StreamLog log, String id, StartPoint to) {
        SinkCursor cursor = find(log, id).orElseThrow();
        StreamInfo stream = cursor.streamIn(log);
        Bookmark place = log.bookmarkBefore(stream, to.time());
        SinkCursor moved = cursor.at(place.toString(), null, 0)
                .following(positionOf(place, stream))
                .withRepeats(0);
        Writes.await(log.commit(new Transaction().put(KEYS + id, StoredJson.encode(moved))));
    }

    /** The sink needs every record after this. */
    public Bookmark bookmark() {
        return Bookmark.parse(from).orElseThrow();
    }

    /** How many of the rows after {@link #bookmark} are known to have been delivered. */
    public int rowsIntoRun() {
        return offer == null ? 0 : offer.first + offer.done;
    }

    public long repeatsLeft() {
        return repeats == null ? 0 : repeats;
    }

    SinkCursor withRepeats(long left) {
        return new SinkCursor(
                version, writer, stream, from, offer, parcels, rows, refused, follows, left == 0 ? null : left);
    }

    static SinkCursor decode(byte[] stored) {
        return Cursors.decode(stored, SinkCursor.class);
    }

    StreamInfo streamIn(StreamLog log) {
        return log.stream(stream).orElseThrow(() -> LogException.noSuchStream(stream));
    }

    /** The cursor after {@code done} more rows, with another parcel on offer or none. */
    SinkCursor at(String bookmark, @Nullable Offer next, int done) {
        return new SinkCursor(
                version,
                writer,
                stream,
                bookmark,
                next,
                parcels + (next == null ? 0 : 1),
                rows + done,
                refused,
                follows,
                repeats);
    }

    SinkCursor following(long position) {
        return new SinkCursor(version, writer, stream, from, offer, parcels, rows, refused, position, repeats);
    }

    private static long positionOf(Bookmark start, StreamInfo stream) {
        return Math.max(Collections.max(start.positions()), stream.trimmedThrough());
    }

    SinkCursor withRefusals(List<Integer> more) {
        Offer open = requireNonNull(offer);
        List<Integer> all = Stream.concat(open.refused.stream(), more.stream()).toList();
        return with(new Offer(open.id, open.to, open.first, open.count, all, open.done), refused + more.size());
    }

    SinkCursor withHeadway(int done) {
        Offer open = requireNonNull(offer);
        return with(new Offer(open.id, open.to, open.first, open.count, open.refused, done), refused);
    }

    private SinkCursor with(Offer changed, long allRefused) {
        return new SinkCursor(version, writer, stream, from, changed, parcels, rows, allRefused, follows, repeats);
    }
}
