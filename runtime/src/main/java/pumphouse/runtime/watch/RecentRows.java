package pumphouse.runtime.watch;

import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.ObjectColumn;
import pumphouse.rows.Schema;

/**
 * The last rows of one stream, in a ring. Adding a batch copies no more than the ring holds, however large the batch, and
 * waits for a reader no longer than such a copy takes.
 */
public final class RecentRows {
    private static final int CAPACITY = RowPage.MOST_ROWS;

    /** The cursor of one who has seen no row. It holds in any ring, since an empty one stands in while an application starts. */
    private static final String START = "start";

    /** Begins each cursor, so that one of another ring is known for that. */
    private final String identity = UUID.randomUUID() + ".";

    private final Schema schema;
    private final List<Integer> kept;
    private final List<Column> ring;
    private final long[] rowtimes = new long[CAPACITY];
    private long total;

    /** It keeps the columns of {@code stream} at the indexes {@code kept}. */
    RecentRows(Schema stream, List<Integer> kept) {
        this.kept = kept;
        schema = stream.select(kept);
        ring = schema.fields().stream()
                .map(field -> Column.of(field.type(), CAPACITY))
                .toList();
    }

    synchronized void add(Batch rows, long[] times) {
        for (int row = Math.max(0, rows.size() - CAPACITY); row < rows.size(); ) {
            int slot = (int) ((total + row) % CAPACITY);
            int count = Math.min(rows.size() - row, CAPACITY - slot);
            for (int index = 0; index < ring.size(); index++) {
                ring.get(index).copyRange(slot, rows.column(kept.get(index)), row, count);
                if (ring.get(index) instanceof ObjectColumn objects) {
                    for (int at = slot; at < slot + count; at++) {
                        objects.set(at, RowPage.shortened(objects.get(at)));
                    }
                }
            }
            System.arraycopy(times, row, rowtimes, slot, count);
            row += count;
        }
        total += rows.size();
    }

    public synchronized long total() {
        return total;
    }

    /** With no {@code cursor}, or one that this ring did not give, the most recent. */
    public synchronized RowPage page(@Nullable String cursor, int mostRows) {
        String seen = START.equals(cursor)
                ? "0"
                : cursor != null && cursor.startsWith(identity) ? cursor.substring(identity.length()) : "";
        long unseen = seen.matches("\\d{1,18}") ? Math.max(0, total - Long.parseLong(seen)) : Math.min(total, mostRows);
        int count = (int) Math.min(unseen, Math.min(mostRows, CAPACITY));
        int[] slots = LongStream.range(total - count, total)
                .mapToInt(row -> (int) (row % CAPACITY))
                .toArray();
        return new RowPage(
                schema,
                new Batch(CAPACITY, ring).gather(slots, count),
                IntStream.of(slots).mapToLong(slot -> rowtimes[slot]).toArray(),
                unseen - count,
                total == 0 ? START : identity + total);
    }
}
