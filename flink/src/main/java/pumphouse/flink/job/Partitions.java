package pumphouse.flink.job;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.spread.Signal;
import pumphouse.log.LogRecord;

/** The partitions that one reader has been dealt. Lanes are named by their index in the list that it was opened with. */
public interface Partitions extends AutoCloseable {
    /** Opens partitions wherever a reader runs. */
    @FunctionalInterface
    interface Opener extends Serializable {
        /** There is at least one lane, and one of {@code offsets} for each: the next to read. */
        Partitions open(Job job, List<Job.Lane> lanes, long[] offsets);

        /** Whether every lane ends, and with them the job. */
        default boolean isFinite() {
            return false;
        }
    }

    /** Takes each lane's records in the order of their offsets. A record's position is its offset plus one. */
    interface Receiver {
        /** Whether a lane has room for more. */
        boolean wants(int lane);

        /** {@code signal} is null for data. */
        void accept(int lane, LogRecord record, @Nullable Signal signal);

        /** Tells that a lane will never have another record, as no topic's does. */
        void end(int lane);
    }

    /** Gives what has come. If nothing has, it waits no longer than {@code patience}. */
    void poll(Duration patience, Receiver receiver);

    /** Tells the world that nothing before these offsets will be read again. It need not succeed. */
    void publish(long[] offsets);

    @Override
    void close();
}
