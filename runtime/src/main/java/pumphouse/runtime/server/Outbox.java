package pumphouse.runtime.server;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import pumphouse.engine.ErrorOrigin;
import pumphouse.engine.Output;
import pumphouse.log.Log;
import pumphouse.log.LogException;
import pumphouse.log.NewRecord;
import pumphouse.log.StreamInfo;
import pumphouse.log.Transaction;
import pumphouse.rows.Batch;
import pumphouse.sql.plan.Plan;
import pumphouse.store.Layout;

/** Turns an application's rows into records, and holds them until they are committed with the position that gave them. */
final class Outbox implements Output {
    private final Map<String, List<Channel>> channels = new HashMap<>();
    private final Map<String, Feed> feeds = new HashMap<>();
    private final long generation;
    private final SinkRows sinks;
    private Transaction transaction;
    private boolean open;

    private record Channel(StreamInfo target, OutletCodec codec) {}

    private record Feed(StreamInfo target, FeedCodec codec) {}

    Outbox(Program program, StoredApplication stored, Log log) {
        this(program, stored, log, new Transaction());
    }

    /** One that adds its records to {@code first}, until that is taken. */
    Outbox(Program program, StoredApplication stored, Log log, Transaction first) {
        transaction = first;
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
            OutletCodec codec = new OutletCodec(outlet.format(), outlet.schema(), outlet.keepsErrorsOf(program.name()));
            channels.computeIfAbsent(outlet.stream(), stream -> new ArrayList<>())
                    .add(new Channel(target, codec));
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
                records.add(channel.codec.encode(rows, row, origins, rowtimes[row]));
            }
            transaction.append(channel.target, records);
        }
    }
}
