package pumphouse.engine.graph;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import pumphouse.engine.Counts;
import pumphouse.engine.ErrorOrigin;
import pumphouse.engine.Fault;
import pumphouse.engine.Part;
import pumphouse.engine.Setup;
import pumphouse.engine.operator.Operator;
import pumphouse.engine.operator.Slice;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Source;

/**
 * A {@link Graph} for one task of a cluster, which runs some of its operators itself, one by one. Its sources keep no
 * clock, and the first operators are theirs, in the plan's order.
 */
public final class OpenGraph {
    /** The label of an error whose row had none. */
    public static final int NO_LABEL = -1;

    private static final Part ERRORS = Part.of(Plan.ERROR_STREAM);
    private static final Counts NOTHING = new Counts(0, 0, 0, 0);

    private final Circuit circuit = new Circuit(true);
    private final Graph graph;
    private final List<Node> nodes = new ArrayList<>();

    /** An operator, which is number {@code index} of its part. */
    public record Node(Operator operator, List<Flow> inputs, Trait trait, Part part, int index) {}

    /** Rows of {@code error_stream}, each with the label of the row that failed. */
    public record Errors(Slice rows, List<Optional<ErrorOrigin>> origins) {}

    public OpenGraph(Plan plan, Setup setup) {
        Set<String> sources = plan.sources().stream().map(Source::name).collect(Collectors.toSet());
        graph = new Graph(
                plan,
                new Setup(setup.startTime(), setup.references(), Map.of(), sources, setup.partlyDecodedSources(), 1),
                circuit);
        graph.parts().forEach((part, built) -> {
            if (nodes.size() < built.first()) {
                add(ERRORS, 0);
            }
            for (int index = 0; index < built.operators().size(); index++) {
                add(part, index);
            }
        });
    }

    public List<Node> nodes() {
        return nodes;
    }

    public StepContext context() {
        return graph.context();
    }

    /** The flow of each source and stream but {@code error_stream}. */
    public Map<String, Flow> flows() {
        return graph.flows();
    }

    /** The node that stands for the errors of all nodes before it; past every node if nothing reads them. */
    public int errorNode() {
        return graph.errorNode();
    }

    /** Reports an error at the first position of the next step. */
    public void add(Fault fault) {
        graph.add(fault);
    }

    /** Reports a row of a source or a stream that is too large for its destination. Its label is its number. */
    public void addUndelivered(String stream, Slice rows, int row, String reason) {
        Graph.Built built = requireNonNull(graph.parts().get(Part.of(stream)));
        graph.errors()
                .addOversize(
                        new ErrorLog.Reporter(stream, built.tallies(), ""),
                        built.output().schema(),
                        rows,
                        row,
                        reason);
    }

    /** The errors since the last call, by cause. */
    public Optional<Errors> takeErrors() {
        ErrorLog errors = graph.errors();
        return errors.isEmpty() ? Optional.empty() : Optional.of(new Errors(errors.soFar(), errors.settle()));
    }

    /** Drops the errors of the finite relations, which one task reports, once. */
    public void discardErrors() {
        graph.errors().discard();
    }

    /** Counts the rows that a step gave, from the size of each node's output. */
    public void countOutputs(int[] sizes) {
        graph.parts()
                .values()
                .forEach(
                        built -> built.tallies().rowsOut += sizes[built.output().node()]);
    }

    /** What each part has done since the last call, leaving out those that did nothing. */
    public Map<Part, Counts> takeCounts() {
        Map<Part, Counts> counts = graph.counts();
        counts.values().removeIf(NOTHING::equals);
        graph.parts().values().forEach(built -> built.tallies().set(NOTHING));
        return counts;
    }

    public Set<Part> parts() {
        return graph.parts().keySet();
    }

    private void add(Part part, int index) {
        Circuit.Node node = circuit.node(nodes.size());
        nodes.add(new Node(node.operator(), node.inputs(), circuit.trait(nodes.size()), part, index));
    }
}
