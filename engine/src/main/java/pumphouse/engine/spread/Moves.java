package pumphouse.engine.spread;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import pumphouse.engine.Changes;
import pumphouse.engine.Part;
import pumphouse.engine.graph.OpenGraph.Node;
import pumphouse.engine.operator.InterleaveOperator;
import pumphouse.engine.spread.Placements.Placement;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.StreamDefinition;

/**
 * Finds the unchanged parts that cannot keep their state on a cluster, where state stays with its stage. The readers of
 * {@code error_stream} run after all other parts, so they move when those come to need more stages, or fewer.
 */
public final class Moves {
    private Moves() {}

    /** Like {@code changes}, but a part whose state would move counts as changed, and so do those downstream. */
    public static Changes applyTo(Changes changes, Plan previous, Plan next) {
        Map<TaskState.Key, Placement> before = placesOfState(previous);
        Map<TaskState.Key, Placement> after = placesOfState(next);
        Set<Part> lost = new HashSet<>();
        after.forEach((operator, placement) -> {
            if (!placement.equals(before.get(operator))) {
                lost.add(operator.part());
            }
        });
        for (StreamDefinition stream : next.streams()) {
            for (StreamDefinition.Pump pump : stream.pumps()) {
                Part part = new Part(stream.name(), pump.name());
                if (lost.contains(part)
                        || pump.query().scans().anyMatch(scan -> lost.contains(Part.of(scan.stream())))) {
                    lost.addAll(List.of(part, Part.of(stream.name())));
                }
            }
        }
        Set<Part> holders = after.keySet().stream().map(TaskState.Key::part).collect(Collectors.toSet());
        Set<Part> kept = new LinkedHashSet<>(changes.kept());
        List<Part> rebuilt = new ArrayList<>(changes.rebuilt());
        kept.stream().filter(lost::contains).filter(holders::contains).forEach(rebuilt::add);
        kept.removeAll(lost);
        return new Changes(kept, rebuilt);
    }

    private static Map<TaskState.Key, Placement> placesOfState(Plan plan) {
        Cut cut = Cut.of(plan);
        List<Node> nodes = cut.graph().nodes();
        Map<TaskState.Key, Placement> places = new HashMap<>();
        for (int place = 0; place < nodes.size(); place++) {
            Node node = nodes.get(place);
            if (!node.inputs().isEmpty()
                    && !Station.keepsNoState(node)
                    && !(node.operator() instanceof InterleaveOperator)) {
                places.put(new TaskState.Key(node.part(), node.index()), cut.placement(place));
            }
        }
        return places;
    }
}
