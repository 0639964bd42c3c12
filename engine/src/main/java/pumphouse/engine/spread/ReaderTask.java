package pumphouse.engine.spread;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import pumphouse.engine.Dataflow;
import pumphouse.engine.Fault;
import pumphouse.engine.Step;
import pumphouse.engine.graph.StepContext;
import pumphouse.engine.state.StateInput;
import pumphouse.engine.state.StateOutput;
import pumphouse.rows.Column;
import pumphouse.rows.ObjectColumn;
import pumphouse.sql.plan.Source;

/**
 * Takes the records of some lanes through the operators that need no order, and passes the rows on. Its only state is a
 * few bytes for each lane. Confined to one thread.
 */
public final class ReaderTask {
    private final Blueprint blueprint;
    private final Cut cut;
    private final Outbox outbox;
    private final Segment segment;
    private final boolean quotesAll;

    /** By lane, and then by source. */
    private final Map<Integer, Map<String, LateSuspects>> suspects = new HashMap<>();

    private Sightings sightings = new Sightings();

    public ReaderTask(Blueprint blueprint, Seat seat) {
        this.blueprint = blueprint;
        cut = blueprint.cut();
        cut.graph().discardErrors();
        outbox = new Outbox(cut, seat);
        segment = new Segment(blueprint, cut, seat, outbox);
        quotesAll = !blueprint.setup().partlyDecodedSources().isEmpty() && cut.quotesRecordsLater();
    }

    /** Takes the next records of this task's lanes, merged. There is one of {@code causes} for each position. */
    public void process(Step step, Causes causes) {
        if (step.size() == 0) {
            return;
        }
        Timeline timeline = causes.toTimeline();
        cut.graph().context().begin(step, StepContext.Phase.RECORDS, null, 0, false);
        Map<Integer, RankedSlice> outputs = segment.run(timeline, new Segment.Supply() {});
        sightings.addRuns(timeline);
        Column records = new ObjectColumn(step.size());
        step.arrivals().forEach(arrivals -> survey(arrivals, outputs, records));
        segment.passOn(outputs, timeline, records);
    }

    public void signal(Cause cause, Signal signal) {
        sightings.addSignal(signal, 0, 0, cause);
    }

    /** As {@link Dataflow#report(long, String, int, boolean)}. */
    public void report(Cause cause, String source, int shardCount, boolean caughtUp) {
        sightings.addSignal(caughtUp ? Signal.CAUGHT_UP : Signal.BEHIND, numberOf(source), shardCount, cause);
    }

    /** As {@link Dataflow#report(long, Fault)}. */
    public void report(Cause cause, Fault fault) {
        cut.graph().add(fault);
        Causes causes = new Causes();
        causes.add(cause.run(), cause.offset(), cause.entry());
        process(new Step(1, new long[] {cause.logTime()}, List.of()), causes);
    }

    /**
     * Sends what has been taken since the last call, and promises that all later records come after {@code frontier}.
     *
     * @param again whether those records were being read a second time, after a restore, and so have been counted
     */
    public void send(Cause frontier, boolean again) {
        outbox.add(Cut.CLOCK, 0, Cut.SIGHTINGS, sightings.toRows());
        sightings = new Sightings();
        if (again) {
            var unused = cut.graph().takeCounts();
        }
        outbox.send(frontier);
    }

    public byte[] save(int lane) {
        StateOutput output = new StateOutput();
        suspects.getOrDefault(lane, Map.of()).forEach((source, state) -> {
            output.writeValue(source);
            StateOutput nested = new StateOutput();
            state.save(nested);
            output.writeNested(nested);
        });
        return output.toBytes();
    }

    /** The state may be from later in the lane than where reading resumes. */
    public void restore(int lane, byte[] saved) {
        for (StateInput input = new StateInput(saved, 0, saved.length); input.hasMore(); ) {
            Object name = input.readValue();
            StateInput state = input.readNested();
            blueprint.plan().sources().stream()
                    .filter(source -> source.name().equals(name) && source.eventTime() != null)
                    .forEach(source -> suspectsOf(lane, source).restore(state));
        }
    }

    /** Notes what the clock must know of one source's rows, and which of their records must travel. */
    private void survey(Step.Arrivals arrivals, Map<Integer, RankedSlice> outputs, Column records) {
        int number = numberOf(arrivals.source());
        Source source = blueprint.plan().sources().get(number);
        RankedSlice rows = requireNonNull(outputs.get(number));
        int[] recordByPosition = new int[records.capacity()];
        int[] shardByPosition = new int[records.capacity()];
        int[] shards = arrivals.shards();
        for (int record = 0; record < arrivals.records().rows().size(); record++) {
            recordByPosition[arrivals.positions()[record]] = record;
            shardByPosition[arrivals.positions()[record]] = shards == null ? 0 : shards[record];
        }
        Source.EventTime eventTime = source.eventTime();
        if (eventTime != null) {
            sightings.addRows(number, eventTime.lateness(), rows, shardByPosition);
        }
        long[] runs = rows.ranks()[0];
        LateSuspects ofLane = null;
        for (int row = 0; row < rows.size(); row++) {
            if (eventTime != null && (row == 0 || runs[row] != runs[row - 1])) {
                ofLane = suspectsOf(Cause.laneOf(runs[row]), source);
            }
            boolean suspect = ofLane != null && ofLane.observe(rows.slice().times()[row], Cause.logTimeOf(runs[row]));
            if (suspect || quotesAll) {
                int position = rows.slice().causes()[row];
                records.set(position, arrivals.records().origins().record(recordByPosition[position]));
            }
        }
    }

    private int numberOf(String source) {
        return requireNonNull(cut.graph().flows().get(source)).node();
    }

    private LateSuspects suspectsOf(int lane, Source source) {
        return suspects.computeIfAbsent(lane, first -> new TreeMap<>())
                .computeIfAbsent(
                        source.name(),
                        first -> new LateSuspects(
                                requireNonNull(source.eventTime()),
                                blueprint.setup().startTime()));
    }
}
