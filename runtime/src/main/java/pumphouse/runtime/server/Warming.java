package pumphouse.runtime.server;

import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import pumphouse.connectors.objects.ArchiveReader;
import pumphouse.engine.Dataflow;
import pumphouse.engine.ErrorOrigin;
import pumphouse.engine.Output;
import pumphouse.log.Log;
import pumphouse.log.Transaction;
import pumphouse.log.Writes;
import pumphouse.rows.Batch;
import pumphouse.runtime.archive.ArchiveReplay;
import pumphouse.sql.plan.Plan;

/**
 * Takes the retained log through a generation that is not yet in force. Its output goes only to the tables that are being
 * filled, to the sinks that are new, and to {@code outlets}.
 */
final class Warming implements Output {
    private static final long COMMIT_BYTES = 8 << 20;

    private final Log log;
    private final Output tables;
    private final Output outlets;
    private final SinkRows sinks;
    private final LogFeed feed;
    private Transaction transaction = new Transaction();
    private boolean toSinks = true;

    Warming(
            Log log,
            Program program,
            StoredApplication next,
            Collection<StoredSink> previous,
            Output tables,
            Output outlets) {
        this.outlets = outlets;
        this.log = log;
        this.tables = tables;
        Map<String, StoredSink> added = new HashMap<>(next.sinks());
        added.values().removeAll(previous);
        sinks = new SinkRows(log, program, added);
        feed = new LogFeed(log, program, next, new Dataflow(program.plan(), program.setup(next), this), next.origin());
        feed.withhold(new PastErrors(log, program));
    }

    LogFeed feed() {
        return feed;
    }

    /** Whether a new sink wants what arose from the input up to {@code position}. */
    boolean hasSinksBefore(long position) {
        return sinks.startsBefore(position);
    }

    /** Returns once the sinks' rows are in the log. */
    void advanceTo(long position) {
        while (feed.position() < position) {
            sinks.advance(feed, position);
            if (transaction.bytes() > (feed.position() < position ? COMMIT_BYTES : 0)) {
                Writes.await(log.commit(transaction));
                transaction = new Transaction();
            }
        }
    }

    /** Gives the dataflow the records of an archive that are {@code due}. What they give is for the tables alone. */
    void advance(ArchiveReplay archive, Predicate<ArchiveReader.Entry> due) throws IOException {
        toSinks = false;
        archive.advance(feed.dataflow(), due);
        toSinks = true;
    }

    @Override
    public void accept(String stream, Batch rows, long[] rowtimes) {
        add(stream, rows, rowtimes);
        if (toSinks) {
            outlets.accept(stream, rows, rowtimes);
        }
    }

    @Override
    public void acceptErrors(Batch rows, long[] rowtimes, List<Optional<ErrorOrigin>> origins) {
        add(Plan.ERROR_STREAM, rows, rowtimes);
        if (toSinks) {
            outlets.acceptErrors(rows, rowtimes, origins);
        }
    }

    private void add(String stream, Batch rows, long[] rowtimes) {
        tables.accept(stream, rows, rowtimes);
        if (toSinks) {
            sinks.add(transaction, stream, rows, rowtimes);
        }
    }
}
