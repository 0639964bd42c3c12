package pumphouse.runtime.script;

/** The ways to take a case through the engine. They must all give the same rows. */
public enum Way {
    ONE_RECORD_A_STEP(1, 1, false, 1, 1),
    LARGE_STEPS(Integer.MAX_VALUE, 1, false, 1, 1),
    DECODED_ON_TWO_THREADS(3, 2, false, 1, 1),
    RESTORED_AFTER_EACH_STEP(1, 1, true, 1, 1),
    TWO_PARTITIONS_RESTORED_AS_THREE(2, 1, true, 2, 3);

    final int stepSize;
    final int threads;
    final boolean restoresEachStep;
    private final int partitions;
    private final int restoredPartitions;

    Way(int stepSize, int threads, boolean restoresEachStep, int partitions, int restoredPartitions) {
        this.stepSize = stepSize;
        this.threads = threads;
        this.restoresEachStep = restoresEachStep;
        this.partitions = partitions;
        this.restoredPartitions = restoredPartitions;
    }

    /** The number of state partitions after so many restores. Going back and forth tests merging state too. */
    int partitionsAfter(int restores) {
        return restores % 2 == 0 ? partitions : restoredPartitions;
    }
}
