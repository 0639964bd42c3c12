package pumphouse.engine.graph;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import pumphouse.engine.Counts;
import pumphouse.engine.Fault;
import pumphouse.engine.Output;
import pumphouse.engine.Part;
import pumphouse.engine.Setup;
import pumphouse.engine.Snapshot;
import pumphouse.engine.alert.AlertOperator;
import pumphouse.engine.operator.KeyedOperator;
import pumphouse.engine.operator.KeyedStage;
import pumphouse.engine.operator.Operator;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.time.EventClock;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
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
    private final Setup setup;
    private final Circuit circuit;
    private final StepContext context = new StepContext();
    private final ErrorLog errors;
    private final Map<String, Flow> flows = new LinkedHashMap<>();
    private final Map<Part, Built> parts = new LinkedHashMap<>();
    private final Map<String, EventClock> clocks = new LinkedHashMap<>();
    private int errorNode = Integer.MAX_VALUE;

    /** The operators of a part, which lie together from the place {@code first}. */
    record Built(int first, List<Operator> operators, Flow output, Tallies tallies) {}

    public Graph(Plan plan, Setup setup) {
        this(plan, setup, new Circuit(false));
    }

    Graph(Plan plan, Setup setup, Circuit circuit) {
        this.circuit = circuit;
        this.setup = setup;
        errors = new ErrorLog(context, setup.partlyDecodedSources());
        List<PlanNode.Scan> scans =
                plan.streams().stream().flatMap(Graph::scansOf).toList();
        plan.sources().forEach(source -> addSource(source, scans));
        Set<String> afterErrors = new HashSet<>(Set.of(Plan.ERROR_STREAM));
        for (StreamDefinition stream : plan.streams()) {
            if (scansOf(stream).anyMatch(scan -> afterErrors.contains(scan.stream()))) {
                afterErrors.add(stream.name());
            } else {
                addStream(stream);
            }
        }
        if (afterErrors.size() > 1) {
            errorNode = circuit.add(inputs -> errors.soFar());
            flows.put(Plan.ERROR_STREAM, new Flow(errorNode, Plan.ERROR_SCHEMA, true, false, Set.of(), 0));
            plan.streams().stream()
                    .filter(stream -> afterErrors.contains(stream.name()))
                    .forEach(this::addStream);
            flows.remove(Plan.ERROR_STREAM);
        }
    }

    public StepContext context() {
        return context;
    }

    /** The clock of each source whose bound follows its rows' event time. */
    public Map<String, EventClock> clocks() {
        return clocks;
    }

    /** The bound that the sources for which {@code sources} is true must reach for all that waits on them to be emitted. */
    public long lastTimer(Predicate<String> sources) {
        return circuit.lastTimer(sources);
    }

    public Map<Part, Counts> counts() {
        Map<Part, Counts> counts = new LinkedHashMap<>();
        parts.forEach((part, built) -> counts.put(part, built.tallies.counts()));
        return counts;
    }

    /** As {@link pumphouse.engine.Dataflow#stateBytes}. */
    public Map<Part, Long> stateBytes() {
        Map<Part, Long> bytes = new LinkedHashMap<>();
        parts.forEach((part, built) -> bytes.put(
                part, built.operators.stream().mapToLong(Operator::bytes).sum()));
        return bytes;
    }

    /** As {@link pumphouse.engine.Dataflow#firing}. */
    public Batch firing(StreamDefinition alert) {
        BatchBuilder rows =
                new BatchBuilder(alert.schema().concat(Schema.of(new Field("SINCE", SqlType.TIMESTAMP))), 0);
        for (Operator operator : requireNonNull(parts.get(new Part(alert.name(), alert.name()))).operators) {
            if (operator instanceof KeyedStage stage) {
                for (KeyedOperator partition : stage.partitions()) {
                    if (partition instanceof AlertOperator keys) {
                        keys.addFiring(rows);
                    }
                }
            }
        }
        return rows.build();
    }

    /** Reports an error at the first position of the next step. A sink's is counted by the sink, and not here. */
    public void add(Fault fault) {
        errors.add(
                fault.isOfSource()
                        ? new ErrorLog.Reporter(
                                ErrorLog.NO_PUMP, requireNonNull(parts.get(Part.of(fault.owner()))).tallies, "")
                        : new ErrorLog.Reporter(fault.owner(), new Tallies(), ""),
                fault);
    }

    /** Runs the step that the {@link #context} has begun. */
    public void run(Output output) {
        Slice[] slices = circuit.run();
        parts.values().forEach(built -> built.tallies.rowsOut += slices[built.output.node()].size());
        flows.forEach((name, flow) -> {
            Slice slice = slices[flow.node()];
            if (slice.size() > 0) {
                output.accept(
                        name,
                        new Batch(
                                slice.size(),
                                slice.rows().columns().subList(0, flow.schema().size())),
                        slice.times());
            }
        });
        errors.flushTo(output);
    }

    public Map<Part, Snapshot.FrozenPart> freeze() {
        Map<Part, Snapshot.FrozenPart> frozen = new LinkedHashMap<>();
        parts.forEach((part, built) -> frozen.put(
                part,
                new Snapshot.FrozenPart(
                        built.tallies.counts(),
                        built.operators.stream().map(Operator::freeze).toList())));
        return frozen;
    }

    /** Takes a state for each part. {@code started} is whether they are of a graph that has had a step. */
    public void restore(Map<Part, Snapshot.SavedPart> saved, boolean started) {
        parts.forEach((part, built) -> {
            Snapshot.SavedPart state = saved.get(part);
            if (state == null || state.operators().size() != built.operators.size()) {
                throw new IllegalArgumentException("the snapshot is of another application");
            }
            built.tallies.set(state.counts());
            for (int index = 0; index < built.operators.size(); index++) {
                built.operators.get(index).restore(state.operators().get(index));
            }
        });
        if (started) {
            errors.discard();
        }
    }

    Map<Part, Built> parts() {
        return parts;
    }

    Map<String, Flow> flows() {
        return flows;
    }

    ErrorLog errors() {
        return errors;
    }

    /** The place of the operator that gives {@code error_stream} to its readers; past every place if it has none. */
    int errorNode() {
        return errorNode;
    }

    private void addSource(Source source, List<PlanNode.Scan> scans) {
        boolean withMetadata = scans.stream()
                .anyMatch(scan ->
                        scan.stream().equals(source.name()) && !scan.metadata().isEmpty());
        flows.put(source.name(), add(Part.of(source.name()), ErrorLog.NO_PUMP, wiring -> {
            SourceOperator operator = new SourceOperator(source, withMetadata, wiring);
            EventClock clock = operator.clock();
            if (clock != null) {
                clocks.put(source.name(), clock);
            }
            return new Flow(
                    circuit.add(operator), source.schema(), source.eventTime() == null, true, Set.of(source.name()), 0);
        }));
    }

    private void addStream(StreamDefinition stream) {
        List<Flow> writers = stream.pumps().stream()
                .map(pump -> add(
                        new Part(stream.name(), pump.name()),
                        pump.name(),
                        wiring -> QueryBuilder.build(pump.query(), wiring, flows)))
                .toList();
        flows.put(
                stream.name(),
                add(Part.of(stream.name()), stream.name(), wiring -> wiring.merge(writers, stream.schema())));
    }

    /** Adds the operators of one part, whose errors are reported under {@code pumpName}. */
    private Flow add(Part part, String pumpName, Function<Wiring, Flow> build) {
        int first = circuit.size();
        Tallies tallies = new Tallies();
        Flow output = build.apply(new Wiring(circuit, setup, context, errors, pumpName, tallies));
        parts.put(part, new Built(first, circuit.operatorsFrom(first), output, tallies));
        return output;
    }

    private static Stream<PlanNode.Scan> scansOf(StreamDefinition stream) {
        return stream.pumps().stream().flatMap(pump -> pump.query().scans());
    }
}
