package pumphouse.api.postgres;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Dates and times as PostgreSQL writes and counts them. The ends of Java's ranges stand for its infinities. */
final class Times {
    private static final LocalDateTime EPOCH = LocalDateTime.of(2000, 1, 1, 0, 0);
    private static final long DAY_MICROS = 86_400_000_000L;

    /** Clients add the parts that a type has no use for, such as an offset to a date. */
    private static final Pattern WRITTEN = Pattern.compile(
            "(?:(\\d{4,6})-(\\d\\d)-(\\d\\d))?[ T]?(\\d\\d:\\d\\d(?::[\\d.]+)?)? ?(Z|[-+][\\d:]+)?( BC)?");

    private Times() {}

    static String text(LocalDate date) {
        return text(date, "");
    }

    static String text(LocalTime time) {
        return appendClock(new StringBuilder(), micros(time)).toString();
    }

    static String text(LocalDateTime time) {
        return text(time.toLocalDate(), " " + text(time.toLocalTime()));
    }

    static String text(OffsetDateTime time, ZoneId zone) {
        if (isInfinite(time.toLocalDate())) {
            return text(time.toLocalDate());
        }
        OffsetDateTime local = time.atZoneSameInstant(zone).toOffsetDateTime();
        String offset = local.getOffset().getId().replace("Z", "+00");
        return text(
                local.toLocalDate(),
                " " + text(local.toLocalTime()) + (offset.endsWith(":00") ? offset.substring(0, 3) : offset));
    }

    private static String text(LocalDate date, String time) {
        if (isInfinite(date)) {
            return date.getYear() > 0 ? "infinity" : "-infinity";
        }
        int year = date.getYear();
        StringBuilder text = append(new StringBuilder(), year > 0 ? year : 1 - year, 4);
        append(text.append('-'), date.getMonthValue(), 2);
        append(text.append('-'), date.getDayOfMonth(), 2);
        return text.append(time).append(year > 0 ? "" : " BC").toString();
    }

    static StringBuilder appendClock(StringBuilder text, long micros) {
        long seconds = micros / 1_000_000;
        append(text, seconds / 3600, 2);
        append(text.append(':'), seconds / 60 % 60, 2);
        append(text.append(':'), seconds % 60, 2);
        long fraction = micros % 1_000_000;
        int digits = 6;
        while (fraction != 0 && fraction % 10 == 0) {
            fraction /= 10;
            digits--;
        }
        return fraction == 0 ? text : append(text.append('.'), fraction, digits);
    }

    private static StringBuilder append(StringBuilder text, long number, int width) {
        String digits = Long.toString(number);
        return text.append("0000000", 0, Math.max(0, width - digits.length())).append(digits);
    }

    /** {@code zone} is that of a time that gives no offset. */
    static OffsetDateTime parse(String text, boolean needsDate, ZoneId zone) {
        if (needsDate && text.matches("-?infinity")) {
            return (text.startsWith("-") ? LocalDateTime.MIN : LocalDateTime.MAX).atOffset(ZoneOffset.UTC);
        }
        Matcher parts = WRITTEN.matcher(text);
        if (!parts.matches() || parts.group(needsDate ? 1 : 4) == null) {
            throw new IllegalArgumentException(text);
        }
        LocalDate date = EPOCH.toLocalDate();
        if (needsDate) {
            int year = Integer.parseInt(parts.group(1));
            date = LocalDate.of(
                    parts.group(6) == null ? year : 1 - year,
                    Integer.parseInt(parts.group(2)),
                    Integer.parseInt(parts.group(3)));
        }
        LocalDateTime local = date.atTime(parts.group(4) == null ? LocalTime.MIN : LocalTime.parse(parts.group(4)));
        return local.atOffset(
                parts.group(5) == null ? zone.getRules().getOffset(local) : ZoneOffset.of(parts.group(5)));
    }

    static int days(LocalDate date) {
        if (isInfinite(date)) {
            return date.getYear() > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
        }
        return Math.toIntExact(ChronoUnit.DAYS.between(EPOCH.toLocalDate(), date));
    }

    static LocalDate date(int days) {
        return switch (days) {
            case Integer.MAX_VALUE -> LocalDate.MAX;
            case Integer.MIN_VALUE -> LocalDate.MIN;
            default -> EPOCH.toLocalDate().plusDays(days);
        };
    }

    /** The last instant of a day stands for 24:00. */
    static long micros(LocalTime time) {
        return time.equals(LocalTime.MAX) ? DAY_MICROS : time.toNanoOfDay() / 1000;
    }

    static LocalTime time(long micros) {
        return micros == DAY_MICROS ? LocalTime.MAX : LocalTime.ofNanoOfDay(Math.multiplyExact(micros, 1000));
    }

    static long micros(LocalDateTime time) {
        if (isInfinite(time.toLocalDate())) {
            return time.getYear() > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
        }
        return days(time.toLocalDate()) * DAY_MICROS + micros(time.toLocalTime());
    }

    static LocalDateTime timestamp(long micros) {
        if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
            return micros > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
        }
        return EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    private static boolean isInfinite(LocalDate date) {
        return date.equals(LocalDate.MAX) || date.equals(LocalDate.MIN);
    }
}
