package pumphouse.engine.spread;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import pumphouse.engine.ErrorOrigin;
import pumphouse.engine.graph.Flow;
import pumphouse.engine.graph.OpenGraph;
import pumphouse.engine.graph.OpenGraph.Node;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.sql.plan.Source;

/** The operators that one task runs, and the links by which their rows leave it. */
final class Segment {
    private final Blueprint blueprint;
    private final Cut cut;
    private final OpenGraph graph;
    private final Outbox outbox;
    private final boolean tellsBounds;
    private final SortedMap<Integer, Station> stations = new TreeMap<>();

    /** How the operators of a step get what does not come from one another. */
    interface Supply {
        /** The inputs that other stages give, by their operator's place and their number. */
        default Map<List<Integer>, RankedSlice> inputs() {
            return Map.of();
        }

        /** Lets the clock give a source its bounds. */
        default RankedSlice amend(int place, RankedSlice output) {
            return output;
        }
    }

    /**
     * The clock runs the readers' operators too, with no records: only it knows their bounds, and it alone gives the rows
     * that come from no record.
     */
    Segment(Blueprint blueprint, Cut cut, Seat seat, Outbox outbox) {
        this.blueprint = blueprint;
        this.cut = cut;
        this.graph = cut.graph();
        this.outbox = outbox;
        tellsBounds = seat.stage() != Cut.READERS && seat.task() == 0;
        int stage = seat.stage() == Cut.CLOCK ? Cut.READERS : seat.stage();
        for (int place = 0; place < graph.nodes().size(); place++) {
            Placements.Placement placement = cut.placement(place);
            if (placement.stage() == stage && (seat.task() == 0 || !placement.isAlone())) {
                int firstKeyGroup = Seat.firstKeyGroup(seat.task(), seat.tasks());
                stations.put(place, Station.of(graph.nodes().get(place), placement, firstKeyGroup));
            }
        }
    }

    /** Runs the step that the graph's context has begun, and passes on its errors. Returns each operator's output. */
    Map<Integer, RankedSlice> run(Timeline timeline, Supply supply) {
        Map<Integer, RankedSlice> outputs = new HashMap<>();
        int[] sizes = new int[graph.nodes().size()];
        stations.forEach((place, station) -> {
            RankedSlice output;
            if (place == graph.errorNode()) {
                output = WholeStation.ranked(
                        supplied(supply, place, 0).slice(), cut.placement(place).width(), timeline);
            } else {
                Station.Outcome outcome = station.process(inputsOf(place, outputs, supply), timeline);
                graph.takeErrors().ifPresent(errors -> passOn(place, errors, outcome.labelled(), timeline));
                output = supply.amend(place, outcome.output());
            }
            outputs.put(place, output);
            sizes[place] = output.size();
        });
        // What no operator has taken along, because there is none.
        graph.takeErrors().ifPresent(errors -> passOn(0, errors, new long[0][], timeline));
        graph.countOutputs(sizes);
        return outputs;
    }

    /** Passes on the rows of a step. {@code records} has, by position, those records that a later error might quote. */
    void passOn(Map<Integer, RankedSlice> outputs, Timeline timeline, Column records) {
        for (Cut.Link link : cut.links()) {
            RankedSlice output = outputs.get(link.from());
            if (output == null) {
                continue;
            }
            Slice slice = output.slice();
            if (tellsBounds && link.stage() != cut.outputStage()) {
                outbox.addBounds(List.of(link.stage()), link.channel(), timeline, slice.bounds());
            }
            if (slice.size() > 0) {
                Batch rows = new Batch(
                        slice.size(),
                        slice.rows().columns().subList(0, link.schema().size()));
                if (link.stage() == cut.outputStage()) {
                    outbox.add(link, tapped(link, output, rows, timeline));
                } else {
                    Batch sent =
                            link.onArrival() ? rows.with(List.of(records.gather(slice.causes(), slice.size()))) : rows;
                    outbox.add(link, output.rows().withRows(sent));
                }
            }
        }
    }

