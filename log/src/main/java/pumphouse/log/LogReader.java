package pumphouse.log;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;

/**
 * Reads several streams as one, in the log's order. That order puts a parent shard's records before its children's.
 * Confined to one thread, but for {@link #mayHaveMore}.
 */
public final class LogReader {
    private static final long PAGE_BYTES = 1L << 20;

    private final Log log;
    private final List<StreamInfo> streams;
    private final Map<Group.ShardKey, ShardCursor> cursors = new HashMap<>();
    private volatile long position;

    private final class ShardCursor {
        final StreamInfo stream;
        final int shard;
        final Deque<LogRecord> buffered = new ArrayDeque<>();
        long readThrough = position;

        ShardCursor(StreamInfo stream, int shard) {
            this.stream = stream;
            this.shard = shard;
        }

        /** Whether the shard's next record is at or before {@code limit}. It is then the first that is buffered. */
        boolean hasNext(long limit) {
            if (buffered.isEmpty() && readThrough < limit) {
                Page page = log.readChunks(stream, shard, readThrough, PAGE_BYTES / cursors.size() + PAGE_BYTES / 4);
                buffered.addAll(page.records());
                readThrough = page.through();
            }
            return !buffered.isEmpty() && nextPosition() <= limit;
        }

        long nextPosition() {
            return buffered.getFirst().position();
        }
    }

    LogReader(Log log, List<StreamInfo> streams, long after) {
        this.log = log;
        this.streams = List.copyOf(streams);
        position = after;
    }

    /** Every record up to this position has been returned. */
    public long position() {
        return position;
    }

    /** False if {@link #next} would surely find nothing. It costs no read. */
    public boolean mayHaveMore() {
        for (StreamInfo stream : streams) {
            for (Shard shard : log.stream(stream.name()).orElse(stream).shards()) {
                if (log.mayHaveAfter(stream, shard.number(), position)) {
                    return true;
                }
            }
        }
        return false;
    }

    /**
     * The next records, none past position {@code upTo}: about {@code mostBytes} of them, and at most {@code mostRecords}.
     * After a failure the reader must not be used again.
     */
    public List<LogRecord> next(long upTo, int mostRecords, long mostBytes) {
        long limit = Math.min(upTo, log.head().position());
        PriorityQueue<ShardCursor> ready = new PriorityQueue<>(Comparator.comparingLong(ShardCursor::nextPosition));
        findNewShards();
        for (ShardCursor cursor : cursors.values()) {
            if (cursor.hasNext(limit)) {
                ready.add(cursor);
            }
        }
        List<LogRecord> records = new ArrayList<>();
        for (long bytes = 0; !ready.isEmpty() && records.size() < mostRecords && bytes < mostBytes; ) {
            ShardCursor cursor = ready.remove();
            LogRecord record = cursor.buffered.removeFirst();
            records.add(record);
            bytes += record.data().length;
            if (cursor.hasNext(limit)) {
                ready.add(cursor);
            }
        }
        position = Math.max(
                position,
                ready.isEmpty() ? limit : records.get(records.size() - 1).position());
        return records;
    }

    private void findNewShards() {
        for (StreamInfo stream : streams) {
            for (Shard shard : log.current(stream).shards()) {
                cursors.computeIfAbsent(
                        new Group.ShardKey(stream.id(), shard.number()), key -> new ShardCursor(stream, key.shard()));
            }
        }
    }
}
