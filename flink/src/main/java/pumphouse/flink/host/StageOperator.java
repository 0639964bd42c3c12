package pumphouse.flink.host;

import java.util.List;
import pumphouse.engine.spread.ClockTask;
import pumphouse.engine.spread.Cut;
import pumphouse.engine.spread.Seat;
import pumphouse.engine.spread.StageTask;
import pumphouse.engine.spread.Task;
import pumphouse.engine.spread.Timers;
import pumphouse.flink.job.Job;

/** Hosts the clock, or a task of a stage between it and the output. */
public final class StageOperator extends TaskOperator<Envelope> {
    private final Job.Factory factory;
    private final int stage;
    private final int tasks;

    /** {@code tasks} is how many each stage but the clock has. */
    public StageOperator(Job.Factory factory, int stage, int tasks) {
        this.factory = factory;
        this.stage = stage;
        this.tasks = tasks;
    }

    @Override
    protected Task start(List<byte[]> keyGroups) {
        Job job = factory.make();
        Seat seat = new Seat(stage, index(), tasks, Envelope.post(tasks, this::emit));
        Timers timers = new SharedTimers(
                getRuntimeContext().getGlobalAggregateManager(),
                job.description().name() + " in " + tasks);
        return stage == Cut.CLOCK
                ? new ClockTask(job.blueprint(), seat, timers, keyGroups)
                : new StageTask(job.blueprint(), seat, timers, keyGroups);
    }
}
