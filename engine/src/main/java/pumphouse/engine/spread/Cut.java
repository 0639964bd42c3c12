package pumphouse.engine.spread;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import pumphouse.engine.Setup;
import pumphouse.engine.graph.Flow;
import pumphouse.engine.graph.OpenGraph;
import pumphouse.engine.graph.OpenGraph.Node;
import pumphouse.engine.join.TableJoinOperator;
import pumphouse.engine.operator.ProjectOperator;
import pumphouse.engine.spread.Placements.Placement;
import pumphouse.engine.time.RetimeOperator;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.ReferenceTable;

/**
 * An application's operators, cut into stages wherever rows must be shared among tasks in another way.
 *
 * <p>The {@link ReaderTask readers} come first, with the operators that need no order. The {@link ClockTask clock} works
 * out from their summaries how time moves. Each {@link StageTask stage} after that runs operators that keep state, and
 * the last one delivers the {@link OutputTask output}.
 */
public final class Cut {
    public static final int READERS = 0;
    public static final int CLOCK = 1;

    /** The channel on which the readers tell the clock what they have seen. */
    static final int SIGHTINGS = 0;

    /** The channel whose bounds are the log's time. It has no rows. */
    static final int LOG = 1;

    /** Where a link comes from if it carries errors, which any earlier operator may give. */
    static final int ERRORS = -1;

    private final OpenGraph graph;
    private final List<Placement> placements;
    private final List<Link> links = new ArrayList<>();
    private final int outputStage;

    /**
     * A stream that goes from one stage to a later one.
     *
     * @param from an operator, or {@link #ERRORS}
     * @param to an operator or, in the last stage, a tap
     * @param input which of that operator's inputs it is
     * @param onArrival whether an error names the row's record, which then travels in one more column if need be
     */
    record Link(int channel, int from, int stage, int to, int input, Route route, Schema schema, boolean onArrival) {}

    Cut(OpenGraph graph, List<String> tapped) {
        this.graph = graph;
        placements = Placements.of(graph);
        outputStage = Placements.stageAfter(placements);
        for (int place = 0; place < placements.size(); place++) {
            Placement placement = placements.get(place);
            List<Flow> inputs = graph.nodes().get(place).inputs();
            if (place == graph.errorNode()) {
                link(ERRORS, placement.stage(), place, 0, Route.ONE, Plan.ERROR_SCHEMA, false);
            }
            for (int input = 0; input < inputs.size(); input++) {
                Flow flow = inputs.get(input);
                if (placements.get(flow.node()).stage() < placement.stage()) {
                    link(
                            flow.node(),
                            placement.stage(),
                            place,
                            input,
                            placement.need(),
                            flow.schema(),
                            flow.onArrival());
                }
            }
        }
        for (int tap = 0; tap < tapped.size(); tap++) {
            if (tapped.get(tap).equals(Plan.ERROR_STREAM)) {
                link(ERRORS, outputStage, tap, 0, Route.NAMED, Plan.ERROR_SCHEMA, false);
            } else {
                Flow flow = requireNonNull(graph.flows().get(tapped.get(tap)), tapped.get(tap));
                link(flow.node(), outputStage, tap, 0, Route.NAMED, flow.schema(), false);
            }
        }
    }

    /** Says which of a plan's steps would run in parallel, and by what key. */
    public static String explain(Plan plan) {
        return CutText.of(of(plan));
    }

    /** One that only tells where the operators run. */
    static Cut of(Plan plan) {
        Map<String, Batch> references = plan.references().stream()
                .collect(Collectors.toMap(
                        ReferenceTable::name,
                        table -> Batch.empty(table.layout().schema())));
        Setup setup = new Setup(0, references, Map.of(), Set.of(), Set.of(), 1);
        return new Cut(new OpenGraph(plan, setup), List.of());
    }

    public int outputStage() {
        return outputStage;
    }

    /** The stages that send to {@code stage}, rising. */
    public List<Integer> sendersOf(int stage) {
        return IntStream.range(0, stage)
                .filter(sender -> sender == CLOCK
                        || stage == CLOCK
                        || stage == outputStage
                        || linksInto(stage)
                                .anyMatch(link -> link.from == ERRORS
                                        || placement(link.from).stage() == sender))
                .boxed()
                .toList();
    }

    /** The stages that {@code stage} sends to, rising. */
    public List<Integer> receiversOf(int stage) {
        return IntStream.rangeClosed(stage + 1, outputStage)
                .filter(receiver -> sendersOf(receiver).contains(stage))
                .boxed()
                .toList();
    }

    OpenGraph graph() {
        return graph;
    }

    Placement placement(int place) {
        return placements.get(place);
    }

    List<Link> links() {
        return links;
    }

    Stream<Link> linksInto(int stage) {
        return links.stream().filter(link -> link.stage == stage);
    }

    /** The columns that the ranks of any operator have besides their cause. */
    int widestTies() {
        return placements.stream().mapToInt(Placement::width).max().orElse(Cause.WIDTH) - Cause.WIDTH;
    }

    /** Whether a row that is not late may fail after it has left its reader, and yet be quoted as its record. */
    boolean quotesRecordsLater() {
        return IntStream.range(0, placements.size()).anyMatch(place -> {
            Node node = graph.nodes().get(place);
            return placement(place).stage() != READERS
                    && node.inputs().stream().anyMatch(Flow::onArrival)
                    && (node.operator() instanceof RetimeOperator
                            || node.operator() instanceof ProjectOperator
                            || node.operator() instanceof TableJoinOperator);
        });
    }

    private void link(int from, int stage, int to, int input, Route route, Schema schema, boolean onArrival) {
        links.add(new Link(LOG + 1 + links.size(), from, stage, to, input, route, schema, onArrival));
    }
}
