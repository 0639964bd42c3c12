package pumphouse.runtime.server;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import pumphouse.formats.sort.BatchCodec;
import pumphouse.log.LogRecord;
import pumphouse.log.NewRecord;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;
import pumphouse.store.Layout;
import pumphouse.store.StoreException;

/**
 * The rows of a table's feed as records, on their way to the store. A record's partition key is the table's storage.
 *
 * <p>It holds the format's version, the generation that wrote it, the slot of each column, and then a {@link BatchCodec}
 * batch of those columns and ROWTIME. So it can still be read once the table has gained a column. Confined to one thread.
 */
public final class FeedCodec {
    private static final byte FORMAT_VERSION = 1;
    private static final int HEADER_BYTES = 1 + Long.BYTES;
    private static final long RECORD_BYTES = 1 << 20;
    private static final Schema ROWTIME = Schema.of(new Field("ROWTIME", SqlType.TIMESTAMP));

    private final Layout layout;
    private final BatchCodec batches;

    public record Rows(Batch values, long[] rowtimes) {}

    public FeedCodec(Layout layout) {
        this.layout = layout;
        batches = new BatchCodec(layout.feed().concat(ROWTIME));
    }

    public static long generationOf(LogRecord record) {
        ByteBuffer in = ByteBuffer.wrap(record.data());
        byte version = in.get();
        if (version != FORMAT_VERSION) {
            throw new StoreException(
                    "The log holds a table's rows in format " + version + ", which this program cannot read");
        }
        return in.getLong();
    }

    public List<NewRecord> encode(long generation, Batch rows, long[] rowtimes) {
        return batches.encodeInRuns(rows.with(List.of(new WordColumn(rowtimes))), RECORD_BYTES, (rowCount, run) -> {
            ByteBuffer out =
                    ByteBuffer.allocate(HEADER_BYTES + (1 + layout.slots().size()) * Integer.BYTES + run.remaining());
            out.put(FORMAT_VERSION).putLong(generation).putInt(layout.slots().size());
            layout.slots().forEach(out::putInt);
            return new NewRecord(layout.storage(), out.put(run).array());
        });
    }

    /** The rows in the feed's present schema, with NULL in the columns that it has gained since. */
    public Rows decode(LogRecord record) {
        ByteBuffer in = ByteBuffer.wrap(record.data()).position(HEADER_BYTES);
        List<Integer> written = new ArrayList<>();
        for (int count = in.getInt(); count > 0; count--) {
            written.add(layout.slots().indexOf(in.getInt()));
        }
        Batch timed = new BatchCodec(layout.feed().select(written).concat(ROWTIME)).decode(in);
        List<Column> columns = IntStream.range(0, layout.feed().size())
                .mapToObj(column -> written.contains(column)
                        ? timed.column(written.indexOf(column))
                        : Column.ofNulls(layout.feed().type(column), timed.size()))
                .toList();
        return new Rows(
                new Batch(timed.size(), columns), timed.words(written.size()).values());
    }
}
