package pumphouse.engine.graph;

import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import pumphouse.engine.Setup;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.InterleaveOperator;
import pumphouse.engine.operator.KeyedOperator;
import pumphouse.engine.operator.KeyedStage;
import pumphouse.engine.operator.Operator;
import pumphouse.engine.operator.Rejections;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.time.ReorderOperator;
import pumphouse.engine.window.TwoPhaseTumble;
import pumphouse.rows.Schema;

/** The ways of adding one part's operators to a circuit. */
record Wiring(Circuit circuit, Setup setup, StepContext context, ErrorLog errors, String pump, Tallies tallies) {
    /** The same part, in a circuit of its own. */
    Wiring apart() {
        return new Wiring(new Circuit(false), setup, context, errors, pump, tallies);
    }

    /** Where an operator sends the rows of its input that fail. */
    Rejections rejecting(Flow input) {
        return errors.rejections(reporter(""), input.schema(), input.onArrival());
    }

    ErrorLog.Reporter reporter(String origin) {
        return new ErrorLog.Reporter(pump, tallies, origin);
    }

    /** Adds a stream that has no input, and whose time has already ended, so that it holds nothing back. */
    Flow constant(Schema schema, Operator operator) {
        return new Flow(circuit.add(operator), schema, true, false, Set.of(), 0);
    }

    /** Adds an operator that takes rows as they come, in any order. */
    Flow passThrough(Flow input, Schema schema, Operator operator) {
        return input.passedTo(circuit.add(operator, input), schema);
    }

    /** Adds an operator that needs its rows in time order, and has no key. */
    Flow unkeyed(Flow input, Schema schema, Operator operator) {
        Flow ordered = inTimeOrder(input, List.of());
        return ordered.heldBy(circuit.add(operator, ordered), schema);
    }

    /** Adds an operator that needs its rows in time order. With no {@code keys} it has one partition. */
    Flow keyed(Flow input, List<Integer> keys, Schema schema, Supplier<KeyedOperator> partition) {
        Flow ordered = inTimeOrder(input, keys);
        return ordered.heldBy(circuit.add(stage(ordered, keys, schema, partition), ordered), schema);
    }

    /** Adds a keyed operator that gives one row for each, at once, in whatever order they come. */
    Flow keyedAsTheyCome(Flow input, List<Integer> keys, Schema schema, Supplier<KeyedOperator> partition) {
        return passThrough(input, schema, stage(input, keys, schema, partition));
    }

    /** Adds a window that has no key to divide it by, in such a way that most of its work can be divided all the same. */
    Flow inTwoPhases(Flow input, TwoPhaseTumble window) {
        Flow salted = circuit.describe(
                passThrough(input, window.salted(), inputs -> window.salt(inputs.get(0), context.logClock())),
                Trait.eachRow(List.of()));
        if (!salted.ordered()) {
            Operator reorder = new ReorderOperator(window.salted(), window.saltedKeys(), rejecting(input));
            salted = salted.heldBy(circuit.add(reorder, salted), window.salted());
        }
        Flow partial = circuit.describe(
                keyed(salted, window.saltedKeys(), window.partial(), window::firstPhase), Trait.FIRST_PHASE);
        return keyed(partial, List.of(), window.result(), window::secondPhase);
    }

    private KeyedStage stage(Flow input, List<Integer> keys, Schema schema, Supplier<KeyedOperator> partition) {
        List<KeyedOperator> partitions = Stream.generate(partition)
                .limit(keys.isEmpty() ? 1 : setup.partitions())
                .toList();
        return new KeyedStage(input.schema(), keys, schema, partitions, errors.rejections(reporter(""), schema, false));
    }

    Flow inTimeOrder(Flow input, List<Integer> keys) {
        return input.ordered()
                ? input
                : input.heldBy(
                        circuit.add(new ReorderOperator(input.schema(), keys, rejecting(input)), input),
                        input.schema());
    }

    /**
     * Merges flows into one. Flows in event time that nothing has ordered yet are merged as they arrive, so no row waits
     * or is late. Otherwise the merge is by ROWTIME.
     */
    Flow merge(List<Flow> flows, Schema schema) {
        if (flows.isEmpty()) {
            return constant(
                    schema,
                    inputs -> Slice.empty(schema, Bounds.constant(context.step().size(), Bounds.END)));
        }
        if (flows.size() == 1) {
            return flows.get(0).passedTo(flows.get(0).node(), schema);
        }
        if (flows.stream().noneMatch(Flow::ordered)) {
            return interleave(flows, schema);
        }
        List<Flow> ordered =
                flows.stream().map(flow -> inTimeOrder(flow, List.of())).toList();
        return inTimeOrder(interleave(ordered, schema), List.of());
    }

    Flow interleave(List<Flow> flows, Schema schema) {
        return new Flow(
                circuit.add(new InterleaveOperator(schema), flows.toArray(Flow[]::new)),
                schema,
                false,
                flows.stream().allMatch(Flow::onArrival),
                flows.stream().flatMap(flow -> flow.clocks().stream()).collect(Collectors.toUnmodifiableSet()),
                flows.stream().mapToLong(Flow::lag).max().orElseThrow());
    }
}
