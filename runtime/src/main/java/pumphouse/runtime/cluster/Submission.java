package pumphouse.runtime.cluster;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pumphouse.log.StreamLog;

/**
 * An application's last job on Flink. It is stored before the job is submitted, so no job runs that the cluster does not know.
 *
 * @param job Flink's id for it
 * @param from what it was restored from; once it has ended, what the next one is to be restored from
 * @param problem why the last try to submit or replace it failed
 */
record Submission(
        int version,
        String job,
        long lineage,
        long generation,
        int parallelism,
        Phase phase,
        @Nullable Savepoint from,
        @Nullable String problem) {
    static final int FORMAT_VERSION = 1;

    private static final String KEYS = "submission/";

    enum Phase {
        /** Flink may or may not have it. */
        INTENDED,
        ACCEPTED,
        ENDED
    }

    /** A savepoint or a checkpoint, and the generation whose job took it. */
    record Savepoint(String path, long generation) {}

    static Optional<Submission> find(StreamLog log, String application) {
        return log.value(keyOf(application))
                .map(stored -> VersionedJson.read(stored, Submission.class, FORMAT_VERSION, "An application's job"));
    }

    static String keyOf(String application) {
        return KEYS + application;
    }

    boolean hasEnded() {
        return phase == Phase.ENDED;
    }

    Submission in(Phase next, @Nullable Savepoint savepoint) {
        return new Submission(version, job, lineage, generation, parallelism, next, savepoint, null);
    }

    Submission withProblem(@Nullable String why) {
        return new Submission(version, job, lineage, generation, parallelism, phase, from, why);
    }
}