    /** For each source, the bound that it must reach for all that waits for it here to be emitted. */
    long[] lastTimers() {
        List<Source> sources = blueprint.plan().sources();
        long[] timers = new long[sources.size()];
        Arrays.fill(timers, Bounds.NONE);
        stations.forEach((place, station) -> {
            long timer = station.lastTimer();
            for (Flow input : graph.nodes().get(place).inputs()) {
                for (int source = 0; source < timers.length; source++) {
                    if (input.clocks().contains(sources.get(source).name())) {
                        timers[source] = Math.max(timers[source], Bounds.plus(timer, input.lag()));
                    }
                }
            }
        });
        return timers;
    }

    TaskState freeze() {
        Map<TaskState.Key, List<Frozen>> frozen = new LinkedHashMap<>();
        stations.forEach((place, station) -> frozen.put(keyOf(place), station.freeze()));
        frozen.values().removeIf(List::isEmpty);
        return new TaskState(blueprint, frozen);
    }

    /** An operator that has nothing in {@code saved} is new, and starts empty. */
    void restore(Map<TaskState.Key, List<SavedState>> saved) {
        stations.forEach(
                (place, station) -> Optional.ofNullable(saved.get(keyOf(place))).ifPresent(station::restore));
    }

    private TaskState.Key keyOf(int place) {
        Node node = graph.nodes().get(place);
        return new TaskState.Key(node.part(), node.index());
    }

    private static RankedSlice supplied(Supply supply, int place, int input) {
        return requireNonNull(supply.inputs().get(List.of(place, input)));
    }

    private List<RankedSlice> inputsOf(int place, Map<Integer, RankedSlice> outputs, Supply supply) {
        List<RankedSlice> inputs = new ArrayList<>();
        for (Flow flow : graph.nodes().get(place).inputs()) {
            RankedSlice local = outputs.get(flow.node());
            inputs.add(local != null ? local : supplied(supply, place, inputs.size()));
        }
        return inputs;
    }

    /** Errors are ranked by cause, then by operator, and then as their rows were. */
    private void passOn(int place, OpenGraph.Errors errors, long[][] labelled, Timeline timeline) {
        Slice slice = errors.rows();
        int size = slice.size();
        int[] labels = requireNonNull(slice.labels());
        boolean ranked = labelled.length > 0 && IntStream.of(labels).noneMatch(label -> label == OpenGraph.NO_LABEL);
        long[][] ranks = Ranks.join(
                timeline.causesOf(slice),
                Ranks.constant(size, place),
                Ranks.ties(ranked ? Ranks.gather(labelled, labels, size) : new long[0][], size, cut.widestTies()),
                Ranks.counting(size));
        for (Cut.Link link : cut.links()) {
            if (link.from() == Cut.ERRORS && (link.stage() == cut.outputStage() || place < graph.errorNode())) {
                outbox.add(
                        link,
                        new RankedRows(packed(link, slice.rows(), errors.origins()), slice.times(), ranks).sorted());
            }
        }
    }

    /** What a tap makes of {@code rows}, which are those of {@code output}. The ones that it refuses become errors. */
    private RankedRows tapped(Cut.Link link, RankedSlice output, Batch rows, Timeline timeline) {
        Tap tap = blueprint.taps().get(link.to());
        BitSet refused = new BitSet();
        RankedRows packed = output.rows().withRows(tap.pack(rows, List.of(), (row, reason) -> {
            refused.set(row);
            graph.addUndelivered(tap.stream(), output.slice().withRows(rows), row, reason);
        }));
        if (refused.isEmpty()) {
            return packed;
        }
        graph.takeErrors().ifPresent(errors -> passOn(link.from(), errors, output.ranks(), timeline));
        refused.flip(0, rows.size());
        return packed.gather(refused.stream().toArray(), refused.cardinality());
    }

    private Batch packed(Cut.Link link, Batch rows, List<Optional<ErrorOrigin>> origins) {
        return link.stage() == cut.outputStage()
                ? blueprint.taps().get(link.to()).pack(rows, origins, (row, reason) -> {
                    throw new IllegalStateException("a tap has refused an error: " + reason);
                })
                : rows;
    }
}
