package pumphouse.flink.source;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.spread.Cause;
import pumphouse.engine.spread.Cut;
import pumphouse.engine.spread.Seat;
import pumphouse.flink.host.Envelope;
import pumphouse.flink.job.Job;
import pumphouse.flink.job.LaneState;
import pumphouse.flink.job.Partitions;
import pumphouse.flink.job.Reader;

/** Runs a {@link Reader} in one of Flink's tasks. It begins once it has all its lanes, since it must merge them. */
final class HostedReader implements SourceReader<Envelope, LaneSplit> {
    /** How long it waits for records, and so keeps Flink from a checkpoint. */
    private static final Duration PATIENCE = Duration.ofMillis(20);

    private static final Duration BETWEEN_QUESTIONS = Duration.ofMillis(50);

    private final SourceReaderContext context;
    private final Job job;
    private final Partitions.Opener opener;
    private final List<LaneSplit> dealt = new ArrayList<>();
    private final Deque<Envelope> unsent = new ArrayDeque<>();
    private final NavigableMap<Long, long[]> offsetsByCheckpoint = new TreeMap<>();
    private CompletableFuture<@Nullable Void> available = new CompletableFuture<>();
    private @Nullable Reader reader;
    private @Nullable Partitions partitions;
    private boolean awaitsAnswer;
    private Cause told = Cause.BEFORE_ALL;
    private long nextQuestion = System.nanoTime();

    HostedReader(SourceReaderContext context, Job job, Partitions.Opener opener) {
        this.context = context;
        this.job = job;
        this.opener = opener;
    }

    @Override
    public void start() {}

    @Override
    public void addSplits(List<LaneSplit> splits) {
        dealt.addAll(splits);
    }

    /** Lanes that the job no longer reads are dropped. */
    @Override
    public void notifyNoMoreSplits() {
        Map<String, Job.Lane> byName = job.lanes().stream().collect(Collectors.toMap(Job.Lane::identity, lane -> lane));
        List<LaneState> states = dealt.stream()
                .map(LaneSplit::state)
                .filter(state -> byName.containsKey(state.lane()))
                .toList();
        List<Job.Lane> lanes = states.stream()
                .map(state -> requireNonNull(byName.get(state.lane())))
                .toList();
        int tasks = context.currentParallelism();
        Seat seat = new Seat(Cut.READERS, context.getIndexOfSubtask(), tasks, Envelope.post(tasks, unsent::add));
        reader = new Reader(job, seat, lanes, states);
        partitions = lanes.isEmpty() ? null : opener.open(job, lanes, offsetsOf(states));
        available.complete(null);
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Envelope> output) {
        if (reader == null) {
            return InputStatus.NOTHING_AVAILABLE;
        }
        boolean reads = !reader.isFarAhead() && !reader.frontier().equals(Cause.AFTER_ALL);
        if (reads) {
            if (partitions != null && !reader.canStep()) {
                partitions.poll(PATIENCE, reader);
            }
            reader.step();
            while (!unsent.isEmpty()) {
                output.collect(unsent.remove());
            }
        }
        boolean hasNews = !told.equals(reader.frontier()) || (reader.isAhead() && !told.equals(Cause.AFTER_ALL));
        if (hasNews && !awaitsAnswer && System.nanoTime() - nextQuestion >= 0) {
            told = reader.frontier();
            awaitsAnswer = true;
            nextQuestion = System.nanoTime() + BETWEEN_QUESTIONS.toNanos();
            context.sendSourceEventToCoordinator(new Reached(told));
        }
        if (reads) {
            return InputStatus.MORE_AVAILABLE;
        }
        // One that has no lanes goes on too: a job whose tasks all run can be stopped and rescaled at any time.
        if (!hasNews && !awaitsAnswer && opener.isFinite()) {
            return InputStatus.END_OF_INPUT;
        }
        available = new CompletableFuture<>();
        if (hasNews && !awaitsAnswer) {
            var unused = available.completeOnTimeout(null, BETWEEN_QUESTIONS.toMillis(), TimeUnit.MILLISECONDS);
        }
        return InputStatus.NOTHING_AVAILABLE;
    }

    @Override
    public CompletableFuture<@Nullable Void> isAvailable() {
        return available;
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        requireNonNull(reader).passedByAll(((Reached) event).frontier());
        awaitsAnswer = false;
        available.complete(null);
    }

    @Override
    public List<LaneSplit> snapshotState(long checkpoint) {
        if (reader == null) {
            return List.copyOf(dealt);
        }
        List<LaneState> states = reader.snapshot();
        offsetsByCheckpoint.put(checkpoint, offsetsOf(states));
        return states.stream().map(LaneSplit::new).toList();
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
        long[] offsets = offsetsByCheckpoint.get(checkpoint);
        offsetsByCheckpoint.headMap(checkpoint, true).clear();
        if (offsets != null && partitions != null) {
            partitions.publish(offsets);
        }
    }

    @Override
    public void close() {
        if (partitions != null) {
            partitions.close();
        }
    }

    private static long[] offsetsOf(List<LaneState> states) {
        return states.stream().mapToLong(LaneState::offset).toArray();
    }
}
