package pumphouse.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import pumphouse.engine.spread.Cause;
import pumphouse.engine.spread.ClockTask;
import pumphouse.engine.spread.Cut;
import pumphouse.engine.spread.Seat;
import pumphouse.engine.spread.StageTask;
import pumphouse.engine.spread.Task;
import pumphouse.engine.spread.TaskState;
import pumphouse.engine.spread.Timers;
import pumphouse.engine.state.KeyHashes;
import pumphouse.flink.job.Job;
import pumphouse.flink.job.LaneState;
import pumphouse.flink.job.Partitions;
import pumphouse.flink.job.Reader;
import pumphouse.flink.job.Writer;

/**
 * Runs a case's tasks on one thread, in an order that a seed decides. Now and then it snapshots them all, drops them with
 * whatever they were holding, and restores them as another number of tasks.
 */
final class Simulation implements Timers {
    private static final int[] TASK_COUNTS = {3, 2, 5, 1};

    private final Case trial;
    private final Random random;
    private final int mostAtOnce;
    private final Case.Written written = new Case.Written();
    private final List<Reader> readers = new ArrayList<>();
    private final List<Partitions> inputs = new ArrayList<>();
    private final Map<Integer, List<Task>> stages = new TreeMap<>();

    /** By receiving stage and task, then sending stage and task. */
    private final Map<List<Integer>, Deque<byte[]>> wires = new LinkedHashMap<>();

    private final Map<List<Integer>, Map.Entry<Cause, long[]>> answers = new HashMap<>();
    private final Map<Integer, List<byte[]>> keyGroups = new HashMap<>();
    private List<LaneState> laneStates;
    private Job job;
    private int restores;

    /** A poll brings a lane up to {@code mostAtOnce} records. */
    Simulation(Case trial, long seed, int mostAtOnce) {
        this.trial = trial;
        this.mostAtOnce = mostAtOnce;
        job = trial.job();
        random = new Random(seed);
        laneStates = job.lanes().stream().map(LaneState::atStartOf).toList();
        start();
    }

    Case.Written runToEnd(int roundsBetweenRestores) {
        while (!readers.stream().allMatch(reader -> reader.frontier().equals(Cause.AFTER_ALL))) {
            round();
            if (random.nextInt(roundsBetweenRestores) == 0) {
                restoreAs(job);
            }
        }
        drainFrom(Cut.CLOCK, Task::prepareToFreeze);
        return written;
    }

    /** Lets each task do a little, or not. */
    void round() {
        for (int index = 0; index < readers.size(); index++) {
            Reader reader = readers.get(index);
            if (random.nextBoolean() && !reader.isFarAhead()) {
                inputs.get(index).poll(Duration.ZERO, reader);
                reader.step();
            }
            if (random.nextBoolean()) {
                reader.passedByAll(
                        Collections.min(readers.stream().map(Reader::frontier).toList()));
            }
        }
        for (List<Integer> wire : List.copyOf(wires.keySet())) {
            for (int left = random.nextInt(4); left > 0 && !wires.get(wire).isEmpty(); left--) {
                stages.get(wire.get(0)).get(wire.get(1)).receive(wires.get(wire).remove());
            }
        }
        stages.values().stream()
                .flatMap(List::stream)
                .filter(task -> random.nextBoolean())
                .forEach(Task::advance);
    }

    /** Goes on from a snapshot as {@code next}, and returns the place in the log that the snapshot is of. */
    Cause restoreAs(Job next) {
        drainFrom(Cut.CLOCK, Task::prepareToFreeze);
        Cause place = Collections.min(readers.stream().map(Reader::frontier).toList());
        laneStates =
                readers.stream().flatMap(reader -> reader.snapshot().stream()).toList();
        keyGroups.clear();
        stages.forEach((stage, tasks) -> {
            List<TaskState> frozen = tasks.stream().map(Task::freeze).toList();
            keyGroups.put(
                    tasks.get(0) instanceof Writer ? -1 : stage,
                    IntStream.range(0, KeyHashes.KEY_GROUPS)
                            .mapToObj(group -> frozen.get(KeyHashes.partitionOf(group, frozen.size()))
                                    .toBytes(group))
                            .toList());
        });
        job = next;
        restores++;
        start();
        return place;
    }

