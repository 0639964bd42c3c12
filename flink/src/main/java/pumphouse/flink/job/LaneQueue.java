package pumphouse.flink.job;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.spread.Cause;
import pumphouse.engine.spread.Signal;
import pumphouse.log.LogRecord;

/** The records of one lane that have been fetched and not yet taken. Their log time is the greatest append time so far. */
final class LaneQueue {
    /** Fetching pauses above this. Each record counts as a little more than its data. */
    private static final long MOST_BYTES = 4 << 20;

    private static final int RECORD_OVERHEAD = 128;

    private final Job.Lane lane;
    private final Deque<Entry> entries = new ArrayDeque<>();
    private final long countedBefore;
    private long bytes;
    private long fetchedLogTime;
    private long offset;
    private long logTime;
    private boolean ended;

    /** {@code signal} is null for data. */
    record Entry(long run, LogRecord record, @Nullable Signal signal) {
        Cause cause() {
            return new Cause(run, record.position(), 0);
        }
    }

    LaneQueue(Job.Lane lane, LaneState state) {
        this.lane = lane;
        offset = state.offset();
        logTime = state.logTime();
        fetchedLogTime = logTime;
        countedBefore = state.counted();
    }

    Job.Lane lane() {
        return lane;
    }

    boolean hasRoom() {
        return bytes < MOST_BYTES;
    }

    void add(LogRecord record, @Nullable Signal signal) {
        fetchedLogTime = Math.max(fetchedLogTime, record.logTime());
        LogRecord timed = record.logTime() == fetchedLogTime
                ? record
                : new LogRecord(
                        record.stream(),
                        record.shard(),
                        record.position(),
                        fetchedLogTime,
                        record.partitionKey(),
                        record.data(),
                        record.rowtime());
        entries.add(new Entry(Cause.runOf(fetchedLogTime, lane.number()), timed, signal));
        bytes += RECORD_OVERHEAD + record.data().length;
    }

    void end() {
        ended = true;
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** The run of the next record or, if that has not been fetched, the earliest that it can be in. */
    long nextRun() {
        if (!entries.isEmpty()) {
            return entries.getFirst().run;
        }
        return ended ? Cause.AFTER_ALL.run() : Cause.runOf(logTime, lane.number());
    }

    /** Every record of the lane up to here has been taken. */
    Cause frontier() {
        return ended && entries.isEmpty() ? Cause.AFTER_ALL : Cause.after(nextRun(), offset);
    }

    /** Whether the next record was counted before a restore. */
    boolean nextIsReadAgain() {
        return entries.getFirst().record.position() <= countedBefore;
    }

    Entry take() {
        Entry entry = entries.removeFirst();
        bytes -= RECORD_OVERHEAD + entry.record.data().length;
        offset = entry.record.position();
        logTime = entry.record.logTime();
        return entry;
    }

    /** After the last record taken. */
    long offset() {
        return offset;
    }

    long logTime() {
        return logTime;
    }

    long counted() {
        return Math.max(countedBefore, offset);
    }
}
