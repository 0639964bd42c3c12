package pumphouse.engine.spread;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Part;
import pumphouse.engine.Step;
import pumphouse.engine.graph.StepContext;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.state.StateInput;
import pumphouse.engine.state.StateOutput;
import pumphouse.engine.time.EventClock;
import pumphouse.rows.ObjectColumn;
import pumphouse.sql.plan.Source;

/**
 * Works out each source's bound at every place in the log, from the readers' {@link Sightings}, just as a
 * {@link pumphouse.engine.Dataflow} would from the records. An application has one.
 *
 * <p>Its frontier at a snapshot is the end of the prefix that the snapshot stands for.
 */
public final class ClockTask implements Task {
    /** Many partitions bring many heartbeats. One that follows another partition's so soon only tells the time. */
    private static final long HEARTBEAT_SPACING = 250;

    private final Blueprint blueprint;
    private final Cut cut;
    private final Seat seat;
    private final Timers timers;
    private final Inbox inbox;
    private final Outbox outbox;
    private final Segment segment;

    /** By the number of their source; only of those with event time. */
    private final SortedMap<Integer, EventClock> clocks = new TreeMap<>();

    private Cause floor = Cause.BEFORE_ALL;
    private Cause position = Cause.BEFORE_ALL;
    private Cause lastHeartbeat = Cause.BEFORE_ALL;
    private long logTime;
    private long uptimeOrigin;
    private boolean ended;
    private boolean started;

    /** Whether no timer is set anywhere, which stays so until a record comes. */
    private boolean nothingWaits;

    private Causes positions = new Causes();

    /** The bound after each of those, by the number of the source, and last the log's own. */
    private final List<LongArrayList> bounds = new ArrayList<>();

    /** Continues from the bytes of the task's key groups, of which a new application has none. */
    public ClockTask(Blueprint blueprint, Seat seat, Timers timers, List<byte[]> keyGroups) {
        this.blueprint = blueprint;
        this.seat = seat;
        this.timers = timers;
        cut = blueprint.cut();
        outbox = new Outbox(cut, seat);
        segment = new Segment(blueprint, cut, seat, outbox);
        logTime = blueprint.setup().startTime();
        uptimeOrigin = logTime;
        for (Source source : blueprint.plan().sources()) {
            Source.EventTime eventTime = source.eventTime();
            if (eventTime != null) {
                int shards = blueprint.setup().shardCounts().getOrDefault(source.name(), 1);
                clocks.put(bounds.size(), new EventClock(eventTime, shards));
            }
            bounds.add(new LongArrayList());
        }
        bounds.add(new LongArrayList());
        restore(TaskState.read(blueprint, keyGroups));
        inbox = new Inbox(cut, seat, floor);
    }

    @Override
    public void receive(byte[] parcel) {
        inbox.add(Parcel.read(parcel));
    }

    @Override
    public void advance() {
        if (inbox.advance()) {
            inbox.take(Cut.SIGHTINGS).ifPresent(this::follow);
            send(inbox.reached(), false);
        }
    }

    private void follow(RankedRows sightings) {
        long[] whats = sightings.rows().words(Sightings.WHAT).values();
        long[] shards = sightings.rows().words(Sightings.SHARD).values();
        for (int row = 0; row < sightings.size(); row++) {
            Cause cause = Cause.at(sightings.ranks(), row);
            if (whats[row] < Sightings.RECORD) {
                obey(Sightings.signalOf(whats[row]), (int) sightings.times()[row], (int) shards[row], cause);
                continue;
            }
            nothingWaits = false;
            if (whats[row] != Sightings.RECORD) {
                long now = cause.logTime();
                requireNonNull(clocks.get((int) whats[row]))
                        .observe((int) shards[row], sightings.times()[row], now, now - uptimeOrigin);
            }
            pass(cause);
        }
    }

    private void obey(Signal signal, int source, int shardCount, Cause cause) {
        switch (signal) {
            case HEARTBEAT -> heartbeat(cause);
            case OUTAGE -> {
                uptimeOrigin += cause.logTime() - logTime;
                pass(cause);
            }
            case CAUGHT_UP, BEHIND ->
                Optional.ofNullable(clocks.get(source))
                        .ifPresent(clock ->
                                clock.report(shardCount, signal == Signal.CAUGHT_UP, cause.logTime() - uptimeOrigin));
            case FINISH -> {
                clocks.values().forEach(clock -> clock.advanceTo(clock.greatestTime()));
                pass(cause);
                ended = true;
                clocks.values().forEach(clock -> clock.advanceTo(Bounds.END));
                pass(cause.nextEntry());
            }
        }
    }

    private void heartbeat(Cause cause) {
        long now = cause.logTime();
        if (Cause.laneOf(cause.run()) != Cause.laneOf(lastHeartbeat.run())
                && now < lastHeartbeat.logTime() + HEARTBEAT_SPACING) {
            pass(cause);
            return;
        }
        lastHeartbeat = cause;
        Map<EventClock, Long> limits = new HashMap<>();
        clocks.values().forEach(clock -> limits.put(clock, clock.heartbeat(now, now - uptimeOrigin)));
        pass(cause);
        while (drift(limits)) {
            pass(position.nextEntry());
        }
    }

