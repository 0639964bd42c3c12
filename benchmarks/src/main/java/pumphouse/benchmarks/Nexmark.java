package pumphouse.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import pumphouse.benchmarks.job.NexmarkQuery;
import pumphouse.benchmarks.job.Outcome;

/**
 * Runs the queries of Nexmark through Pumphouse and then through Flink SQL, each engine in one JVM on one core.
 *
 * <p>Each makes two passes over them. In the first the JIT is still taking up to half of that core, so the second counts.
 */
record Nexmark(Settings settings, List<NexmarkQuery> queries) {
    private static final int WARM_UP_LAPS = 10;
    private static final int LAP_EVENTS = 200_000;

    void report() throws IOException, InterruptedException {
        Map<Contender, List<Measurement>> results = new EnumMap<>(Contender.class);
        for (Contender contender : settings.choose(List.of(Contender.PUMPHOUSE, Contender.FLINK))) {
            results.put(contender, measure(contender));
        }
        if (settings.only != null) {
            results.forEach((contender, each) -> System.out.print(Measurement.table(contender.title(), each)));
        } else {
            compare(requireNonNull(results.get(Contender.PUMPHOUSE)), requireNonNull(results.get(Contender.FLINK)));
        }
    }

    private List<Measurement> measure(Contender contender) throws IOException, InterruptedException {
        int lapEvents = (int) Math.max(1, Math.round(LAP_EVENTS * settings.size));
        List<NexmarkQuery> twice =
                Stream.concat(queries.stream(), queries.stream()).toList();
        List<Outcome> outcomes = new Trial(contender, twice, WARM_UP_LAPS + settings.rounds, lapEvents)
                .runSteadily(settings.javaOptions);
        return IntStream.range(0, twice.size())
                .mapToObj(query ->
                        Measurement.ofAllLaps(twice.get(query).title(), lapEvents, outcomes.get(query), WARM_UP_LAPS))
                .toList();
    }

    /** Prints a table in Markdown. */
    private void compare(List<Measurement> ours, List<Measurement> flinks) {
        System.out.printf("%n| Events a second, on one core | Pumphouse | Flink SQL | Ratio |%n|---|---|---|---|%n");
        DoubleSummaryStatistics firstPass = new DoubleSummaryStatistics();
        DoubleSummaryStatistics logarithms = new DoubleSummaryStatistics();
        for (int run = 0; run < ours.size(); run++) {
            Measurement our = ours.get(run);
            Measurement flink = flinks.get(run);
            our.checkAgainst(Contender.FLINK.title(), flink.answer());
            if (run < queries.size()) {
                firstPass.accept(Math.log(our.speedOver(flink)));
                continue;
            }
            logarithms.accept(Math.log(our.speedOver(flink)));
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %,.0f | %,.0f | %.1f |%n",
                    our.title(),
                    our.eventsPerSecond(),
                    flink.eventsPerSecond(),
                    our.speedOver(flink));
        }
        System.out.printf(
                Locale.ROOT,
                "%nIn the first pass the geometric mean was %.2f.%n"
                        + "nexmark: equal answers; Pumphouse's speed over Flink SQL's is at its lowest %.2f, and in the geometric mean: %.2f%n",
                Math.exp(firstPass.getAverage()),
                Math.exp(logarithms.getMin()),
                Math.exp(logarithms.getAverage()));
    }
}
