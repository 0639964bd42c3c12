package pumphouse.connectors;

import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;

/** Where to begin in a stream: with the first record that was logged at or after {@code time}. */
public record StartPoint(long time) {
    public static final StartPoint EARLIEST = new StartPoint(Long.MIN_VALUE);
    public static final StartPoint LATEST = new StartPoint(Long.MAX_VALUE);

    /** How to write one, for messages. */
    public static final String FORMS =
            "earliest, latest, or a time such as 2024-03-01 10:00:00, in UTC unless it has an offset";

    public static Optional<StartPoint> parse(String text) {
        String word = text.strip().toUpperCase(Locale.ROOT);
        if (word.equals("EARLIEST") || word.equals("LATEST")) {
            return Optional.of(word.equals("EARLIEST") ? EARLIEST : LATEST);
        }
        String time = word.length() == "2024-03-01".length() ? word + "T00:00" : word.replaceFirst(" ", "T");
        try {
            boolean hasOffset = time.matches(".*T.*[Z+-].*");
            return Optional.of(new StartPoint(OffsetDateTime.parse(hasOffset ? time : time + "Z")
                    .toInstant()
                    .toEpochMilli()));
        } catch (DateTimeParseException notATime) {
            return Optional.empty();
        }
    }
}
