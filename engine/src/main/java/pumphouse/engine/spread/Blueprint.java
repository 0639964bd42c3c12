package pumphouse.engine.spread;

import java.util.List;
import java.util.Set;
import pumphouse.engine.Part;
import pumphouse.engine.Setup;
import pumphouse.engine.graph.OpenGraph;
import pumphouse.sql.plan.Plan;

/**
 * What each task of an application is made from.
 *
 * @param generation rises whenever the plan is changed
 * @param kept the parts that may take their state from an earlier generation: see {@link Moves}
 */
public record Blueprint(
        Plan plan, Setup setup, List<? extends Tap> taps, Places places, long generation, Set<Part> kept) {
    /** Says where a record is, for a message. */
    @FunctionalInterface
    public interface Places {
        String of(int lane, long offset);
    }

    public Cut cut() {
        return new Cut(
                new OpenGraph(plan, setup), taps.stream().map(Tap::stream).toList());
    }
}
