package pumphouse.engine.spread;

import java.util.List;
import java.util.stream.Collectors;
import pumphouse.engine.Part;
import pumphouse.engine.graph.Flow;
import pumphouse.engine.graph.OpenGraph.Node;
import pumphouse.engine.graph.Trait;
import pumphouse.engine.spread.Placements.Placement;
import pumphouse.sql.Explain;
import pumphouse.sql.Names;
import pumphouse.sql.plan.PlanNode;

/** Shows a {@link Cut} as text: a line for each step that keeps state, under its pump. */
final class CutText {
    private CutText() {}

    static String of(Cut cut) {
        StringBuilder text = new StringBuilder("ON FLINK\n  Decoding, filters and joins to tables run in parallel\n");
        List<Node> nodes = cut.graph().nodes();
        Part heading = null;
        for (int place = 0; place < nodes.size(); place++) {
            Node node = nodes.get(place);
            PlanNode step = node.trait().step();
            if (step == null || node.inputs().isEmpty() || Station.keepsNoState(node)) {
                continue;
            }
            if (!node.part().equals(heading)) {
                heading = node.part();
                text.append(line(1, "PUMP " + Names.quote(heading.pump())));
            }
            text.append(line(2, Explain.of(step))).append(line(3, where(cut, place)));
        }
        return text.toString();
    }

    private static String where(Cut cut, int place) {
        Placement placement = cut.placement(place);
        Flow input = cut.graph().nodes().get(place).inputs().get(0);
        int shuffles = placement.stage() - Cut.CLOCK;
        String stage = placement.stage() == Cut.READERS ? "" : ", after shuffle " + shuffles;
        if (cut.graph().nodes().get(input.node()).trait().kind() == Trait.Kind.FIRST_PHASE) {
            return "in two phases: in parallel, then merged in one task" + stage;
        }
        if (placement.isAlone()) {
            return "in one task" + stage;
        }
        List<String> keys = input.schema().select(placement.need().keys()).names();
        return "in parallel"
                + (keys.isEmpty()
                        ? ""
                        : " by " + keys.stream().map(Names::quote).collect(Collectors.joining(", ")))
                + stage;
    }

    private static String line(int depth, String line) {
        return "  ".repeat(depth) + line.replaceAll("\\p{Cc}", " ") + "\n";
    }
}
