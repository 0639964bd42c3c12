package pumphouse.store.rollup;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pumphouse.store.Dialect;

/** A length of time, which cuts a clock's time into bins. They count from 1970, and weeks begin on Monday. */
public record Step(int count, ChronoUnit unit) {
    /** How to write one, for messages. */
    public static final String FORMS = "second, minute, hour, day, week, month or year, or a length such as 15m or 6h";

    private static final Pattern FORM = Pattern.compile("([1-9]\\d{0,3})? ?([a-z]+)");
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "s|seconds?", ChronoUnit.SECONDS,
            "m|min|minutes?", ChronoUnit.MINUTES,
            "h|hours?", ChronoUnit.HOURS,
            "d|days?", ChronoUnit.DAYS,
            "w|weeks?", ChronoUnit.WEEKS,
            "months?", ChronoUnit.MONTHS,
            "years?", ChronoUnit.YEARS);
    private static final LocalDateTime EPOCH = LocalDateTime.of(1970, 1, 1, 0, 0);
    private static final LocalDateTime FIRST_MONDAY = EPOCH.plusDays(4);

    public static Optional<Step> parse(String text) {
        Matcher form = FORM.matcher(text.toLowerCase(Locale.ROOT));
        if (!form.matches()) {
            return Optional.empty();
        }
        int count = form.group(1) == null ? 1 : Integer.parseInt(form.group(1));
        return UNITS.entrySet().stream()
                .filter(unit -> form.group(2).matches(unit.getKey()))
                .findAny()
                .map(unit -> new Step(count, unit.getValue()));
    }

    /** The start of the bin that holds {@code time}. */
    LocalDateTime floor(LocalDateTime time) {
        if (countsMonths()) {
            long months = 12L * (time.getYear() - EPOCH.getYear()) + time.getMonthValue() - 1;
            return EPOCH.plusMonths(months - Math.floorMod(months, months()));
        }
        long seconds = Duration.between(origin(), time).toSeconds();
        return origin().plusSeconds(seconds - Math.floorMod(seconds, seconds()));
    }

    /** {@link #floor} in SQL. */
    String floorSql(String time, Dialect dialect) {
        if (countsMonths()) {
            String months = "CAST(12 * (date_part('year', %s) - 1970) + date_part('month', %1$s) - 1 AS FLOAT8)"
                    .formatted(time);
            return "(%s + INTERVAL '1 month' * CAST(floor(%s / %s) * %3$s AS INTEGER))"
                    .formatted(Bins.literal(EPOCH), months, months());
        }
        String function = dialect == Dialect.DUCKDB ? "time_bucket" : "date_bin";
        return "%s(INTERVAL '%s seconds', %s, %s)".formatted(function, seconds(), time, Bins.literal(origin()));
    }

    boolean isAtMostAnHour() {
        return seconds() <= ChronoUnit.HOURS.getDuration().toSeconds();
    }

    private boolean countsMonths() {
        return unit == ChronoUnit.MONTHS || unit == ChronoUnit.YEARS;
    }

    private long months() {
        return unit == ChronoUnit.YEARS ? 12L * count : count;
    }

    private long seconds() {
        return unit.getDuration().toSeconds() * count;
    }

    private LocalDateTime origin() {
        return unit == ChronoUnit.WEEKS ? FIRST_MONDAY : EPOCH;
    }
}
