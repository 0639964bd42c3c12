package pumphouse.engine.operator;

import java.util.List;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;

/**
 * One stage of a running application.
 *
 * <p>It is called once for each step, even where no row reaches it, and emits everything that the step allows. It is
 * confined to one thread, never blocks and reads no clock.
 */
@FunctionalInterface
public interface Operator {
    Slice process(List<Slice> inputs);

    /** The bound at which everything that waits here has been emitted, or {@link Bounds#NONE} if nothing waits. */
    default long lastTimer() {
        return Bounds.NONE;
    }

    /** About how much memory its state takes. */
    default long bytes() {
        return 0;
    }

    /** Fixes the state as it is between two steps, without copying it. */
    default Frozen freeze() {
        return Frozen.NOTHING;
    }

    /** Gives a new operator the state that one made from the same plan had frozen. */
    default void restore(SavedState state) {}
}
