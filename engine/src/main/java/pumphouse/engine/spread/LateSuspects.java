package pumphouse.engine.spread;

import pumphouse.engine.operator.Bounds;
import pumphouse.engine.state.StateInput;
import pumphouse.engine.state.StateOutput;
import pumphouse.sql.plan.Source;

/**
 * Tells which rows of one lane might turn out to be late, so that only their records need travel with them.
 *
 * <p>The source's bound is not known in a reader. But it is at most this lane's own, unless the lane has been idle,
 * when it may have come as far as the log's time.
 */
final class LateSuspects {
    private final Source.EventTime eventTime;
    private long highestBound = Bounds.NONE;
    private long lastLogTime;
    private boolean wasAhead;

    LateSuspects(Source.EventTime eventTime, long startTime) {
        this.eventTime = eventTime;
        lastLogTime = startTime;
    }

    /** Takes the lane's next row into account, and returns whether it might be late. */
    boolean observe(long time, long logTime) {
        if (logTime - lastLogTime >= eventTime.idle()) {
            highestBound = Math.max(highestBound, logTime);
        }
        lastLogTime = Math.max(lastLogTime, logTime);
        long promised = Bounds.plus(time, -eventTime.lateness());
        boolean ahead = promised > logTime;
        // One row that is ahead is never believed.
        if (!ahead || wasAhead) {
            highestBound = Math.max(highestBound, promised);
        }
        wasAhead = ahead;
        return ahead || time < highestBound;
    }

    void save(StateOutput output) {
        output.writeLong(highestBound);
        output.writeLong(lastLogTime);
        output.writeBoolean(wasAhead);
    }

    void restore(StateInput input) {
        highestBound = input.readLong();
        lastLogTime = input.readLong();
        wasAhead = input.readBoolean();
    }
}
