package pumphouse.benchmarks.server;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import pumphouse.benchmarks.BenchmarkFailure;

/** Fills the view {@code temperature} with a bin for each sensor every five minutes, and times questions about it. */
final class Places {
    private static final String DIGITS = "0123456789bcdefghjkmnpqrstuvwxyz";
    private static final List<String> REGIONS = List.of("u14", "u15", "u1h", "u1k");
    private static final int SENSORS = 5_000;
    private static final int ROUNDS = 2_000;
    private static final int ROUNDS_AN_HOUR = 12;
    private static final int UNTIMED = 20;
    private static final int TIMED = 100;
    private static final Instant START = Instant.parse("2024-01-01T00:00:00Z");
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Endpoint endpoint;
    private final int rounds;
    private final SplittableRandom random = new SplittableRandom(1);
    private final List<String> cells;

    /** A path, and how many readings its answer must count. */
    private record Question(String path, long readings) {}

    Places(Endpoint endpoint, double size) {
        this.endpoint = endpoint;
        rounds = (int) Math.max(ROUNDS_AN_HOUR, Math.round(ROUNDS * size));
        cells = Stream.generate(() -> randomCell(7)).distinct().limit(SENSORS).toList();
    }

    /** Returns the number of bins, once they all show. */
    long fill() throws IOException {
        endpoint.createStream("sensors", Readings.SHARDS);
        endpoint.deploy("temperature");
        AtomicInteger next = new AtomicInteger();
        Senders.start(sender -> {
                    for (int round = next.getAndIncrement(); round < rounds; round = next.getAndIncrement()) {
                        endpoint.putLines("sensors", readingsOf(round));
                    }
                })
                .join();
        long bins = (long) rounds * SENSORS;
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (readingsIn(endpoint.get("/api/tables/temperature/history?step=year")) < bins) {
            if (System.nanoTime() > deadline) {
                throw new BenchmarkFailure("The view does not show every reading");
            }
            Senders.waitUntil(System.nanoTime() + Duration.ofSeconds(2).toNanos());
        }
        return bins;
    }

    /** Two cells of four characters, by the hour, over the whole time. */
    double historyMillis() {
        return p95Millis(() -> {
            String first = randomCell(4);
            String second = randomCell(4);
            long sensors = cells.stream()
                    .filter(cell -> cell.startsWith(first) || cell.startsWith(second))
                    .count();
            return new Question("history?step=hour&geohashes=" + first + "," + second, sensors * rounds);
        });
    }

    /** Every cell of five characters, in any one hour. */
    double snapshotMillis() {
        return p95Millis(() -> new Question(
                "snapshot?step=hour&precision=5&at="
                        + START.plus(Duration.ofHours(random.nextInt(rounds / ROUNDS_AN_HOUR))),
                SENSORS * ROUNDS_AN_HOUR));
    }

    double wholeHistoryMillis() {
        return nanosOf(new Question("history?step=day", (long) SENSORS * rounds)) / 1e6;
    }

    private double p95Millis(Supplier<Question> questions) {
        long[] nanos = Stream.generate(questions)
                .limit(UNTIMED + TIMED)
                .mapToLong(this::nanosOf)
                .toArray();
        return Latency.millisAt(Arrays.stream(nanos).skip(UNTIMED).sorted().toArray(), 95);
    }

    private long nanosOf(Question question) {
        long start = System.nanoTime();
        byte[] answer = endpoint.get("/api/tables/temperature/" + question.path());
        long nanos = System.nanoTime() - start;
        if (readingsIn(answer) != question.readings()) {
            throw new BenchmarkFailure(
                    question.path() + " counts " + readingsIn(answer) + " readings of " + question.readings());
        }
        return nanos;
    }

    private static long readingsIn(byte[] answer) {
        try {
            return Endpoint.JSON.readTree(answer).findValues("readings").stream()
                    .mapToLong(JsonNode::asLong)
                    .sum();
        } catch (IOException notJson) {
            throw new UncheckedIOException(notJson);
        }
    }

    private byte[] readingsOf(int round) {
        SplittableRandom weather = new SplittableRandom(round);
        long time = START.toEpochMilli() + round * Duration.ofHours(1).toMillis() / ROUNDS_AN_HOUR;
        StringBuilder lines = new StringBuilder();
        for (String cell : cells) {
            lines.append("{\"geohash\":\"")
                    .append(cell)
                    .append("\",\"millis\":")
                    .append(time);
            lines.append(",\"celsius\":")
                    .append(weather.nextInt(30))
                    .append('.')
                    .append(weather.nextInt(10))
                    .append("}\n");
        }
        return lines.toString().getBytes(StandardCharsets.UTF_8);
    }

    private String randomCell(int length) {
        StringBuilder cell = new StringBuilder(REGIONS.get(random.nextInt(REGIONS.size())));
        while (cell.length() < length) {
            cell.append(DIGITS.charAt(random.nextInt(DIGITS.length())));
        }
        return cell.toString();
    }
}
