package pumphouse.runtime.connect;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import pumphouse.connectors.CommonOptions;
import pumphouse.connectors.Fetched;
import pumphouse.connectors.Incoming;
import pumphouse.connectors.Option;
import pumphouse.connectors.RecordSource;
import pumphouse.connectors.ShardShare;
import pumphouse.connectors.SourceConnector;
import pumphouse.log.Bookmark;
import pumphouse.log.LogException;
import pumphouse.log.LogRecord;
import pumphouse.log.SequenceNumbers;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.StreamReader;

/** The connector {@code stream}, for a source whose records are preprocessed and so must pass through a driver. */
public record DurableStreamSource(StreamLog log, String stream) implements SourceConnector {
    private static final int FETCH_RECORDS = 500;
    private static final long FETCH_BYTES = 1 << 20;
    private static final Duration QUIET_PAUSE = Duration.ofMillis(20);

    /** The source needs every record of the durable stream after this. */
    public static Bookmark bookmarkAt(byte[] position) {
        return Bookmark.parse(new String(position, StandardCharsets.US_ASCII)).orElseThrow();
    }

    /** A record of the log, as a function is to see it. */
    public static Incoming incoming(LogRecord record, int partition) {
        return Incoming.of(partition, record.partitionKey(), record.data())
                .from(new Incoming.Origin(
                        SequenceNumbers.shardId(record.shard()), SequenceNumbers.of(record), record.logTime()));
    }

    public static byte[] positionAt(Bookmark bookmark) {
        return bookmark.toString().getBytes(StandardCharsets.US_ASCII);
    }

    @Override
    public String name() {
        return CommonOptions.STREAM_CONNECTOR;
    }

    @Override
    public List<Option<?>> options() {
        return List.of(CommonOptions.STREAM, CommonOptions.SHARD_SHARE);
    }

    @Override
    public List<Option<?>> identity() {
        return options();
    }

    @Override
    public RecordSource open(Context context) {
        byte[] position = context.position();
        StreamReader reader = log.reader(
                info(),
                position != null
                        ? bookmarkAt(position)
                        : log.bookmarkBefore(info(), context.start().time()));
        ShardShare share = context.settings().get(CommonOptions.SHARD_SHARE);
        return new RecordSource() {
            private boolean hasPosition = position != null;

            @Override
            public Fetched fetch() {
                List<LogRecord> records = reader.next(Bookmark.END, FETCH_RECORDS, FETCH_BYTES);
                boolean moved = !records.isEmpty() || !hasPosition;
                hasPosition = true;
                return new Fetched(
                        records.stream()
                                .filter(record -> share.takes(record.shard()))
                                .map(record -> incoming(record, share.numberOf(record.shard())))
                                .toList(),
                        moved ? positionAt(reader.bookmark()) : null,
                        share.countAmong(info().shards().size()),
                        !reader.mayHaveMore(),
                        records.isEmpty() ? QUIET_PAUSE : Duration.ZERO);
            }

            @Override
            public void close() {}
        };
    }

    private StreamInfo info() {
        return log.stream(stream).orElseThrow(() -> LogException.noSuchStream(stream));
    }
}
