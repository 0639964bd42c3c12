package pumphouse.benchmarks.server;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import pumphouse.benchmarks.job.Answer;

/** Invented taxi fares in CSV or JSON, with the columns of New York's data. The same ones come each time. */
final class Fares {
    /** As in the real data, about one ride in 44 has no position. */
    private static final int ONE_ASTRAY_IN = 44;

    private static final int MILLIONTHS = 1_000_000;
    private static final LocalDateTime FIRST = LocalDateTime.of(2015, 3, 1, 0, 0);
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private final SplittableRandom random = new SplittableRandom(1);
    private final String[] times = IntStream.range(0, 86_400)
            .mapToObj(second -> TIME.format(FIRST.plusSeconds(second)))
            .toArray(String[]::new);
    private final StringBuilder text = new StringBuilder();
    private final boolean json;
    private long made;
    private long inNewYork;

    Fares(boolean json) {
        this.json = json;
    }

    byte[] next() {
        boolean astray = random.nextInt(ONE_ASTRAY_IN) == 0;
        inNewYork += astray ? 0 : 1;
        text.setLength(0);
        field("key").append(++made);
        field("fare_amount").append(3 + random.nextInt(60)).append('.').append(random.nextInt(10));
        String quote = json ? "\"" : "";
        field("pickup_datetime")
                .append(quote)
                .append(times[random.nextInt(times.length)])
                .append(quote);
        addPoint("pickup_longitude", "pickup_latitude", false);
        addPoint("dropoff_longitude", "dropoff_latitude", astray);
        field("passenger_count").append(1 + random.nextInt(6)).append(json ? "}" : "");
        return text.toString().getBytes(StandardCharsets.US_ASCII);
    }

    /** How many of those so far start and end in New York. */
    long inNewYork() {
        return inNewYork;
    }

    /** Adds a result's names and values. The engines spell equal numbers differently, and only one writes zero milliseconds. */
    static void addTo(Answer.Builder answer, byte[] ride) throws IOException {
        try (JsonParser tokens = Endpoint.JSON.createParser(ride).enable(JsonParser.Feature.USE_FAST_DOUBLE_PARSER)) {
            for (JsonToken token = tokens.nextToken(); token != null; token = tokens.nextToken()) {
                if (token.isNumeric()) {
                    answer.add(Double.doubleToLongBits(tokens.getDoubleValue()));
                } else {
                    String word = tokens.getText();
                    answer.add(word.endsWith(".000") ? word.substring(0, word.length() - ".000".length()) : word);
                }
            }
        }
        answer.endRow();
    }

    private StringBuilder field(String name) {
        if (!text.isEmpty()) {
            text.append(',');
        } else if (json) {
            text.append('{');
        }
        return json ? text.append('"').append(name).append("\":") : text;
    }

    private void addPoint(String longitude, String latitude, boolean astray) {
        field(longitude);
        addDegrees(astray ? 0 : -random.nextInt(73_750_000, 74_050_000));
        field(latitude);
        addDegrees(astray ? 0 : random.nextInt(40_600_000, 40_880_000));
    }

    /** The added million keeps the fraction's leading zeros, and its own digit becomes the point. */
    private void addDegrees(int millionths) {
        int point = text.append(millionths / MILLIONTHS).length();
        text.append(MILLIONTHS + Math.abs(millionths % MILLIONTHS)).setCharAt(point, '.');
    }
}
