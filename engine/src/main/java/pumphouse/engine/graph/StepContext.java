package pumphouse.engine.graph;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Replay;
import pumphouse.engine.Step;
import pumphouse.engine.Withholding;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.Rejections;
import pumphouse.engine.operator.Slice;
import pumphouse.rows.RowException;

/** The step that is going through a graph, for the few operators that need more than their inputs. */
public final class StepContext {
    private Step step = new Step(1, new long[1], List.of());
    private Phase phase = Phase.RECORDS;
    private @Nullable Replay replay;
    private @Nullable Withholding withholding;
    private long uptimeOrigin;
    private boolean first;

    /** What a step stands for. */
    public enum Phase {
        /** Records, or just the passing of time. */
        RECORDS,
        /** No more records will come, so none need be waited for. */
        DRAIN,
        /** Time ends, which closes every window. */
        END
    }

    /**
     * Starts a step.
     *
     * @param uptimeOrigin the log's time less the application's uptime
     * @param first whether the application has had no step before, in this process or another
     */
    public void begin(Step step, Phase phase, @Nullable Replay replay, long uptimeOrigin, boolean first) {
        this.step = step;
        this.phase = phase;
        this.replay = replay;
        this.uptimeOrigin = uptimeOrigin;
        this.first = first;
    }

    /** It holds for every later step. */
    public void withhold(Withholding rows) {
        withholding = rows;
    }

    /** The rows of {@code slice} that are not withheld there. The others go to {@code rejections}. */
    Slice sifted(Slice slice, String pump, String stream, Rejections rejections) {
        Withholding.Sieve sieve = withholding == null ? null : withholding.at(pump, stream, rejections);
        if (sieve == null) {
            return slice;
        }
        int[] kept = new int[slice.size()];
        int count = 0;
        for (int row = 0; row < slice.size(); row++) {
            RowException reason = sieve.reasonAgainst(slice.rows(), row, step.logTimes()[slice.causes()[row]]);
            if (reason == null) {
                kept[count++] = row;
            } else {
                rejections.reject(slice, row, reason);
            }
        }
        return slice.gather(kept, count);
    }

    Step step() {
        return step;
    }

    Phase phase() {
        return phase;
    }

    @Nullable
    Replay replay() {
        return replay;
    }

    boolean isFirst() {
        return first;
    }

    long uptimeAt(int position) {
        return step.logTimes()[position] - uptimeOrigin;
    }

    /** The bounds of a stream whose time is the log's. */
    Bounds logBounds() {
        return phase == Phase.END ? Bounds.constant(step.size(), Bounds.END) : logClock();
    }

    Bounds logClock() {
        return new Bounds(step.size(), step.logTimes());
    }

    Step.@Nullable Arrivals arrivalsOf(String source) {
        for (Step.Arrivals arrivals : step.arrivals()) {
            if (arrivals.source().equals(source)) {
                return arrivals;
            }
        }
        return null;
    }
}
