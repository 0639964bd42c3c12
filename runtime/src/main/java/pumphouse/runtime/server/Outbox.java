package pumphouse.runtime.server;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32C;
import pumphouse.engine.ErrorOrigin;
import pumphouse.engine.Output;
import pumphouse.formats.RecordEncoder;
import pumphouse.formats.ValueText;
import pumphouse.log.Log;
import pumphouse.log.LogException;
import pumphouse.log.NewRecord;
import pumphouse.log.StreamInfo;
import pumphouse.log.Transaction;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;
import pumphouse.sql.Names;
import pumphouse.sql.plan.Plan;
import pumphouse.store.Layout;

/** Turns an application's rows into records, and holds them until they are committed with the position that gave them. */
final class Outbox implements Output {
    private final Map<String, List<Channel>> channels = new HashMap<>();
    private final Map<String, Feed> feeds = new HashMap<>();
    private final long generation;
    private final SinkRows sinks;
    private Transaction transaction = new Transaction();
    private boolean open;

    private record Channel(
            StreamInfo target, RecordEncoder encoder, int keyColumn, Schema schema, boolean keepsErrors) {}

    private record Feed(StreamInfo target, FeedCodec codec) {}

    Outbox(Program program, StoredApplication stored, Log log) {
        generation = stored.generation();
        sinks = new SinkRows(log, program, stored.sinks());
        for (Placement placement : stored.tables()) {
            Layout layout = placement.in(program.plan());
            String target = Tables.streamOf(stored.name());
            feeds.put(
                    layout.table().feed(),
                    new Feed(
                            log.stream(target).orElseThrow(() -> LogException.noSuchStream(target)),
                            new FeedCodec(layout)));
        }
        for (Outlet outlet : program.outlets()) {
            StreamInfo target =
                    log.stream(outlet.target()).orElseThrow(() -> LogException.noSuchStream(outlet.target()));
            Schema schema = outlet.schema();
            int keyColumn = Names.match("PARTITION_KEY", schema.names())
                    .map(schema.names()::indexOf)
                    .orElse(-1);
            channels.computeIfAbsent(outlet.stream(), stream -> new ArrayList<>())
                    .add(new Channel(
                            target,
                            RecordEncoder.of(outlet.format(), schema),
                            keyColumn,
                            schema,
                            outlet.keepsErrorsOf(program.name())));
        }
    }

    /** Until this is called rows are dropped: they are those of a replay, which were committed before. */
    void open() {
        open = true;
    }

    /** Takes the next run of the log through {@code feed}, whose output this is. Returns whether there was any. */
    boolean advance(LogFeed feed) {
        return sinks.advance(feed, Long.MAX_VALUE);
    }

    /** The records since the last call. */
    Transaction take() {
        Transaction taken = transaction;
        transaction = new Transaction();
        return taken;
    }

    @Override
    public void accept(String stream, Batch rows, long[] rowtimes) {
        add(stream, rows, rowtimes, List.of());
    }

    @Override
    public void acceptErrors(Batch rows, long[] rowtimes, List<Optional<ErrorOrigin>> origins) {
        add(Plan.ERROR_STREAM, rows, rowtimes, origins);
    }

    private void add(String stream, Batch rows, long[] rowtimes, List<Optional<ErrorOrigin>> origins) {
        if (!open) {
            return;
        }
        sinks.add(transaction, stream, rows, rowtimes);
        Feed feed = feeds.get(stream);
        if (feed != null) {
            transaction.append(feed.target, feed.codec.encode(generation, rows, rowtimes));
        }
        for (Channel channel : channels.getOrDefault(stream, List.of())) {
            List<NewRecord> records = new ArrayList<>(rows.size());
            for (int row = 0; row < rows.size(); row++) {
                byte[] data = channel.encoder.encode(rows, row);
                String key = channel.keepsErrors && !origins.isEmpty()
                        ? ReplayedError.keyOf(origins.get(row))
                        : partitionKey(channel, rows, row, data);
                records.add(new NewRecord(key, null, data, rowtimes[row]));
            }
            transaction.append(channel.target, records);
        }
    }

    /** The column PARTITION_KEY, cut to what Kinesis allows; otherwise a key that spreads rows, the same in every run. */
    private static String partitionKey(Channel channel, Batch rows, int row, byte[] data) {
        int column = channel.keyColumn;
        String key = column < 0 || rows.column(column).isNull(row)
                ? ""
                : ValueText.of(channel.schema.type(column), rows.column(column), row);
        if (key.isEmpty()) {
            CRC32C checksum = new CRC32C();
            checksum.update(data);
            return Long.toHexString(checksum.getValue());
        }
        return key.substring(0, key.offsetByCodePoints(0, Math.min(256, key.codePointCount(0, key.length()))));
    }
}
