package pumphouse.benchmarks;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import pumphouse.benchmarks.job.Answer;
import pumphouse.benchmarks.job.Outcome;

/** How long each round took a contender, and what it answered. */
record Measurement(String title, long eventsPerRound, List<Long> roundNanos, Answer answer) {
    /** All the laps after the first {@code warmUpLaps} as one round, so that work which only some laps have is counted. */
    static Measurement ofAllLaps(String title, long lapEvents, Outcome outcome, int warmUpLaps) {
        List<Long> laps =
                outcome.lapNanos().subList(warmUpLaps, outcome.lapNanos().size());
        long nanos = laps.stream().mapToLong(Long::longValue).sum();
        return new Measurement(title, lapEvents * laps.size(), List.of(nanos), outcome.answer());
    }

    double eventsPerSecond() {
        return eventsPerRound / seconds();
    }

    /** The median round. */
    double seconds() {
        List<Long> sorted = roundNanos.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2e9;
    }

    /** How many times as fast as {@code other} this is. */
    double speedOver(Measurement other) {
        return other.seconds() / seconds();
    }

    /** Throws {@link BenchmarkFailure} unless the answer is that of {@code other}, and has rows. */
    void checkAgainst(String other, Answer expected) {
        if (!answer.equals(expected)) {
            throw new BenchmarkFailure(
                    "The answers differ: " + title + " gives " + answer + " and " + other + " gives " + expected);
        }
        if (answer.rows() == 0) {
            throw new BenchmarkFailure("There are no rows to compare: use a larger --size");
        }
    }

    static String table(String heading, Collection<Measurement> measurements) {
        StringBuilder table = new StringBuilder(String.format(
                Locale.ROOT,
                "%n%-28s %12s %12s %9s %17s %12s  %s%n",
                heading,
                "events/round",
                "events/s",
                "median s",
                "range s",
                "rows",
                "checksum"));
        for (Measurement each : measurements) {
            table.append(String.format(
                    Locale.ROOT,
                    "%-28s %,12d %,12.0f %9.3f %8.3f-%-8.3f %,12d  %016x%n",
                    each.title,
                    each.eventsPerRound,
                    each.eventsPerSecond(),
                    each.seconds(),
                    Collections.min(each.roundNanos) / 1e9,
                    Collections.max(each.roundNanos) / 1e9,
                    each.answer.rows(),
                    each.answer.checksum()));
        }
        return table.toString();
    }
}