    /** What Flink would hold: each stage's key groups, and where each lane resumes. */
    record Snapshot(Map<Integer, List<byte[]>> keyGroups, List<LaneState> lanes) {}

    Snapshot snapshot() {
        restoreAs(job);
        return new Snapshot(new TreeMap<>(keyGroups), laneStates);
    }

    void goOnFrom(Snapshot snapshot) {
        keyGroups.putAll(snapshot.keyGroups());
        laneStates = snapshot.lanes();
        start();
    }

    @Override
    public void answer(int stage, int task, Cause asked, long[] lastTimers) {
        answers.put(List.of(stage, task), Map.entry(asked, lastTimers));
    }

    @Override
    public List<long[]> await(Cause asked, int tasks) {
        drainFrom(Cut.CLOCK + 1, Task::advance);
        assertThat(answers.values())
                .hasSize(tasks)
                .allMatch(answer -> answer.getKey().equals(asked));
        return answers.values().stream().map(Map.Entry::getValue).toList();
    }

    private void drainFrom(int first, Consumer<Task> then) {
        stages.forEach((stage, tasks) -> {
            if (stage >= first) {
                wires.forEach((wire, parcels) -> {
                    while (wire.get(0).equals(stage) && !parcels.isEmpty()) {
                        tasks.get(wire.get(1)).receive(parcels.remove());
                    }
                });
                tasks.forEach(then);
            }
        });
    }

    private void start() {
        int tasks = TASK_COUNTS[restores % TASK_COUNTS.length];
        List.of(readers, inputs).forEach(List::clear);
        List.of(stages, wires, answers).forEach(Map::clear);
        Map<String, Job.Lane> lanes = job.lanes().stream().collect(Collectors.toMap(Job.Lane::identity, lane -> lane));
        for (int task = 0; task < tasks; task++) {
            List<LaneState> own = IntStream.iterate(task, index -> index < laneStates.size(), index -> index + tasks)
                    .mapToObj(laneStates::get)
                    .toList();
            List<Job.Lane> ownLanes =
                    own.stream().map(state -> lanes.get(state.lane())).toList();
            readers.add(new Reader(job, seat(Cut.READERS, task, tasks), ownLanes, own));
            inputs.add(trial.open(
                    ownLanes,
                    own.stream().mapToLong(LaneState::offset).toArray(),
                    () -> random.nextInt(mostAtOnce + 1)));
        }
        stages.put(
                Cut.CLOCK,
                List.of(new ClockTask(job.blueprint(), seat(Cut.CLOCK, 0, tasks), this, saved(Cut.CLOCK, 0, 1))));
        int last = job.blueprint().cut().outputStage();
        for (int stage = Cut.CLOCK + 1; stage <= last; stage++) {
            stages.put(stage, new ArrayList<>());
            for (int task = 0; task < tasks; task++) {
                Seat seat = seat(stage, task, tasks);
                stages.get(stage)
                        .add(
                                stage == last
                                        ? new Writer(job, seat, written::add, saved(-1, task, tasks))
                                        : new StageTask(job.blueprint(), seat, this, saved(stage, task, tasks)));
            }
        }
    }

    private Seat seat(int stage, int task, int tasks) {
        return new Seat(
                stage,
                task,
                tasks,
                (toStage, toTask, parcel) -> wires.computeIfAbsent(
                                List.of(toStage, toTask, stage, task), first -> new ArrayDeque<>())
                        .add(parcel));
    }

    private List<byte[]> saved(int stage, int task, int tasks) {
        List<byte[]> all = keyGroups.get(stage);
        return all == null
                ? List.of()
                : all.subList(Seat.firstKeyGroup(task, tasks), Seat.firstKeyGroup(task + 1, tasks));
    }
}