    /** Moves each idle source's bound as far as its limit, but not past the last thing that waits for it. */
    private boolean drift(Map<EventClock, Long> limits) {
        if (nothingWaits
                || limits.entrySet().stream()
                        .allMatch(limit -> limit.getValue() <= limit.getKey().bound())) {
            return false;
        }
        send(position, true);
        List<long[]> answers = timers.await(position, (cut.outputStage() - Cut.CLOCK - 1) * seat.tasks());
        nothingWaits = answers.stream().flatMapToLong(LongStream::of).allMatch(timer -> timer == Bounds.NONE);
        boolean moved = false;
        for (Map.Entry<Integer, EventClock> source : clocks.entrySet()) {
            EventClock clock = source.getValue();
            long before = clock.bound();
            long lastTimer = answers.stream()
                    .mapToLong(answer -> answer[source.getKey()])
                    .max()
                    .orElse(Bounds.NONE);
            clock.advanceTo(Math.min(requireNonNull(limits.get(clock)), lastTimer));
            moved |= clock.bound() > before;
        }
        return moved;
    }

    /** Notes every bound as it is after {@code cause}. */
    private void pass(Cause cause) {
        if (positions.size() > 0 && cause.equals(position)) {
            bounds.forEach(LongArrayList::removeLast);
        } else {
            positions.add(cause.run(), cause.offset(), cause.entry());
        }
        position = cause;
        logTime = cause.logTime();
        for (int source = 0; source < bounds.size(); source++) {
            EventClock clock = clocks.get(source);
            bounds.get(source).add(clock != null ? clock.bound() : ended ? Bounds.END : logTime);
        }
    }

    private void send(Cause frontier, boolean asksTimers) {
        if (positions.size() > 0) {
            Timeline timeline = positions.toTimeline();
            Step step = new Step(timeline.size(), timeline.logTimes(), List.of());
            cut.graph().context().begin(step, StepContext.Phase.RECORDS, null, uptimeOrigin, !started);
            started = true;
            segment.passOn(segment.run(timeline, new SourceBounds()), timeline, new ObjectColumn(timeline.size()));
            List<Integer> stages =
                    IntStream.range(Cut.CLOCK + 1, cut.outputStage()).boxed().toList();
            outbox.addBounds(stages, Cut.LOG, timeline, boundsOf(bounds.size() - 1));
            positions = new Causes();
            bounds.forEach(LongArrayList::clear);
        }
        outbox.send(frontier, floor, asksTimers);
    }

    private Bounds boundsOf(int source) {
        return new Bounds(positions.size(), bounds.get(source).toArray());
    }

    @Override
    public TaskState freeze() {
        StateOutput own = new StateOutput();
        List.of(inbox.reached(), position, lastHeartbeat).forEach(cause -> cause.write(own));
        own.writeLong(uptimeOrigin);
        own.writeBoolean(ended);
        Map<TaskState.Key, List<Frozen>> frozen = new LinkedHashMap<>();
        frozen.put(TaskState.OWN, nested(own));
        clocks.forEach((source, clock) -> {
            StateOutput saved = new StateOutput();
            clock.save(saved);
            frozen.put(keyOf(source), nested(saved));
        });
        return new TaskState(blueprint, frozen);
    }

    private void restore(Map<TaskState.Key, List<SavedState>> saved) {
        readNested(saved.get(TaskState.OWN), input -> {
            floor = Cause.read(input);
            position = Cause.read(input);
            lastHeartbeat = Cause.read(input);
            uptimeOrigin = input.readLong();
            ended = input.readBoolean();
        });
        clocks.forEach((source, clock) -> readNested(saved.get(keyOf(source)), clock::restore));
        started = !position.equals(Cause.BEFORE_ALL);
        if (started) {
            cut.graph().discardErrors();
            // No other task has saved its bounds.
            pass(position);
        }
    }

    private TaskState.Key keyOf(int source) {
        return new TaskState.Key(Part.of(blueprint.plan().sources().get(source).name()), 0);
    }

    private static List<Frozen> nested(StateOutput state) {
        return List.of(TaskState.inFirstKeyGroup(output -> output.writeNested(state)));
    }

    private static void readNested(@Nullable List<SavedState> state, Consumer<StateInput> reader) {
        if (state != null) {
            state.get(0).forEachEntry((order, input) -> reader.accept(input.readNested()));
        }
    }

    /** Gives the sources, which are the first operators, their true bounds. */
    private final class SourceBounds implements Segment.Supply {
        @Override
        public RankedSlice amend(int place, RankedSlice output) {
            return place < blueprint.plan().sources().size()
                    ? new RankedSlice(output.slice().withBounds(boundsOf(place)), output.ranks())
                    : output;
        }
    }
}
