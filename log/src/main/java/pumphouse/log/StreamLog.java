package pumphouse.log;

import java.io.Closeable;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/**
 * Durable streams of records, and small named values that can be written atomically with them, wherever they are kept.
 *
 * <p>A record's <em>position</em> is from 1, and rises within its shard. A write is answered only once it is durable, and is
 * not visible before. Answers complete on the log's own threads, so what follows them must be brief. Every method may be
 * called from any thread; those that read records block.
 */
public interface StreamLog extends Closeable {
    /** The time that a record would get now. */
    long now();

    /** Whether the last write succeeded. */
    boolean isHealthy();

    /** Whether the disk has room for what producers send. */
    boolean hasRoom();

    long freeBytes();

    /** The most bytes of data that one record can have. */
    default int largestRecord() {
        return Integer.MAX_VALUE;
    }

    /** Every stream, hidden ones too, by name. */
    List<StreamInfo> streams();

    /** The same object for as long as the stream is unchanged. */
    Optional<StreamInfo> stream(String name);

    /** {@code setUp} may change the new stream's retention and attributes. */
    CompletableFuture<StreamInfo> createStream(String name, int shards, UnaryOperator<StreamInfo> setUp);

    /**
     * Reshards a stream, or changes its retention or attributes. {@code change} gets the stream as it is at the moment of
     * the change, and may throw to refuse.
     */
    CompletableFuture<StreamInfo> changeStream(StreamInfo stream, BiFunction<StreamInfo, Moment, StreamInfo> change);

    CompletableFuture<Void> deleteStream(StreamInfo stream);

    /** Commits what a producer sent. Unlike {@link #commit}, it is refused under overload or with a nearly full disk. */
    CompletableFuture<Receipt> ingest(Transaction transaction);

    IngestCounts ingestCounts();

    /** The caller must bound how much it has waiting. */
    CompletableFuture<Receipt> commit(Transaction transaction);

    /** Completes once every earlier write has been kept or lost for good, so that reading then tells which. */
    CompletableFuture<?> settle();

    Optional<byte[]> value(String key);

    /** The values whose keys start with {@code prefix}, by the rest of their key. */
    SortedMap<String, byte[]> values(String prefix);

    Snapshots snapshots();

    /** Calls {@code listener} after commits, on the log's thread, until the returned action is run. */
    Runnable onCommit(Runnable listener);

    /**
     * False if the shard has no record after {@code position}, and a commit listener will be called when that changes. It
     * costs no read, so a listener may ask.
     */
    boolean mayHaveAfter(StreamInfo stream, int shard, long position);

    /** No record of any stream has a greater position. It costs no read. */
    long positionBound();

    /** After every record that the stream has now, and before every later one. */
    Bookmark end(StreamInfo stream);

    /** Unless a log counts records, it counts positions, of which a few may hold none. */
    default Tally tally(StreamInfo stream) {
        Bookmark end = end(stream);
        return new Tally(
                end, end.positions().stream().mapToLong(Long::longValue).sum());
    }

    /** The place after which the stream's records are exactly those logged at or after {@code time}. */
    Bookmark bookmarkBefore(StreamInfo stream, long time);

    /** The retained records of a shard after position {@code after}. The first is given whatever its size. */
    Page read(StreamInfo stream, int shard, long after, int mostRecords, long mostBytes);

    StreamReader reader(StreamInfo stream, Bookmark after);

    @Override
    void close();
}
