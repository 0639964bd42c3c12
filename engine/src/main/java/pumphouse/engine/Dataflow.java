package pumphouse.engine;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.graph.Graph;
import pumphouse.engine.graph.StepContext;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.time.EventClock;
import pumphouse.rows.Batch;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.StreamDefinition;

/**
 * A running application. It is given the input log, in order, and gives its {@link Output} every row that follows from
 * the log so far. Those rows, and their order within each stream, depend on the log alone: not on how it is cut into
 * steps, on the number of partitions, or on snapshots and restores.
 *
 * <p>Confined to one thread.
 */
public final class Dataflow {
    private final Plan plan;
    private final Setup setup;
    private final Graph graph;
    private final Output output;
    private boolean started;
    private long logTime;

    /** The log's time less the uptime: the start, moved later by every outage. */
    private long uptimeOrigin;

    public Dataflow(Plan plan, Setup setup, Output output) {
        this.plan = plan;
        this.setup = setup;
        this.graph = new Graph(plan, setup);
        this.output = output;
        logTime = setup.startTime();
        uptimeOrigin = setup.startTime();
    }

    /**
     * Continues from the bytes of a {@link Snapshot} of the same plan.
     *
     * @throws IllegalArgumentException if they are damaged or of another format version
     */
    public static Dataflow restore(Plan plan, Setup setup, Output output, byte[] snapshot) {
        Snapshot.Saved saved = Snapshot.read(snapshot);
        return new Dataflow(plan, setup, output).restored(saved.clock(), saved.parts());
    }

    /**
     * Continues as a new version of the application. The parts in {@code kept} take their state from {@code previous}, the
     * old version's snapshot, and the others from this dataflow, which has been warmed up to the same point in the log.
     */
    public Dataflow succeeding(byte[] previous, Set<Part> kept, Output next) {
        Snapshot.Saved old = Snapshot.read(previous);
        Map<Part, Snapshot.SavedPart> parts = new HashMap<>();
        Snapshot.read(snapshot().toBytes()).parts().forEach((part, warmed) -> {
            Snapshot.SavedPart before = old.parts().get(part);
            Counts counts = before == null ? new Counts(0, 0, 0, 0) : before.counts();
            parts.put(
                    part,
                    before != null && kept.contains(part)
                            ? before
                            : new Snapshot.SavedPart(counts, warmed.operators()));
        });
        Dataflow successor = new Dataflow(plan, setup, next).restored(old.clock(), parts);
        // Warmed operators have been promised this dataflow's bounds, which a kept source must not go back on.
        successor
                .graph
                .clocks()
                .forEach((source, clock) -> clock.advanceTo(
                        requireNonNull(graph.clocks().get(source)).bound()));
        return successor;
    }

    private Dataflow restored(Snapshot.Clock clock, Map<Part, Snapshot.SavedPart> parts) {
        started = clock.started();
        logTime = clock.logTime();
        uptimeOrigin = clock.uptimeOrigin();
        graph.restore(parts, started);
        return this;
    }

    /** Fixes the state as it is, and leaves copying it to {@link Snapshot#toBytes}. */
    public Snapshot snapshot() {
        return new Snapshot(new Snapshot.Clock(started, logTime, uptimeOrigin), graph.freeze());
    }

    public void process(Step step) {
        if (step.size() > 0) {
            run(step, StepContext.Phase.RECORDS, null);
        }
    }

    /** From now on, those rows fail. No snapshot remembers this. */
    public void withhold(Withholding rows) {
        graph.context().withhold(rows);
    }

    /** Gives a pump rows that once failed in it, at the log's time {@code now}. */
    public void replay(long now, Replay replay) {
        run(new Step(1, new long[] {now}, List.of()), StepContext.Phase.RECORDS, replay);
    }

    /**
     * Tells that the log's time has reached {@code now} with no further record. That closes windows in log time. In
     * event time, it is how a shard is found to be idle, and how the bound of an idle source drifts.
     */
    public void heartbeat(long now) {
        Map<String, Long> limits = new LinkedHashMap<>();
        graph.clocks().forEach((source, clock) -> limits.put(source, clock.heartbeat(now, now - uptimeOrigin)));
        passTime(now, StepContext.Phase.RECORDS);
        // Rows that are let go may open windows, which then wait in their turn.
        while (drift(limits)) {
            passTime(now, StepContext.Phase.RECORDS);
        }
    }

    /** Tells that the log's time has reached {@code now} while records could not arrive. No source is the more idle. */
    public void outage(long now) {
        uptimeOrigin += now - logTime;
        passTime(now, StepContext.Phase.RECORDS);
    }

    /** Tells how a source's connector is doing at the log's time {@code now}: see {@link EventClock#report}. */
    public void report(long now, String source, int shardCount, boolean caughtUp) {
        Optional.ofNullable(graph.clocks().get(source))
                .ifPresent(clock -> clock.report(shardCount, caughtUp, now - uptimeOrigin));
    }

    /** Adds a row to {@code error_stream}, at the log's time {@code now}. */
    public void report(long now, Fault fault) {
        graph.add(fault);
        passTime(now, StepContext.Phase.RECORDS);
    }

    /** Tells that the input has ended, which closes every window. */
    public void finish() {
        passTime(logTime, StepContext.Phase.DRAIN);
        passTime(logTime, StepContext.Phase.END);
    }

    /** Whether the passing of time alone could make something be emitted, so that heartbeats are worth having. */
    public boolean isWaiting() {
        return graph.lastTimer(source -> true) != Bounds.NONE;
    }

    public Map<Part, Counts> counts() {
        return graph.counts();
    }

    /** About how much memory each part's state takes. It looks at no more than a sample of it. */
    public Map<Part, Long> stateBytes() {
        return graph.stateBytes();
    }

    /** A row for each key of the alert that is firing: the alert's columns, and then when it fired. It reads every key. */
    public Batch firing(StreamDefinition alert) {
        return graph.firing(alert);
    }

    /** The rows written to {@code error_stream} since the first start. */
    public long errorCount() {
        return counts().values().stream().mapToLong(Counts::errors).sum();
    }

    /** How many of those were late. */
    public long lateCount() {
        return counts().values().stream().mapToLong(Counts::late).sum();
    }

    /** Moves each idle source's bound as far as its limit, but not past the last thing that waits for it. */
    private boolean drift(Map<String, Long> limits) {
        boolean moved = false;
        for (Map.Entry<String, EventClock> source : graph.clocks().entrySet()) {
            EventClock clock = source.getValue();
            long before = clock.bound();
            long limit = requireNonNull(limits.get(source.getKey()));
            if (limit > before) {
                clock.advanceTo(Math.min(limit, graph.lastTimer(source.getKey()::equals)));
                moved |= clock.bound() > before;
            }
        }
        return moved;
    }

    private void passTime(long now, StepContext.Phase phase) {
        run(new Step(1, new long[] {now}, List.of()), phase, null);
    }

    private void run(Step step, StepContext.Phase phase, @Nullable Replay replay) {
        graph.context().begin(step, phase, replay, uptimeOrigin, !started);
        started = true;
        logTime = step.logTimes()[step.size() - 1];
        graph.run(output);
    }
}
