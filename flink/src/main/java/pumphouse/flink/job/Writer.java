package pumphouse.flink.job;

import java.util.List;
import java.util.function.Consumer;
import pumphouse.engine.spread.Cause;
import pumphouse.engine.spread.OutputTask;
import pumphouse.engine.spread.Seat;
import pumphouse.engine.spread.Task;
import pumphouse.engine.spread.TaskState;
import pumphouse.log.NewRecord;
import pumphouse.runtime.cluster.JobDescription;
import pumphouse.runtime.cluster.Progress;

/** A task of a job's last stage. Before each snapshot, the first one marks in the tables' topic how far it has come. */
public final class Writer implements Task {
    private final JobDescription description;
    private final OutputTask task;
    private final Consumer<Outgoing> topics;
    private final boolean marks;
    private Cause marked = Cause.BEFORE_ALL;

    public Writer(Job job, Seat seat, Consumer<Outgoing> topics, List<byte[]> keyGroups) {
        this.description = job.description();
        this.topics = topics;
        marks = seat.task() == 0;
        List<Outlet> outlets = Outlets.of(job);
        task = new OutputTask(
                job.blueprint(outlets),
                seat,
                (tap, packed, rowtimes) -> outlets.get(tap).write(packed, rowtimes, topics),
                keyGroups);
    }

    @Override
    public void receive(byte[] parcel) {
        task.receive(parcel);
    }

    @Override
    public void advance() {
        task.advance();
    }

    @Override
    public void prepareToFreeze() {
        advance();
        task.reached().filter(reached -> marks && reached.isAfter(marked)).ifPresent(reached -> {
            marked = reached;
            List<Progress.PartCounts> counts = task.counts().entrySet().stream()
                    .map(part -> new Progress.PartCounts(part.getKey(), part.getValue()))
                    .toList();
            Progress progress =
                    new Progress(Progress.FORMAT_VERSION, description.generation(), reached.logTime(), counts);
            topics.accept(
                    new Outgoing(description.tablesTopic(), 0, "", progress.toBytes(), NewRecord.NO_ROWTIME, true));
        });
    }

    @Override
    public TaskState freeze() {
        return task.freeze();
    }
}
