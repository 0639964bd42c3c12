package pumphouse.benchmarks;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import pumphouse.benchmarks.flink.FlinkRun;
import pumphouse.benchmarks.job.Answer;
import pumphouse.benchmarks.job.Job;
import pumphouse.benchmarks.job.Laps;
import pumphouse.benchmarks.job.Outcome;
import pumphouse.benchmarks.job.Task;
import pumphouse.benchmarks.loop.NarrowLoop;
import pumphouse.benchmarks.loop.TrafficLoop;

/** A way to do a job. */
public enum Contender {
    PUMPHOUSE("Pumphouse", 1),
    TWO_THREADS("Pumphouse, two threads", 2),
    LOOP("Hand-written loop", 1),
    FLINK("Flink SQL", 1);

    private final String title;
    private final int cores;

    Contender(String title, int cores) {
        this.title = title;
        this.cores = cores;
    }

    /** Those that take part in a job. */
    static List<Contender> of(Job job) {
        return switch (job) {
            case TRAFFIC -> List.of(values());
            case NARROW_FEW_KEYS, NARROW_MANY_KEYS -> List.of(PUMPHOUSE, LOOP, FLINK);
            case NARROW_MOST_KEYS -> List.of(PUMPHOUSE, LOOP);
            case JOIN, STAGGER -> List.of(PUMPHOUSE, FLINK);
        };
    }

    public String title() {
        return title;
    }

    int cores() {
        return cores;
    }

    /** Does the job in this JVM. */
    Outcome run(Task job, Laps laps) throws IOException, InterruptedException, ExecutionException {
        return switch (this) {
            case PUMPHOUSE, TWO_THREADS -> Outcome.of(PumphouseRun.run(job, laps, cores), laps);
            case LOOP -> Outcome.of(byHand((Job) job, laps), laps);
            case FLINK -> FlinkRun.run(job, laps);
        };
    }

    static Answer byHand(Job job, Laps laps) throws IOException {
        return switch (job) {
            case TRAFFIC -> TrafficLoop.run(laps);
            case NARROW_FEW_KEYS -> NarrowLoop.run(laps, 1_000);
            case NARROW_MANY_KEYS -> NarrowLoop.run(laps, 1_000_000);
            case NARROW_MOST_KEYS -> NarrowLoop.run(laps, 12_000_000);
            case JOIN, STAGGER -> throw new IllegalArgumentException("no loop is written for " + job.title());
        };
    }
}
