package pumphouse.runtime.connect;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import pumphouse.connectors.Batching;
import pumphouse.log.Bookmark;
import pumphouse.log.LogRecord;
import pumphouse.log.StreamReader;

/** Collects the records after a bookmark into runs, each about as large as a sink wants its parcels. Confined to one thread. */
final class Gathering {
    private static final int PAGE_RECORDS = 4_096;
    private static final long PAGE_BYTES = 1 << 20;

    /** An order that does not depend on how shards were interleaved when they were read. On one machine it is the log's. */
    private static final Comparator<LogRecord> ORDER = Comparator.comparingLong(LogRecord::logTime)
            .thenComparingLong(LogRecord::position)
            .thenComparingInt(LogRecord::shard);

    private final StreamReader reader;
    private final Freight freight;
    private final Batching batching;
    private final Deque<LogRecord> unread = new ArrayDeque<>();
    private List<LogRecord> gathered = new ArrayList<>();
    private Bookmark end;
    private long rows;
    private long bytes;
    private boolean full;

    /** The records that hold rows, up to the bookmark {@code to}. */
    record Run(List<LogRecord> records, Bookmark to) {}

    Gathering(StreamReader reader, Freight freight, Batching batching) {
        this.reader = reader;
        this.freight = freight;
        this.batching = batching;
        end = reader.bookmark();
    }

    /** Any thread may ask. */
    boolean mayHaveMore() {
        return reader.mayHaveMore();
    }

    /** Reads until the run is full or the stream has no more. Returns whether it is full. */
    boolean fill() {
        while (!full && (!unread.isEmpty() || unread.addAll(reader.next(Bookmark.END, PAGE_RECORDS, PAGE_BYTES)))) {
            LogRecord record = unread.getFirst();
            int count = freight.rowsIn(record);
            if (count > 0 && !gathered.isEmpty() && !freight.areAlike(gathered.get(0), record)) {
                full = true;
            } else {
                add(unread.removeFirst(), count);
                end = unread.isEmpty() ? reader.bookmark() : end.after(record);
                full = rows >= batching.rows() || bytes >= batching.bytes();
            }
        }
        return full;
    }

    /** Reads a run again that was cut before, and ended at {@code to}. */
    Run reread(Bookmark to) {
        Stream.generate(() -> reader.next(to, PAGE_RECORDS, PAGE_BYTES))
                .takeWhile(page -> !page.isEmpty())
                .flatMap(List::stream)
                .forEach(record -> add(record, freight.rowsIn(record)));
        end = reader.bookmark();
        return take();
    }

    /** When the run is to be cut though it is not full; empty if it has no row. */
    OptionalLong due() {
        return gathered.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(gathered.get(0).logTime() + batching.linger().toMillis());
    }

    Run take() {
        gathered.sort(ORDER);
        Run run = new Run(gathered, end);
        gathered = new ArrayList<>();
        rows = 0;
        bytes = 0;
        full = false;
        return run;
    }

    private void add(LogRecord record, int count) {
        if (count > 0) {
            gathered.add(record);
            rows += count;
            bytes += record.data().length + record.partitionKey().length();
        }
    }
}
