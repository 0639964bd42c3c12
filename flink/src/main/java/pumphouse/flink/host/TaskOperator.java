package pumphouse.flink.host;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.spread.Task;
import pumphouse.engine.spread.TaskState;
import pumphouse.engine.state.KeyHashes;

/**
 * Hosts one {@link Task}. Parcels are gathered for a few milliseconds, so that many senders do not make for small steps.
 *
 * <p>A task keeps its own state, and lends Flink a copy for each checkpoint, as one value for each key group. Barriers
 * must be aligned: once a task has had them all and has advanced, it is at the same place in the log as every other.
 *
 * @param <T> what the task gives
 */
public abstract class TaskOperator<T> extends AbstractStreamOperator<T>
        implements OneInputStreamOperator<Envelope, T>, BoundedOneInput {
    private static final Duration GATHERING = Duration.ofMillis(5);

    private transient @Nullable ValueState<Supplier<byte[]>> saved;
    private transient @Nullable Task task;
    private transient boolean scheduled;
    private transient boolean lent;

    /** Makes the task, from the bytes of its key groups. */
    protected abstract Task start(List<byte[]> keyGroups);

    protected final void emit(T element) {
        output.collect(new StreamRecord<>(element));
    }

    protected final int index() {
        return getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
    }

    @Override
    public final void open() throws Exception {
        saved = getPartitionedState(new ValueStateDescriptor<>("key group", new SavedGroupSerializer()));
        List<byte[]> keyGroups = new ArrayList<>();
        for (int keyGroup : keyGroups()) {
            Optional.ofNullable(stateOf(keyGroup).value()).ifPresent(bytes -> keyGroups.add(bytes.get()));
        }
        task = start(keyGroups);
        lent = true;
    }

    @Override
    public final void processElement(StreamRecord<Envelope> element) {
        requireNonNull(task).receive(element.getValue().parcel());
        if (!scheduled) {
            scheduled = true;
            long due = getProcessingTimeService().getCurrentProcessingTime() + GATHERING.toMillis();
            var unused = getProcessingTimeService().registerTimer(due, time -> advance());
        }
    }

    @Override
    public final void prepareSnapshotPreBarrier(long checkpoint) {
        requireNonNull(task).prepareToFreeze();
    }

    @Override
    public final void snapshotState(StateSnapshotContext context) throws Exception {
        TaskState frozen = requireNonNull(task).freeze();
        for (int keyGroup : keyGroups()) {
            stateOf(keyGroup).update(() -> frozen.toBytes(keyGroup));
        }
        lent = true;
    }

    @Override
    public final void endInput() {
        requireNonNull(task).prepareToFreeze();
    }

    private void advance() {
        scheduled = false;
        // A checkpoint that is still being written has its own hold on the copy.
        if (lent) {
            lent = false;
            keyGroups().forEach(keyGroup -> stateOf(keyGroup).clear());
        }
        requireNonNull(task).advance();
    }

    private Iterable<Integer> keyGroups() {
        int tasks = getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
        return KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(KeyHashes.KEY_GROUPS, tasks, index());
    }

    private ValueState<Supplier<byte[]>> stateOf(int keyGroup) {
        setCurrentKey(Envelope.keyOf(keyGroup));
        return requireNonNull(saved);
    }
}
