package pumphouse.connectors.folder;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.Incoming;
import pumphouse.formats.sort.Batches;
import pumphouse.formats.sort.TimeSorter;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;

/**
 * Takes the records of all its files in time order, those with no time first. Within a file that order is by time and then
 * by ordinal, whichever files are sorted with it, so the last such pair is all that a restart needs.
 */
final class SortedRound implements Round {
    private static final long BUDGET_BYTES = 32 << 20;

    /** TEXT is the record's key, or its problem if it is REJECTED. */
    private static final Schema ITEMS = Schema.of(
            new Field("FILE", SqlType.BIGINT),
            new Field("ORDINAL", SqlType.BIGINT),
            new Field("REJECTED", SqlType.BIGINT),
            new Field("TEXT", SqlType.VARCHAR),
            new Field("DATA", SqlType.VARBINARY),
            new Field("TIME", SqlType.TIMESTAMP));

    /** Before any date, and near enough to them all for the sorter to subtract it. */
    private static final long FIRST = Long.MIN_VALUE / 4;

    private final Ledger ledger;
    private final Cutting cutting;
    private final Deque<Watch.Job> unread;
    private final TimeSorter sorter = new TimeSorter(ITEMS, BUDGET_BYTES);
    private final List<Share> shares = new ArrayList<>();
    private @Nullable Batches sorted;
    private @Nullable Batch rows = Batch.empty(ITEMS);
    private int row;

    /** One file's part in the sort. */
    private static final class Share {
        final Reading reading;
        long left;

        /** Of a file that failed half way nothing is taken, since the missing records may be the earliest. */
        boolean whole;

        Share(Reading reading) {
            this.reading = reading;
        }
    }

    SortedRound(List<Watch.Job> jobs, Ledger ledger, Cutting cutting) {
        this.ledger = ledger;
        this.cutting = cutting;
        unread = new ArrayDeque<>(jobs);
    }

    @Override
    public @Nullable Item peek() throws IOException {
        if (sorted == null) {
            while (!unread.isEmpty()) {
                add(unread.remove());
            }
            sorted = sorter.finish();
        }
        while (rows != null) {
            if (row == rows.size()) {
                rows = sorted.next();
                row = 0;
            } else if (shareAt(rows).whole) {
                return itemAt(rows);
            } else {
                row++;
            }
        }
        return null;
    }

    @Override
    public void take(Item item) {
        Share share = shareAt(requireNonNull(rows));
        row++;
        item.file().sorting = new TrackedFile.Sorting(cutting.rowtime(), item.time(), item.ordinal());
        ledger.noteChange(item.file());
        if (--share.left == 0) {
            share.reading.finish(ledger);
        }
    }

    @Override
    public void close() throws IOException {
        sorter.close();
    }

    /** A failure of the sort itself, such as a full disk, is the whole source's. */
    private void add(Watch.Job job) throws IOException {
        try (Reading reading = new Reading(job, cutting, true)) {
            Share share = new Share(reading);
            shares.add(share);
            for (List<Item> items; (items = reading.next()) != null; share.left += items.size()) {
                addLatest(items);
            }
            share.whole = true;
            if (share.left == 0) {
                reading.finish(ledger);
            }
        } catch (IOException unreadable) {
            ledger.complain(job.file(), unreadable);
        }
    }

    private void addLatest(List<Item> items) {
        BatchBuilder batch = new BatchBuilder(ITEMS, items.size());
        for (Item item : items) {
            Incoming record = item.record();
            boolean rejected = record.use() == Incoming.Use.REJECTED;
            batch.add(
                    shares.size() - 1L,
                    item.ordinal(),
                    rejected ? 1L : 0L,
                    rejected ? record.problem() : record.key(),
                    record.data(),
                    Math.max(FIRST, item.time()));
        }
        try {
            sorter.add(batch.build());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private Share shareAt(Batch batch) {
        return shares.get((int) batch.words(0).values()[row]);
    }

    private Item itemAt(Batch batch) {
        String text = (String) requireNonNull(batch.column(3).get(row));
        byte[] data = (byte[]) requireNonNull(batch.column(4).get(row));
        long time = TimeSorter.times(batch)[row];
        return new Item(
                shareAt(batch).reading.file(),
                batch.words(1).values()[row],
                time == FIRST ? Item.NO_TIME : time,
                batch.words(2).values()[row] == 0 ? Incoming.of(0, text, data) : Incoming.rejected(data, text));
    }
}
