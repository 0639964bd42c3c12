package pumphouse.runtime.server;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import pumphouse.log.LogException;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;
import pumphouse.rows.Batch;
import pumphouse.runtime.connect.RowFreight;

/** Packs the rows of sinks for their hidden streams, each from its start on. Confined to one thread. */
final class SinkRows {
    private final List<Channel> channels = new ArrayList<>();
    private long position;

    private record Channel(String stream, StreamInfo target, RowFreight.Packer packer, long startAfter) {}

    /** For those of the program's sinks that are in {@code sinks}. */
    SinkRows(StreamLog log, Program program, Map<String, StoredSink> sinks) {
        for (Dispatch dispatch : program.dispatches()) {
            StoredSink stored = sinks.get(dispatch.sink().name());
            if (stored != null && !stored.isRaw()) {
                channels.add(new Channel(
                        dispatch.sink().stream(),
                        log.stream(stored.stream()).orElseThrow(() -> LogException.noSuchStream(stored.stream())),
                        new RowFreight.Packer(dispatch.cargo()),
                        stored.startAfter()));
            }
        }
    }

    /** Whether some sink wants what arose from the input up to {@code end}. */
    boolean startsBefore(long end) {
        return channels.stream().anyMatch(channel -> channel.startAfter < end);
    }

    /** As {@link LogFeed#advance}, but no step reaches across the start of a sink. */
    boolean advance(LogFeed feed, long upTo) {
        position = feed.position();
        long limit = upTo;
        for (Channel channel : channels) {
            limit = channel.startAfter > position ? Math.min(limit, channel.startAfter) : limit;
        }
        return feed.advance(limit) || (limit < upTo && feed.position() == limit);
    }

    /** Adds the records of rows that {@link #advance} has given. */
    void add(Transaction transaction, String stream, Batch rows, long[] rowtimes) {
        for (Channel channel : channels) {
            if (channel.stream.equals(stream) && channel.startAfter <= position) {
                transaction.append(channel.target, channel.packer.pack(rows, rowtimes));
            }
        }
    }
}
