package pumphouse.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import pumphouse.benchmarks.job.Job;
import pumphouse.benchmarks.job.Outcome;

/** Measures events a second in the steady state, with each contender alone on its cores. */
record Throughput(Settings settings) {
    /** On one core the JIT compiler takes about this many of the quicker contenders' laps to finish. */
    private static final int WARM_UP_LAPS = 8;

    /** Where there are several jobs, the last line gives the lowest of their ratios. */
    void report(String workload, List<Job> jobs) throws IOException, InterruptedException {

        double lowest = Double.POSITIVE_INFINITY;
        for (Job job : jobs) {
            Map<Contender, Measurement> results = measure(job);
            System.out.print(Measurement.table(job.title(), results.values()));
            if (settings.only == null) {
                lowest = Math.min(lowest, compare(results));
            }
        }
        if (settings.only == null) {
            String scope = jobs.size() > 1 ? ", at its lowest" : "";
            System.out.printf(
                    Locale.ROOT,
                    "%n%s: equal answers; Pumphouse's speed over Flink SQL's%s: %.2f%n",
                    workload,
                    scope,
                    lowest);
        }
    }

    private Map<Contender, Measurement> measure(Job job) throws IOException, InterruptedException {
        Map<Contender, Measurement> results = new EnumMap<>(Contender.class);
        for (Contender contender : settings.choose(Contender.of(job))) {

            results.put(contender, measure(job, contender, settings.javaOptions));
        }
        return results;
    }

    Measurement measure(Job job, Contender contender, List<String> javaOptions)
            throws IOException, InterruptedException {
        Trial trial = new Trial(contender, List.of(job), WARM_UP_LAPS + settings.rounds, job.lapEvents(settings.size));
        Outcome outcome = trial.runSteadily(javaOptions).get(0);
        List<Long> rounds = outcome.lapNanos().subList(WARM_UP_LAPS, trial.laps());
        return new Measurement(contender.title(), trial.lapEvents(), rounds, outcome.answer());
    }

    /** Prints the lesser ratios, and returns the one to Flink. */
    private static double compare(Map<Contender, Measurement> results) {
        Measurement ours = requireNonNull(results.get(Contender.PUMPHOUSE));
        results.values().forEach(each -> each.checkAgainst(ours.title(), ours.answer()));
        Measurement twoThreads = results.get(Contender.TWO_THREADS);
        if (twoThreads != null) {
            System.out.printf(Locale.ROOT, "Two threads are %.2f times as fast as one.%n", twoThreads.speedOver(ours));
        }
        Measurement loop = results.get(Contender.LOOP);
        double ratio = ours.speedOver(requireNonNull(results.get(Contender.FLINK)));
        if (loop != null) {
            System.out.printf(
                    Locale.ROOT,
                    "Pumphouse has %.0f%% of the loop's speed, and %.2f times Flink SQL's.%n",
                    100 * ours.speedOver(loop),
                    ratio);
        }
        return ratio;
    }
}
