package pumphouse.flink.host;

import java.util.List;
import pumphouse.engine.spread.Seat;
import pumphouse.engine.spread.Task;
import pumphouse.flink.job.Job;
import pumphouse.flink.job.Outgoing;
import pumphouse.flink.job.Writer;

/** Hosts a task of the last stage. */
public final class OutputOperator extends TaskOperator<Outgoing> {
    private final Job.Factory factory;
    private final int stage;
    private final int tasks;

    public OutputOperator(Job.Factory factory, int stage, int tasks) {
        this.factory = factory;
        this.stage = stage;
        this.tasks = tasks;
    }

    @Override
    protected Task start(List<byte[]> keyGroups) {
        Seat seat = new Seat(stage, index(), tasks, (to, task, parcel) -> {
            throw new IllegalStateException("no stage comes after the output");
        });
        return new Writer(factory.make(), seat, this::emit, keyGroups);
    }
}
