package pumphouse.engine.graph;

import java.util.Set;
import pumphouse.engine.operator.Bounds;
import pumphouse.rows.Schema;

/**
 * The output of one operator in a graph, and what is known about it before any row runs.
 *
 * @param node the operator's place in the graph
 * @param ordered whether ROWTIME never goes back
 * @param onArrival whether each row's cause is the position of the record that it came from
 * @param clocks the sources whose bounds move this flow's
 * @param lag how far this flow's bound is behind theirs
 */
public record Flow(int node, Schema schema, boolean ordered, boolean onArrival, Set<String> clocks, long lag) {
    /** The flow of an operator that takes this one's rows one by one, as they come. */
    Flow passedTo(int next, Schema nextSchema) {
        return new Flow(next, nextSchema, ordered, onArrival, clocks, lag);
    }

    /** The flow of an operator that emits in time order, not always at once. */
    Flow heldBy(int next, Schema nextSchema) {
        return new Flow(next, nextSchema, true, false, clocks, lag);
    }

    /** The flow of an operator that gives rows a time of their own. */
    Flow retimedBy(int next) {
        return new Flow(next, schema, true, false, Set.of(), 0);
    }

    Flow laggingBy(long more) {
        return new Flow(node, schema, ordered, onArrival, clocks, Bounds.plus(lag, more));
    }
}
