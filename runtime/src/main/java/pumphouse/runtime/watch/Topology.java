package pumphouse.runtime.watch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Counts;
import pumphouse.runtime.connect.ConnectorStatus;
import pumphouse.runtime.server.ApplicationStatus;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.Sink;
import pumphouse.sql.plan.StreamDefinition;

/** An application as its author wrote it: an alert or a view is one node, though it runs as a pump and a stream. */
public final class Topology {
    private static final Counts NOTHING = new Counts(0, 0, 0, 0);

    private final Map<String, Node> byRelation = new HashMap<>();
    private final List<Node> nodes = new ArrayList<>();
    private final List<Edge> edges = new ArrayList<>();
    private final ApplicationStatus status;

    /** A name is unique only within its kind. */
    public record Node(Kind kind, String name, Counts counts, long stateBytes) {}

    /** {@code stream} has the rows that pass here; null where none do, as from a reference table. */
    public record Edge(Node from, Node to, @Nullable String stream) {}

    /** The counts are those of {@code status}. */
    public Topology(Plan plan, ApplicationStatus status) {
        this.status = status;
        plan.sources()
                .forEach(source -> byRelation.put(
                        source.name(), add(Kind.SOURCE, source.name(), find(status.sources(), source.name()))));
        plan.references().forEach(table -> byRelation.put(table.name(), add(Kind.REFERENCE, table.name(), passing(0))));
        plan.streams().forEach(stream -> addStream(stream, Relation.of(stream, plan)));
        for (Sink sink : plan.sinks()) {
            long rows = status.sinks().stream()
                            .filter(delivery -> delivery.name().equals(sink.name()))
                            .mapToLong(ApplicationStatus.Delivery::rows)
                            .sum()
                    + status.connectors().stream()
                            .filter(connector -> connector.role() == ConnectorStatus.Role.SINK
                                    && connector.name().equals(sink.name()))
                            .mapToLong(ConnectorStatus::rows)
                            .sum();
            edges.add(new Edge(relation(sink.stream()), add(Kind.SINK, sink.name(), passing(rows)), sink.stream()));
        }
    }

    public List<Node> nodes() {
        return nodes;
    }

    public List<Edge> edges() {
        return edges;
    }

    private void addStream(StreamDefinition stream, Relation relation) {
        if (relation.kind() == Kind.ALERT || relation.kind() == Kind.VIEW) {
            byRelation.put(
                    stream.name(),
                    addPump(relation.kind(), relation.name(), stream.pumps().get(0)));
            return;
        }
        List<Node> pumps = stream.pumps().stream()
                .map(pump -> addPump(Kind.PUMP, pump.name(), pump))
                .toList();
        Node target = add(
                relation.kind(),
                relation.name(),
                passing(pumps.stream().mapToLong(pump -> pump.counts.rowsOut()).sum()));
        byRelation.put(stream.name(), target);
        pumps.forEach(pump -> edges.add(new Edge(pump, target, stream.name())));
    }

    private Node addPump(Kind kind, String name, StreamDefinition.Pump pump) {
        Node node = add(kind, name, find(status.pumps(), pump.name()));
        Set<Edge> inputs = new LinkedHashSet<>();
        pump.query().nodes().forEach(step -> {
            if (step instanceof PlanNode.Scan scan) {
                inputs.add(new Edge(relation(scan.stream()), node, scan.stream()));
            } else if (step instanceof PlanNode.TableScan scan) {
                inputs.add(new Edge(relation(scan.table()), node, null));
            }
        });
        edges.addAll(inputs);
        return node;
    }

    /** Only {@code error_stream} can be read without having been added. */
    private Node relation(String name) {
        return byRelation.computeIfAbsent(
                name,
                errors -> add(
                        Kind.STREAM,
                        errors,
                        passing(Stream.concat(status.sources().stream(), status.pumps().stream())
                                .mapToLong(stage -> stage.counts().errors())
                                .sum())));
    }

    private Node add(Kind kind, String name, Load load) {
        Node node = new Node(kind, name, load.counts, load.stateBytes);
        nodes.add(node);
        return node;
    }

    private static Load find(List<ApplicationStatus.Stage> stages, String name) {
        return stages.stream()
                .filter(stage -> stage.name().equals(name))
                .findFirst()
                .map(stage -> new Load(stage.counts(), stage.stateBytes()))
                .orElse(new Load(NOTHING, 0));
    }

    private static Load passing(long rows) {
        return new Load(new Counts(rows, rows, 0, 0), 0);
    }

    private record Load(Counts counts, long stateBytes) {}
}
