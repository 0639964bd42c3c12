package pumphouse.benchmarks;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import pumphouse.benchmarks.loop.TrafficLoop;

/** Measures how the command's time grows with its input, in a heap far smaller than that input. */
record Scale(Settings settings) {
    private static final int MINUTES = 50;

    void report() throws IOException, InterruptedException {
        settings.choose(List.of(Contender.PUMPHOUSE));
        int minutes = (int) Math.max(1, Math.round(MINUTES * settings.size));
        Measurement once = measure("Pumphouse, 1x", minutes);
        Measurement tenfold = measure("Pumphouse, 10x", 10 * minutes);
        System.out.print(Measurement.table("scale, 256 MB heap", List.of(once, tenfold)));
        System.out.printf(
                Locale.ROOT,
                "%nscale: the hand-written loop's answers; the time for ten times the input over the time for once: %.2f%n",
                once.speedOver(tenfold));
    }

    private Measurement measure(String title, int minutes) throws IOException, InterruptedException {
        List<String> options = Stream.concat(Stream.of("-Xmx256m"), settings.javaOptions.stream())
                .toList();
        Measurement measurement = CommandRun.measure(title, minutes, settings.rounds, options);
        measurement.checkAgainst(Contender.LOOP.title(), TrafficLoop.run(CommandRun.events(minutes)));
        return measurement;
    }
}
