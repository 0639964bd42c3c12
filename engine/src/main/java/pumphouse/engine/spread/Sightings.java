package pumphouse.engine.spread;

import com.carrotsearch.hppc.LongArrayList;
import java.util.List;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.Slice;
import pumphouse.rows.Batch;
import pumphouse.rows.WordColumn;

/**
 * What a reader tells the clock of one step: its signals, the first record of each run, and those rows that might move
 * their source's bound. In a live stream that is a few rows a millisecond, however many there are.
 */
final class Sightings {
    /** The columns. The time is a row's event time. A report has its source's number there, and its shards as SHARD. */
    static final int WHAT = 0;

    static final int SHARD = 1;

    /** WHAT is a source's number for a row, this for any record, and below this for a signal. */
    static final int RECORD = -1;

    private static final List<Signal> SIGNALS = List.of(Signal.values());

    private final LongArrayList whats = new LongArrayList();
    private final LongArrayList shards = new LongArrayList();
    private final LongArrayList times = new LongArrayList();
    private final Causes causes = new Causes();

    static Signal signalOf(long what) {
        return SIGNALS.get((int) (RECORD - 1 - what));
    }

    void addSignal(Signal signal, int source, int shardCount, Cause cause) {
        add(RECORD - 1 - SIGNALS.indexOf(signal), shardCount, source, cause);
    }

    void addRuns(Timeline timeline) {
        long[] runs = timeline.causes()[0];
        for (int position = 0; position < timeline.size(); position++) {
            if (position == 0 || runs[position] != runs[position - 1]) {
                add(RECORD, 0, 0, Cause.at(timeline.causes(), position));
            }
        }
    }

    /**
     * While rows come from one shard at one log time, nothing else happens. So a row changes nothing if one as late has
     * come since rows last began, or ceased, to be ahead.
     */
    void addRows(int source, long lateness, RankedSlice rows, int[] shardByPosition) {
        Slice slice = rows.slice();
        long[] runs = rows.ranks()[0];
        int lastShard = -1;
        boolean wasAhead = false;
        long greatest = Bounds.NONE;
        for (int row = 0; row < slice.size(); row++) {
            long time = slice.times()[row];
            int shard = shardByPosition[slice.causes()[row]];
            boolean ahead = Bounds.plus(time, -lateness) > Cause.logTimeOf(runs[row]);
            if (shard != lastShard || runs[row] != runs[row - 1] || ahead != wasAhead || time > greatest) {
                add(source, shard, time, Cause.at(rows.ranks(), row));
                lastShard = shard;
                wasAhead = ahead;
                greatest = time;
            }
        }
    }

    RankedRows toRows() {
        Batch rows = new Batch(whats.size(), List.of(new WordColumn(whats.buffer), new WordColumn(shards.buffer)));
        return new RankedRows(rows, times.buffer, causes.toTimeline().causes()).sorted();
    }

    private void add(long what, int shard, long time, Cause cause) {
        whats.add(what);
        shards.add(shard);
        times.add(time);
        causes.add(cause.run(), cause.offset(), cause.entry());
    }
}
