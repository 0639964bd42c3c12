package pumphouse.sql.plan;

import java.util.List;

/** A function of a whole stream, called with a cursor. Column numbers are the cursor's. */
public sealed interface TableFunction {
    /** Appends an INTEGER rank within each run of equal ROWTIME. A {@code maxIdle} or {@code outputMax} of 0 is none. */
    record GroupRank(int rankBy, boolean descending, OutputOrder outputOrder, long maxIdle, int outputMax)
            implements TableFunction {}

    /** The order in which {@link GroupRank} emits a run. */
    enum OutputOrder {
        ASCENDING,
        DESCENDING,
        ARRIVAL
    }

    /** Appends ANOMALY_SCORE and, if {@code explained}, ANOMALY_EXPLANATION. Dimensions are numbers of any type. */
    record RandomCutForest(
            List<Integer> dimensions,
            int trees,
            int sampleSize,
            int timeDecay,
            int shingleSize,
            boolean explained,
            boolean directional)
            implements TableFunction {}

    /** Appends HOTSPOTS_RESULT. Dimensions are numbers of any type. */
    record Hotspots(List<Integer> dimensions, int windowSize, double scanRadius, int minimumPoints)
            implements TableFunction {}
}
