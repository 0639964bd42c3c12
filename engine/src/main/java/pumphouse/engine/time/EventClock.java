package pumphouse.engine.time;

import java.util.ArrayList;
import java.util.List;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.state.StateInput;
import pumphouse.engine.state.StateOutput;
import pumphouse.sql.plan.Source;

/**
 * The bound of a source with event time.
 *
 * <p>Each shard's bound is its greatest event time less the lateness, and the source's is the least among the shards
 * that are not idle. A row dated more than the lateness after its arrival is <em>ahead</em>: it moves nothing, unless
 * its shard has brought only such rows for a whole idle period. Once every shard is idle, the bound <em>drifts</em> at
 * the clock's speed.
 *
 * <p>Idleness is measured in <em>uptime</em>, which is the log's time less every outage. Nor does time count while the
 * source is <em>stalled</em>: its connector is failing or behind, so any shard may have rows on their way.
 */
public final class EventClock {
    private final long lateness;
    private final long idle;
    private final List<Shard> shards = new ArrayList<>();
    private long bound = Bounds.NONE;
    private long greatestTime = Bounds.NONE;
    private long lastHeartbeatUptime;
    private long stalledSinceUptime = Bounds.END;

    private static final class Shard {
        long bound = Bounds.NONE;
        long lastRowUptime;
        long aheadSinceUptime = Bounds.END;
        boolean idle;
    }

    public EventClock(Source.EventTime eventTime, int shardCount) {
        lateness = eventTime.lateness();
        idle = eventTime.idle();
        addShards(shardCount, 0);
    }

    public long bound() {
        return bound;
    }

    /** The greatest time of any row, ahead or not. */
    public long greatestTime() {
        return greatestTime;
    }

    /** Takes a row into account, and returns the bound after it. */
    public long observe(int shardNumber, long time, long logTime, long uptime) {
        addShards(shardNumber + 1, uptime);
        Shard shard = shards.get(shardNumber);
        shard.lastRowUptime = uptime;
        shard.idle = false;
        greatestTime = Math.max(greatestTime, time);
        long promised = Bounds.plus(time, -lateness);
        if (promised > logTime) {
            shard.aheadSinceUptime = Math.min(shard.aheadSinceUptime, uptime);
            if (uptime - shard.aheadSinceUptime < idle || uptime == shard.aheadSinceUptime) {
                return bound;
            }
        } else {
            shard.aheadSinceUptime = Bounds.END;
        }
        shard.bound = Math.max(shard.bound, promised);
        if (shard.bound > bound) {
            bound = Math.max(bound, leastActiveBound());
        }
        return bound;
    }

    /**
     * Marks the shards that have gone idle by {@code uptime}. Returns how far the bound may now drift, which the caller
     * limits by what is waiting for it and gives to {@link #advanceTo}.
     */
    public long heartbeat(long logTime, long uptime) {
        long elapsed = uptime - lastHeartbeatUptime;
        lastHeartbeatUptime = uptime;
        if (stalledSinceUptime != Bounds.END) {
            return bound;
        }
        long shortestSilence = Long.MAX_VALUE;
        long greatestBound = bound;
        for (Shard shard : shards) {
            long silence = uptime - shard.lastRowUptime;
            shard.idle = silence >= idle;
            if (shard.idle) {
                shard.aheadSinceUptime = Bounds.END;
            }
            shortestSilence = Math.min(shortestSilence, silence);
            greatestBound = Math.max(greatestBound, shard.bound);
        }
        if (shortestSilence < idle) {
            bound = Math.max(bound, leastActiveBound());
            return bound;
        }
        // With no row to go by, the best guess at event time is the log's.
        return greatestBound == Bounds.NONE
                ? logTime - lateness
                : Bounds.plus(greatestBound, Math.min(elapsed, shortestSilence - idle));
    }

    /** Takes the word of the source's connector on how many shards there are, and whether it has all their rows. */
    public void report(int shardCount, boolean caughtUp, long uptime) {
        addShards(shardCount, uptime);
        if (!caughtUp) {
            stalledSinceUptime = Math.min(stalledSinceUptime, uptime);
            shards.forEach(shard -> shard.idle = false);
        } else if (stalledSinceUptime != Bounds.END) {
            shards.forEach(shard -> shard.lastRowUptime += uptime - Math.max(stalledSinceUptime, shard.lastRowUptime));
            stalledSinceUptime = Bounds.END;
        }
    }

    public void advanceTo(long time) {
        bound = Math.max(bound, time);
    }

    public void save(StateOutput output) {
        output.writeLong(bound);
        output.writeLong(greatestTime);
        output.writeLong(lastHeartbeatUptime);
        output.writeLong(stalledSinceUptime);
        output.writeLong(shards.size());
        for (Shard shard : shards) {
            output.writeLong(shard.bound);
            output.writeLong(shard.lastRowUptime);
            output.writeLong(shard.aheadSinceUptime);
            output.writeBoolean(shard.idle);
        }
    }

    public void restore(StateInput input) {
        bound = input.readLong();
        greatestTime = input.readLong();
        lastHeartbeatUptime = input.readLong();
        stalledSinceUptime = input.readLong();
        int count = input.readInt();
        addShards(count, 0);
        for (Shard shard : shards.subList(0, count)) {
            shard.bound = input.readLong();
            shard.lastRowUptime = input.readLong();
            shard.aheadSinceUptime = input.readLong();
            shard.idle = input.readBoolean();
        }
    }

    private void addShards(int count, long uptime) {
        while (shards.size() < count) {
            Shard shard = new Shard();
            shard.lastRowUptime = uptime;
            shards.add(shard);
        }
    }

    /** At least one shard must be active. */
    private long leastActiveBound() {
        long least = Bounds.END;
        for (int number = 0; number < shards.size(); number++) {
            Shard shard = shards.get(number);
            least = shard.idle ? least : Math.min(least, shard.bound);
        }
        return least;
    }
}
