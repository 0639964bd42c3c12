package pumphouse.benchmarks.job;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one contender did with a job.
 *
 * @param lastRowMillis when it had given its last row, on the wall clock
 */
public record Outcome(Answer answer, long lastRowMillis, List<Long> lapNanos) {
    /** Of a contender that has just finished. */
    public static Outcome of(Answer answer, Laps laps) {
        return new Outcome(answer, System.currentTimeMillis(), laps.nanos());
    }

    /** The inverse of {@link #toLine}. */
    public static Outcome parse(String line) {
        List<Long> numbers =
                Stream.of(line.strip().split(" ", -1)).map(Long::valueOf).toList();
        return new Outcome(
                new Answer(numbers.get(0), numbers.get(1)), numbers.get(2), numbers.subList(3, numbers.size()));
    }

    /** The form in which a trial tells the JVM that started it. */
    public String toLine() {
        return Stream.concat(Stream.of(answer.rows(), answer.checksum(), lastRowMillis), lapNanos.stream())
                .map(String::valueOf)
                .collect(Collectors.joining(" "));
    }
}
