package pumphouse.engine.graph;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import pumphouse.engine.Output;
import pumphouse.engine.Setup;
import pumphouse.engine.operator.Operator;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.time.EventClock;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.Source;
import pumphouse.sql.plan.StreamDefinition;

/**
 * The operators of a whole application.
 *
 * <p>Streams that depend on {@code error_stream} come after all the others, so they see each step's errors within that
 * step. Their own errors are reported too, but not fed back to them.
 */
public final class Graph {
    private final Circuit circuit = new Circuit();
    private final StepContext context = new StepContext();
    private final ErrorLog errors;
    private final Map<String, Flow> flows = new LinkedHashMap<>();
    private final Map<String, EventClock> clocks = new LinkedHashMap<>();

    public Graph(Plan plan, Setup setup) {
        errors = new ErrorLog(context, setup.partlyDecodedSources());
        List<PlanNode.Scan> scans = plan.streams().stream().flatMap(Graph::scansOf).toList();
        for (Source source : plan.sources()) {
            addSource(source, setup, scans);
        }
        Set<String> afterErrors = new HashSet<>(Set.of(Plan.ERROR_STREAM));
        for (StreamDefinition stream : plan.streams()) {
            if (scansOf(stream).anyMatch(scan -> afterErrors.contains(scan.stream()))) {
                afterErrors.add(stream.name());
            } else {
                addStream(stream, setup);
            }
        }
        if (afterErrors.size() > 1) {
            int node = circuit.add(inputs -> errors.soFar());
            flows.put(Plan.ERROR_STREAM, new Flow(node, Plan.ERROR_SCHEMA, true, false, Set.of(), 0));
            plan.streams().stream().filter(stream -> afterErrors.contains(stream.name())).forEach(stream -> addStream(stream, setup));
            flows.remove(Plan.ERROR_STREAM);
        }
    }

    public StepContext context() {
        return context;
    }

    public ErrorLog errors() {
        return errors;
    }

    /** The clock of each source whose bound follows its rows' event time. */
    public Map<String, EventClock> clocks() {
        return clocks;
    }

    /** The bound that {@code source} must reach for everything that waits on it to be emitted. */
    public long lastTimer(String source) {
        return circuit.lastTimer(source);
    }

    /** Runs the step that the {@link #context} has begun. */
    public void run(Output output) {
        Slice[] slices = circuit.run();
        flows.forEach((name, flow) -> emit(name, flow.schema(), slices[flow.node()], output));
        emit(Plan.ERROR_STREAM, Plan.ERROR_SCHEMA, errors.take(), output);
    }

    public List<Frozen> freeze() {
        return circuit.operators().stream().map(Operator::freeze).toList();
    }

    /** Takes one state for each that {@link #freeze} gave. {@code started} is whether that graph had had a step. */
    public void restore(List<SavedState> states, boolean started) {
        List<Operator> operators = circuit.operators();
        if (states.size() != operators.size()) {
            throw new IllegalArgumentException("the snapshot is of another application");
        }
        for (int place = 0; place < states.size(); place++) {
            operators.get(place).restore(states.get(place));
        }
        if (started) {
            errors.discard();
        }
    }

    private void addSource(Source source, Setup setup, List<PlanNode.Scan> scans) {
        boolean withMetadata =
                scans.stream().anyMatch(scan -> scan.stream().equals(source.name()) && !scan.metadata().isEmpty());
        SourceOperator operator = new SourceOperator(source, setup, withMetadata, context, errors);
        boolean ordered = source.eventTime() == null;
        flows.put(source.name(), new Flow(circuit.add(operator), source.schema(), ordered, true, Set.of(source.name()), 0));
        EventClock clock = operator.clock();
        if (clock != null) {
            clocks.put(source.name(), clock);
        }
    }

    private void addStream(StreamDefinition stream, Setup setup) {
        List<Flow> writers = new ArrayList<>();
        for (StreamDefinition.Pump pump : stream.pumps()) {
            writers.add(pump.query().accept(new QueryBuilder(wiring(pump.name(), setup), flows)));
        }
        flows.put(stream.name(), wiring(stream.name(), setup).merge(writers, stream.schema()));
    }

    private Wiring wiring(String pump, Setup setup) {
        return new Wiring(circuit, setup, context, errors, pump);
    }

    private static Stream<PlanNode.Scan> scansOf(StreamDefinition stream) {
        return stream.pumps().stream().flatMap(pump -> scansOf(pump.query()));
    }

    private static Stream<PlanNode.Scan> scansOf(PlanNode root) {
        Stream.Builder<PlanNode.Scan> scans = Stream.builder();
        Deque<PlanNode> waiting = new ArrayDeque<>(List.of(root));
        while (!waiting.isEmpty()) {
            PlanNode node = waiting.pop();
            waiting.addAll(node.inputs());
            if (node instanceof PlanNode.Scan scan) {
                scans.add(scan);
            }
        }
        return scans.build();
    }

    private static void emit(String stream, Schema schema, Slice slice, Output output) {
        if (slice.size() > 0) {
            output.accept(stream, new Batch(slice.size(), slice.rows().columns().subList(0, schema.size())), slice.times());
        }
    }
}
