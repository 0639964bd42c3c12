package pumphouse.engine;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.Source;
import pumphouse.sql.plan.StreamDefinition;
import pumphouse.sql.text.Located;

/**
 * What a new version of an application can keep of the state of the last.
 *
 * @param kept the parts that are the same in both, and whose upstream parts all are
 * @param rebuilt the other parts of the new version that hold state, which must be warmed from past input
 */
public record Changes(Set<Part> kept, List<Part> rebuilt) {
    public static Changes between(Plan previous, Plan next) {
        Set<Part> kept = new LinkedHashSet<>();
        List<Part> rebuilt = new ArrayList<>();
        for (Source source : next.sources()) {
            if (previous.sources().stream().anyMatch(old -> meaningOf(old).equals(meaningOf(source)))) {
                kept.add(Part.of(source.name()));
            }
        }
        Map<String, List<StreamDefinition.Pump>> oldPumps =
                previous.streams().stream().collect(Collectors.toMap(StreamDefinition::name, StreamDefinition::pumps));
        for (StreamDefinition stream : next.streams()) {
            List<StreamDefinition.Pump> old = oldPumps.getOrDefault(stream.name(), List.of());
            boolean allKept = old.equals(stream.pumps());
            for (StreamDefinition.Pump pump : stream.pumps()) {
                Part part = new Part(stream.name(), pump.name());
                if (old.contains(pump) && pump.query().scans().allMatch(scan -> isKept(scan.stream(), kept))) {
                    kept.add(part);
                } else {
                    allKept = false;
                    if (pump.query().nodes().anyMatch(Changes::holdsState)) {
                        rebuilt.add(part);
                    }
                }
            }
            if (allKept) {
                kept.add(Part.of(stream.name()));
            } else if (merges(previous, old) && merges(next, stream.pumps())) {
                rebuilt.add(Part.of(stream.name()));
            }
        }
        return new Changes(kept, rebuilt);
    }

    /** Whether the rows of one of these pumps may wait for those of another, to be merged by time. */
    private static boolean merges(Plan plan, List<StreamDefinition.Pump> pumps) {
        if (pumps.size() < 2) {
            return false;
        }
        Set<String> upstream = new HashSet<>();
        for (Deque<StreamDefinition.Pump> unseen = new ArrayDeque<>(pumps); !unseen.isEmpty(); ) {
            PlanNode query = unseen.remove().query();
            if (query.nodes().anyMatch(Changes::holdsState)) {
                return true;
            }
            query.scans()
                    .filter(scan -> upstream.add(scan.stream()))
                    .flatMap(scan -> plan.streams().stream()
                            .filter(stream -> stream.name().equals(scan.stream())))
                    .forEach(stream -> unseen.addAll(stream.pumps()));
        }
        Set<String> inEventTime = plan.sources().stream()
                .filter(source -> source.eventTime() != null)
                .map(Source::name)
                .collect(Collectors.toSet());
        plan.streams().forEach(stream -> upstream.remove(stream.name()));
        return upstream.stream().map(inEventTime::contains).distinct().count() > 1;
    }

    private static boolean isKept(String stream, Set<Part> kept) {
        return stream.equals(Plan.ERROR_STREAM) || kept.contains(Part.of(stream));
    }

    /** A source without the places in the text, and without the fields that are read, which are no part of its state. */
    private static List<Object> meaningOf(Source source) {
        Map<String, String> options = new TreeMap<>();
        source.layout().options().values().forEach((name, value) -> options.put(name, value.value()));
        List<Optional<String>> paths = source.layout().fields().stream()
                .map(field -> Optional.ofNullable(field.path()).map(Located::value))
                .toList();
        return List.of(
                source.name(),
                source.schema(),
                source.layout().schema(),
                source.columns(),
                Optional.ofNullable(source.eventTime()),
                options,
                paths);
    }

    private static boolean holdsState(PlanNode node) {
        return !(node instanceof PlanNode.Leaf
                || node instanceof PlanNode.Project
                || node instanceof PlanNode.TableJoin
                || node instanceof PlanNode.Once);
    }
}
