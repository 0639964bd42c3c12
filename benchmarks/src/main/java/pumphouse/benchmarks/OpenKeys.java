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
    /** A window takes {@code laps}. The first {@code warmUp} windows are not timed. */
    private record Windows(Job job, int laps, int warmUp, int timed) {
        int count() {
            return warmUp + timed;
        }
    }

    private static final Windows FEWER = new Windows(Job.NARROW_MANY_KEYS, 1, 3, 6);
    private static final Windows MORE = new Windows(Job.NARROW_MOST_KEYS, 12, 1, 2);

    void report() throws IOException, InterruptedException {
        settings.choose(List.of(Contender.PUMPHOUSE));
        Measurement fewer = measure(FEWER);
        Measurement more = measure(MORE);
        System.out.print(Measurement.table("keys, 4 GB heap", List.of(fewer, more)));
        System.out.printf(
                Locale.ROOT,
                "%nkeys: the hand-written loop's answers; the speed with %,d keys open over that with %,d: %.2f%n",
                more.answer().rows() / MORE.count(),
                fewer.answer().rows() / FEWER.count(),
                more.eventsPerSecond() / fewer.eventsPerSecond());
    }

    private Measurement measure(Windows windows) throws IOException, InterruptedException {
        Job job = windows.job;
        int laps = windows.count() * windows.laps;
        int lapEvents = job.lapEvents(settings.size);
        Outcome outcome = new Trial(Contender.PUMPHOUSE, List.of(job), laps, lapEvents)
                .runSteadily(settings.javaOptions)
                .get(0);
        Measurement measurement = Measurement.ofAllLaps(job.title(), lapEvents, outcome, windows.warmUp * windows.laps);
        measurement.checkAgainst(Contender.LOOP.title(), Contender.byHand(job, job.laps(laps, lapEvents)));
        return measurement;
    }
}
