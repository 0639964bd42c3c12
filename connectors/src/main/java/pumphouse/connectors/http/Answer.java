package pumphouse.connectors.http;

import java.net.http.HttpHeaders;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import pumphouse.connectors.TryAgain;

/**
 * What a server answered.
 *
 * @param body cut one byte after the limit, if it was longer
 */
public record Answer(int status, HttpHeaders headers, byte[] body) {
    private static final int LONGEST_QUOTE = 200;
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);

    public boolean isSuccess() {
        return status / 100 == 2;
    }

    public Optional<String> header(String name) {
        return headers.firstValue(name);
    }

    public String text() {
        return new String(body, StandardCharsets.UTF_8).strip();
    }

    /** The status and the first words of the body. No word is cut, since half a secret would not be known and hidden. */
    public String summary(String who) {
        String text =
                header("Content-Encoding").isPresent() || text().startsWith("<") ? "" : text().replaceAll("\\s+", " ");
        String quote = text.length() <= LONGEST_QUOTE
                ? text
                : text.substring(0, text.lastIndexOf(' ', LONGEST_QUOTE) + 1) + "…";
        return who + " answered " + status + (quote.isEmpty() ? "" : ": " + quote);
    }

    /** This answer as a failure, to be tried again no sooner than its Retry-After says. */
    public TryAgain asFailure(String who, Instant now) {
        Duration asked = header("Retry-After")
                .filter(seconds -> seconds.matches("\\d{1,15}"))
                .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
                .or(() -> time("Retry-After")
                        .map(due -> Duration.between(time("Date").orElse(now), due)))
                .filter(wait -> !wait.isNegative())
                .orElse(Duration.ZERO);
        return new TryAgain(summary(who), asked.compareTo(LONGEST_WAIT) < 0 ? asked : LONGEST_WAIT);
    }

    /** Empty if the header is absent, or is no date. */
    Optional<Instant> time(String name) {
        try {
            return header(name).map(date -> DateTimeFormatter.RFC_1123_DATE_TIME.parse(date, Instant::from));
        } catch (DateTimeParseException malformed) {
            return Optional.empty();
        }
    }
}
