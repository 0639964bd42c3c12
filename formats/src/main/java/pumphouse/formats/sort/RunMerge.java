package pumphouse.formats.sort;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Schema;

/** Merges sorted runs by the time in their last column. Of equal times, the earlier run's come first. */
final class RunMerge implements Batches {
    private final Schema schema;
    private final PriorityQueue<Head> heads =
            new PriorityQueue<>(Comparator.comparingLong(Head::time).thenComparingInt(head -> head.rank));

    RunMerge(Schema schema, List<Batches> runs) throws IOException {
        this.schema = schema;
        for (int rank = 0; rank < runs.size(); rank++) {
            advance(new Head(rank, runs.get(rank), Batch.empty(schema)));
        }
    }

    /** Ends a batch where a run's batch ends, so that it never weighs more than the batches already in memory. */
    @Override
    public @Nullable Batch next() throws IOException {
        Head head = heads.poll();
        if (head == null) {
            return null;
        }
        int end = head.endBefore(heads.peek());
        if (end == head.rows.size()) {
            Batch rest = head.rows.range(head.next, end);
            advance(head);
            return rest;
        }
        BatchBuilder merged = new BatchBuilder(schema, TimeSorter.MAX_BATCH_ROWS);
        while (true) {
            merged.addRange(head.rows, head.next, end);
            head.next = end;
            if (end == head.rows.size()) {
                advance(head);
                return merged.build();
            }
            heads.add(head);
            if (merged.size() >= TimeSorter.MAX_BATCH_ROWS) {
                return merged.build();
            }
            head = heads.remove();
            end = head.endBefore(heads.peek());
        }
    }

    private void advance(Head head) throws IOException {
        Batch rows = head.run.next();
        if (rows != null) {
            heads.add(new Head(head.rank, head.run, rows));
        }
    }

    /** The unread part of a run's current batch. */
    private static final class Head {
        final int rank;
        final Batches run;
        final Batch rows;
        final long[] times;
        int next;

        Head(int rank, Batches run, Batch rows) {
            this.rank = rank;
            this.run = run;
            this.rows = rows;
            times = TimeSorter.times(rows);
        }

        long time() {
            return times[next];
        }

        /** The end of the rows that precede the next row of {@code rival}. */
        int endBefore(@Nullable Head rival) {
            if (rival == null) {
                return rows.size();
            }
            long latest = rank < rival.rank ? rival.time() : rival.time() - 1;
            int end = next + 1;
            while (end < rows.size() && times[end] <= latest) {
                end++;
            }
            return end;
        }
    }
}
