package pumphouse.engine.spread;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import pumphouse.engine.graph.OpenGraph.Node;
import pumphouse.engine.graph.Trait;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.InterleaveOperator;
import pumphouse.engine.operator.KeyedStage;
import pumphouse.engine.operator.Operator;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.time.ReorderOperator;

/**
 * Runs one operator on one task's share of the rows, and ranks what it gives.
 *
 * <p>A rank is a cause, and then whatever orders the rows of that cause. A row that has waited takes along the whole
 * rank with which it came, so ranks grow wider at each operator that holds rows, until one task has them all.
 */
interface Station {
    /**
     * What a step gave.
     *
     * @param labelled the ranks of the rows to which the labels of the step's errors refer
     */
    record Outcome(RankedSlice output, long[][] labelled) {}

    static Station of(Node node, Placements.Placement placement, int firstKeyGroup) {
        Operator operator = node.operator();
        if (keepsNoState(node)) {
            return (inputs, timeline) -> eachRow(node, inputs.get(0));
        }
        if (operator instanceof InterleaveOperator) {
            return (inputs, timeline) -> interleave(inputs, placement.width(), timeline);
        }
        if (placement.isAlone() || node.inputs().isEmpty()) {
            return new WholeStation(operator, placement.width());
        }
        if (operator instanceof ReorderOperator reorder) {
            return new ReorderStation(reorder, node.inputs().get(0).schema(), placement.width());
        }
        return new KeyedStation((KeyedStage) operator, isPassing(node), placement.width(), firstKeyGroup);
    }

    /** How many columns the ranks of an operator's output have, if the widest of its inputs has {@code input}. */
    static int widthOf(Node node, Route need, int input) {
        if (keepsNoState(node)) {
            return node.trait().kind() == Trait.Kind.EXPANDING ? input + 1 : input;
        }
        if (node.operator() instanceof InterleaveOperator) {
            return input + 1;
        }
        if (node.inputs().isEmpty()) {
            boolean isSource = !node.part().isPump();
            return isSource ? Cause.WIDTH : Cause.WIDTH + 1;
        }
        if (need.equals(Route.ONE)) {
            return Cause.WIDTH + 1;
        }
        if (node.operator() instanceof ReorderOperator) {
            return input + ReorderStation.ADDED_WIDTH;
        }
        return isPassing(node) ? input : input + KeyedStation.ADDED_WIDTH;
    }

    static boolean keepsNoState(Node node) {
        return node.trait().kind() == Trait.Kind.EACH_ROW || node.trait().kind() == Trait.Kind.EXPANDING;
    }

    Outcome process(List<RankedSlice> inputs, Timeline timeline);

    default long lastTimer() {
        return Bounds.NONE;
    }

    /** Copies the state, all of which is in this task's key groups. */
    default List<Frozen> freeze() {
        return List.of();
    }

    default void restore(List<SavedState> state) {}

    private static boolean isPassing(Node node) {
        return node.trait().kind() == Trait.Kind.PASSING;
    }

    private static Outcome eachRow(Node node, RankedSlice input) {
        Slice labelled = input.slice().labelled();
        Slice output = node.operator().process(List.of(labelled));
        int[] origins = output.labels();
        boolean oneForEach = origins == labelled.labels() || (origins == null && output.size() == input.size());
        long[][] ranks =
                oneForEach ? input.ranks() : Ranks.gather(input.ranks(), requireNonNull(origins), output.size());
        if (node.trait().kind() == Trait.Kind.EXPANDING) {
            ranks = Ranks.join(ranks, Ranks.counting(output.size()));
        }
        return new Outcome(new RankedSlice(output, ranks), input.ranks());
    }

    private static Outcome interleave(List<RankedSlice> inputs, int width, Timeline timeline) {
        List<RankedRows> pieces = new ArrayList<>();
        for (RankedSlice input : inputs) {
            long[][] ranks = Ranks.join(
                    Ranks.causes(input.ranks()),
                    Ranks.constant(input.size(), pieces.size()),
                    Ranks.ties(input.ranks(), input.size(), width - Cause.WIDTH - 1));
            pieces.add(new RankedRows(input.slice().rows(), input.slice().times(), ranks));
        }
        Bounds bounds = inputs.stream()
                .map(input -> input.slice().bounds())
                .reduce(Bounds::least)
                .orElseThrow();
        RankedSlice output = timeline.place(RankedRows.merge(pieces), bounds);
        return new Outcome(output, output.ranks());
    }
}
