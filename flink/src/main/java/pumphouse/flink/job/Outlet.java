package pumphouse.flink.job;

import java.util.function.Consumer;
import pumphouse.engine.spread.Tap;
import pumphouse.rows.Batch;

/** Turns the rows of one stream into the records of a topic, in two halves that run in different tasks. */
public interface Outlet extends Tap {
    /** Takes rows that {@link #pack} has made, in their order. */
    void write(Batch packed, long[] rowtimes, Consumer<Outgoing> topics);
}
