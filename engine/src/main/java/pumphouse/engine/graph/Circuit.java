package pumphouse.engine.graph;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.Operator;
import pumphouse.engine.operator.Slice;

/** Operators wired together, each after its inputs. */
final class Circuit {
    private final List<Node> nodes = new ArrayList<>();
    private final Map<Integer, Trait> traits = new HashMap<>();
    private final boolean spread;

    record Node(Operator operator, List<Flow> inputs) {}

    /** {@code spread} is whether it will be cut into the tasks of a cluster. */
    Circuit(boolean spread) {
        this.spread = spread;
    }

    boolean isSpread() {
        return spread;
    }

    Node node(int place) {
        return nodes.get(place);
    }

    /** Says what the operator that gives {@code flow} does, unless that has been said. */
    Flow describe(Flow flow, Trait trait) {
        traits.putIfAbsent(flow.node(), trait);
        return flow;
    }

    Trait trait(int place) {
        return traits.getOrDefault(place, Trait.UNKNOWN);
    }

    /** Returns the operator's place. */
    int add(Operator operator, Flow... inputs) {
        nodes.add(new Node(operator, List.of(inputs)));
        return nodes.size() - 1;
    }

    int size() {
        return nodes.size();
    }

    List<Operator> operatorsFrom(int first) {
        return nodes.stream().skip(first).map(Node::operator).toList();
    }

    /** Runs one step through every operator, and returns each one's output. */
    Slice[] run() {
        Slice[] outputs = new Slice[nodes.size()];
        for (int place = 0; place < outputs.length; place++) {
            Node node = nodes.get(place);
            Slice[] inputs = new Slice[node.inputs.size()];
            for (int input = 0; input < inputs.length; input++) {
                inputs[input] = outputs[node.inputs.get(input).node()];
            }
            outputs[place] = node.operator.process(List.of(inputs));
        }
        return outputs;
    }

    long lastTimer(Predicate<String> sources) {
        long last = Bounds.NONE;
        for (Node node : nodes) {
            for (Flow input : node.inputs) {
                if (input.clocks().stream().anyMatch(sources)) {
                    last = Math.max(last, Bounds.plus(node.operator.lastTimer(), input.lag()));
                }
            }
        }
        return last;
    }
}
