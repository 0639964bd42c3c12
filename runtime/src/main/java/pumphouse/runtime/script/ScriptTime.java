package pumphouse.runtime.script;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times as a script writes them: a timestamp, or a time of day on the day of the script's clock. */
final class ScriptTime {
    static final Pattern PATTERN =
            Pattern.compile("(?:(\\d{4}-\\d\\d-\\d\\d)[ T])?(\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,3})?)?)");

    private static final DateTimeFormatter FORMAT = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT);

    private ScriptTime() {}

    static long read(Words words, long clock) {
        boolean quoted = words.sees('\'');
        String text = quoted
                ? words.text("a time")
                : words.skip(PATTERN)
                        .orElseThrow(() -> words.expected("a time, such as 10:00:20 or 2024-03-01 10:00:20"))
                        .group();
        return parse(text, clock).orElseThrow(() -> Words.invalid(words.last(), "There is no such time"));
    }

    static OptionalLong parse(String text, long clock) {
        Matcher parts = PATTERN.matcher(text);
        if (!parts.matches()) {
            return OptionalLong.empty();
        }
        try {
            LocalDate day = parts.group(1) == null
                    ? LocalDate.ofInstant(Instant.ofEpochMilli(clock), ZoneOffset.UTC)
                    : LocalDate.parse(parts.group(1));
            return OptionalLong.of(day.atTime(LocalTime.parse(parts.group(2)))
                    .toInstant(ZoneOffset.UTC)
                    .toEpochMilli());
        } catch (DateTimeParseException noSuchTime) {
            return OptionalLong.empty();
        }
    }

    static String format(long time) {
        return FORMAT.format(Instant.ofEpochMilli(time).atOffset(ZoneOffset.UTC));
    }
}
