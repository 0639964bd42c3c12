package pumphouse.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import pumphouse.benchmarks.job.NexmarkQuery;
import pumphouse.benchmarks.job.Outcome;

/** Runs the queries of Nexmark through Pumphouse and then through Flink SQL, each engine in one JVM on one core. */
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
        List<Outcome> outcomes = new Trial(contender, queries, WARM_UP_LAPS + settings.rounds, lapEvents)
                .runSteadily(settings.javaOptions);
        return IntStream.range(0, queries.size())
                .mapToObj(query ->
                        Measurement.ofAllLaps(queries.get(query).title(), lapEvents, outcomes.get(query), WARM_UP_LAPS))
                .toList();
    }

    /** Prints a table in Markdown. */
    private void compare(List<Measurement> ours, List<Measurement> flinks) {
        System.out.printf("%n| Events a second, on one core | Pumphouse | Flink SQL | Ratio |%n|---|---|---|---|%n");
        DoubleSummaryStatistics logarithms = new DoubleSummaryStatistics();
        for (int query = 0; query < queries.size(); query++) {
            Measurement our = ours.get(query);
            Measurement flink = flinks.get(query);
            our.checkAgainst(Contender.FLINK.title(), flink.answer());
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
                "%nnexmark: equal answers; Pumphouse's speed over Flink SQL's is at its lowest %.2f, and in the geometric mean: %.2f%n",
                Math.exp(logarithms.getMin()),
                Math.exp(logarithms.getAverage()));
    }
}
