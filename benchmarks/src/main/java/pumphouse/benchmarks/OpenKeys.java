package pumphouse.benchmarks;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import pumphouse.benchmarks.job.Job;
import pumphouse.benchmarks.job.Outcome;

/**
 * Measures how the speed of {@code narrow} falls from a million keys to over ten million, in one size of heap. Each is
 * timed over whole windows, from the close of one to the close of another, and checked against the hand-written loop.
 */
record OpenKeys(Settings settings) {
    void report() throws IOException, InterruptedException {
        settings.choose(List.of(Contender.PUMPHOUSE));
        Measurement million = measure(Job.NARROW_MANY_KEYS, 1, 3, 6);
        Measurement tenMillion = measure(Job.NARROW_MOST_KEYS, 12, 1, 2);
        System.out.print(Measurement.table("keys, 4 GB heap", List.of(million, tenMillion)));
        System.out.printf(
                Locale.ROOT,
                "%nkeys: the hand-written loop's answers; the speed with %,d keys open over that with %,d: %.2f%n",
                tenMillion.answer().rows() / 3,
                million.answer().rows() / 9,
                tenMillion.eventsPerSecond() / million.eventsPerSecond());
    }

    private Measurement measure(Job job, int lapsPerWindow, int warmUpWindows, int timedWindows)
            throws IOException, InterruptedException {
        int laps = (warmUpWindows + timedWindows) * lapsPerWindow;
        int lapEvents = job.lapEvents(settings.size);
        Outcome outcome = new Trial(Contender.PUMPHOUSE, List.of(job), laps, lapEvents)
                .runSteadily(settings.javaOptions)
                .get(0);
        Measurement measurement = Measurement.ofAllLaps(job.title(), lapEvents, outcome, warmUpWindows * lapsPerWindow);
        measurement.checkAgainst(Contender.LOOP.title(), Contender.byHand(job, job.laps(laps, lapEvents)));
        return measurement;
    }
}
