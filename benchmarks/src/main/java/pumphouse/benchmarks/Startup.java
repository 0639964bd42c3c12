package pumphouse.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import pumphouse.benchmarks.job.Answer;
import pumphouse.benchmarks.job.Job;
import pumphouse.benchmarks.job.Places;

/** Measures the wait for the answer to one minute of traffic, from launch, with every core free to use. */
record Startup(Settings settings) {
    void report() throws IOException, InterruptedException {
        List<Measurement> results = new ArrayList<>();
        for (Contender contender : settings.choose(List.of(Contender.PUMPHOUSE, Contender.FLINK))) {
            results.add(
                    contender == Contender.FLINK
                            ? flink()
                            : CommandRun.measure(contender.title(), 1, settings.rounds, settings.javaOptions));
        }
        System.out.print(Measurement.table("startup", results));
        if (settings.only == null) {
            Measurement ours = results.get(0);
            Measurement flink = results.get(1);
            ours.checkAgainst(flink.title(), flink.answer());
            System.out.printf(
                    Locale.ROOT,
                    "%nstartup: equal answers; Flink SQL's time over Pumphouse's: %.2f%n",
                    ours.speedOver(flink));
        }
    }

    /** Flink's clock stops at its last row, so the time that its cluster takes to stop is not held against it. */
    private Measurement flink() throws IOException, InterruptedException {
        System.err.println("running " + Contender.FLINK.title());
        Trial trial = new Trial(Contender.FLINK, List.of(Job.TRAFFIC), 1, Places.COUNT);
        List<String> options = Stream.concat(Stream.of("-XX:+UseParallelGC"), settings.javaOptions.stream())
                .toList();
        Answer answer = trial.run(List.of(), options).get(0).answer();
        List<Long> nanos = new ArrayList<>();
        for (int round = 0; round < settings.rounds; round++) {
            long launch = System.currentTimeMillis();
            nanos.add(TimeUnit.MILLISECONDS.toNanos(
                    trial.run(List.of(), options).get(0).lastRowMillis() - launch));
        }
        return new Measurement(Contender.FLINK.title(), trial.lapEvents(), nanos, answer);
    }
}
