package pumphouse.engine.spread;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import pumphouse.engine.graph.OpenGraph;
import pumphouse.engine.graph.OpenGraph.Node;
import pumphouse.engine.operator.InterleaveOperator;
import pumphouse.engine.operator.KeyedStage;
import pumphouse.engine.time.ReorderOperator;

/**
 * Decides where each operator runs. An operator stays in its input's stage if the rows are already shared as it needs
 * them, and otherwise goes to the next. Its place depends only on its own part and on those upstream, so that a part
 * which a deploy keeps finds its state again. The readers of {@code error_stream} are the exception: see {@link Moves}.
 */
final class Placements {
    private final OpenGraph graph;
    private final List<Placement> placed = new ArrayList<>();

    /**
     * Where one operator runs.
     *
     * @param need how its input must be shared
     * @param sharing how its output is shared
     * @param keyCopies where that is by key, the columns of the output that equal each column of the key
     * @param width the columns of its output's ranks
     */
    record Placement(int stage, Route need, Route.Kind sharing, List<Set<Integer>> keyCopies, int width) {
        boolean isAlone() {
            return sharing == Route.Kind.ONE;
        }

        boolean meets(Route wanted) {
            List<Integer> keys = wanted.keys();
            return wanted.kind() == Route.Kind.ANY
                    || (wanted.kind() == sharing
                            && keys.size() == keyCopies.size()
                            && IntStream.range(0, keys.size())
                                    .allMatch(key -> keyCopies.get(key).contains(keys.get(key))));
        }
    }

    private Placements(OpenGraph graph) {
        this.graph = graph;
    }

    static List<Placement> of(OpenGraph graph) {
        Placements placements = new Placements(graph);
        for (int place = 0; place < graph.nodes().size(); place++) {
            placements.placed.add(placements.place(place));
        }
        return placements.placed;
    }

    /** The stage after the last of {@code placements}. */
    static int stageAfter(List<Placement> placements) {
        return next(placements.stream().mapToInt(Placement::stage).max().orElse(Cut.READERS));
    }

    private static int next(int stage) {
        return Math.max(stage, Cut.CLOCK) + 1;
    }

    private Placement place(int place) {
        Node node = graph.nodes().get(place);
        if (place == graph.errorNode()) {
            return new Placement(stageAfter(placed), Route.ONE, Route.Kind.ONE, List.of(), Cause.WIDTH + 1);
        }
        List<Placement> inputs =
                node.inputs().stream().map(input -> placed.get(input.node())).toList();
        if (inputs.isEmpty()) {
            return new Placement(
                    Cut.READERS, Route.ANY, Route.Kind.ANY, List.of(), Station.widthOf(node, Route.ANY, 0));
        }
        Route need = needOf(place, inputs);
        int stage = inputs.stream()
                .mapToInt(input -> input.meets(need) ? input.stage : next(input.stage))
                .max()
                .orElseThrow();
        int width = Station.widthOf(
                node, need, inputs.stream().mapToInt(Placement::width).max().orElseThrow());
        boolean interleaves = node.operator() instanceof InterleaveOperator;
        if (need.kind() == Route.Kind.ANY) {
            Placement input = inputs.get(0);
            return interleaves
                    ? new Placement(stage, need, Route.Kind.ANY, List.of(), width)
                    : new Placement(stage, need, input.sharing, carried(node, input.keyCopies), width);
        }
        // A row that waits gets another cause.
        Route.Kind sharing = need.kind() == Route.Kind.BY_CAUSE && !interleaves ? Route.Kind.ANY : need.kind();
        List<Set<Integer>> keys = need.keys().stream().map(Set::of).toList();
        boolean sameColumns = interleaves || node.operator() instanceof ReorderOperator;
        return new Placement(stage, need, sharing, sameColumns ? keys : carried(node, keys), width);
    }

    private Route needOf(int place, List<Placement> inputs) {
        Optional<Route> demanded = demandOf(place);
        if (demanded.isPresent()) {
            return demanded.get();
        }
        if (inputs.stream().allMatch(Placement::isAlone)) {
            return Route.ONE;
        }
        boolean together = inputs.stream().allMatch(input -> input.stage == inputs.get(0).stage && !input.isAlone());
        boolean waits = graph.nodes().get(place).operator() instanceof ReorderOperator
                || readerOf(place).stream()
                        .anyMatch(reader -> graph.nodes().get(reader).operator() instanceof ReorderOperator);
        return together && !waits ? Route.ANY : Route.BY_CAUSE;
    }

    /** Empty for an operator that only merges or orders rows, unless the one that it does so for has a demand. */
    private Optional<Route> demandOf(int place) {
        Node node = graph.nodes().get(place);
        if (node.operator() instanceof KeyedStage keyed) {
            return Optional.of(Route.by(keyed.keys()));
        }
        if (node.operator() instanceof ReorderOperator reorder
                && !reorder.keys().isEmpty()) {
            return Optional.of(Route.by(reorder.keys()));
        }
        if (node.operator() instanceof ReorderOperator) {
            return readerOf(place).flatMap(this::demandOf).filter(Route.ONE::equals);
        }
        if (node.operator() instanceof InterleaveOperator) {
            return readerOf(place).flatMap(this::demandOf).filter(route -> !route.equals(Route.ANY));
        }
        return Optional.of(Station.keepsNoState(node) ? Route.ANY : Route.ONE);
    }

    /** The operator of the same part that takes this one's output. */
    private Optional<Integer> readerOf(int place) {
        List<Node> nodes = graph.nodes();
        return IntStream.range(place + 1, nodes.size())
                .takeWhile(
                        later -> nodes.get(later).part().equals(nodes.get(place).part()))
                .filter(later -> nodes.get(later).inputs().stream().anyMatch(input -> input.node() == place))
                .boxed()
                .findFirst();
    }

    private static List<Set<Integer>> carried(Node node, List<Set<Integer>> keyCopies) {
        List<Integer> carried = node.trait().carried();
        return keyCopies.stream()
                .map(copies -> IntStream.range(0, carried.size())
                        .filter(column -> copies.contains(carried.get(column)))
                        .boxed()
                        .collect(Collectors.toSet()))
                .toList();
    }
}
