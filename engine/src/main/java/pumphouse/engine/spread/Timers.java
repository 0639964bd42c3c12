package pumphouse.engine.spread;

import java.util.List;

/**
 * Lets the clock learn what the stages after it are waiting for, which is how far an idle source's bound may drift. It
 * is the one thing that goes against the flow, and is needed only while a source is idle.
 */
public interface Timers {
    /** Gives one task's answer: for each source, its last timer once everything up to {@code asked} has been done. */
    void answer(int stage, int task, Cause asked, long[] lastTimers);

    /** Waits until so many tasks have answered for {@code asked}, and returns their answers. */
    List<long[]> await(Cause asked, int tasks);
}
