package pumphouse.formats.value;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.output.Visible;
import pumphouse.formats.value.Conventions.DateOrder;

/** Dates and times as programs and people write them. Month names are English. */
public final class TimeSpelling {
    private static final int LONGEST = 80;
    private static final int LAST_SHORT_YEAR = 68;
    private static final String CLOCK = "(?<hour>\\d{1,2}):(?<minute>\\d\\d)"
            + "(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,12}))?)?(?:\\h?(?<half>[ap])m)?"
            + "\\h?(?<utc>z|utc|gmt)?(?<offset>[+-]\\d\\d(?::?\\d\\d)?)?";
    private static final Pattern TIME = Pattern.compile(CLOCK, Pattern.CASE_INSENSITIVE);
    private static final Pattern DATE = Pattern.compile(
            "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:(?<compact>\\d{8})"
                    + "|(?<first>\\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?(?<separator>[-/. ]) ?"
                    + "(?<middle>\\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ] ?(?<last>\\d{1,4}))"
                    + "(?:(?:[t:]|,? +(?:at )?)" + CLOCK + ")?",
            Pattern.CASE_INSENSITIVE);

    /** A date, with as much more as the text gave. */
    public record Moment(
            LocalDate date,
            @Nullable LocalTime time,
            @Nullable ZoneOffset offset) {
        /** Milliseconds from 1970. A local time that occurs twice is the earlier; one that is skipped moves on. */
        long toMillis(ZoneId zone) {
            return date.atTime(time == null ? LocalTime.MIDNIGHT : time)
                    .atZone(offset == null ? zone : offset)
                    .toInstant()
                    .toEpochMilli();
        }
    }

    private TimeSpelling() {}

    /** Null if {@code text} is no date. */
    public static @Nullable Moment parse(String text, Conventions conventions) {
        Matcher parts = match(DATE, text);
        try {
            LocalDate date = parts == null ? null : date(parts, conventions);
            if (parts == null || date == null) {
                return null;
            }
            return parts.group("hour") == null
                    ? new Moment(date, null, null)
                    : new Moment(date, time(parts), offset(parts));
        } catch (DateTimeException e) {
            return null;
        }
    }

    /**
     * Whether {@code text} is a date in some order, and could hardly be anything else: not a run of digits, and not a
     * version such as {@code 1.2.10}.
     */
    public static boolean mayBeDate(String text) {
        Matcher parts = match(DATE, text);
        if (parts == null || parts.group("compact") != null) {
            return false;
        }
        boolean shortYear = needsOrder(parts) && parts.group("last").length() < 4;
        return !shortYear
                || parts.group("hour") != null
                || parts.group("separator").equals("/");
    }

    /** A time of day, moved to UTC if it has an offset. Null if {@code text} is none. */
    static @Nullable LocalTime parseTime(String text) {
        Matcher parts = match(TIME, text);
        if (parts == null) {
            return null;
        }
        try {
            ZoneOffset offset = offset(parts);
            return time(parts).minusSeconds(offset == null ? 0 : offset.getTotalSeconds());
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** The only order in which {@code text} can be a date, as in {@code 13/02/2024}; else null. */
    public static @Nullable DateOrder provenOrder(String text) {
        Matcher parts = match(DATE, text);
        return parts == null || !needsOrder(parts) ? null : provenOrder(parts);
    }

    private static @Nullable DateOrder provenOrder(Matcher parts) {
        boolean firstIsDay = number(parts, "first") > 12;
        if (firstIsDay == (number(parts, "middle") > 12)) {
            return null;
        }
        return firstIsDay ? DateOrder.DMY : DateOrder.MDY;
    }

    private static boolean needsOrder(Matcher parts) {
        String first = parts.group("first");
        return first != null && first.length() <= 2 && !isName(parts.group("middle"));
    }

    private static @Nullable LocalDate date(Matcher parts, Conventions conventions) {
        if (parts.group("compact") != null) {
            int digits = number(parts, "compact");
            return conventions.kda() ? null : LocalDate.of(digits / 10_000, digits / 100 % 100, digits % 100);
        }
        String first = parts.group("first");
        String middle = parts.group("middle");
        int lastLength = parts.group("last").length();
        int last = number(parts, "last");
        if (first.length() == 4 && !isName(first)) {
            boolean iso = parts.group("separator").equals("-") && !isName(middle);
            return lastLength <= 2 && (iso || !conventions.kda())
                    ? LocalDate.of(number(parts, "first"), month(middle), last)
                    : null;
        }
        if (conventions.kda() || lastLength % 2 != 0 || (isName(first) && isName(middle))) {
            return null;
        }
        int year = lastLength == 4 ? last : last + (last <= LAST_SHORT_YEAR ? 2000 : 1900);
        boolean dayFirst = needsOrder(parts) ? order(parts, conventions) == DateOrder.DMY : !isName(first);
        return dayFirst
                ? LocalDate.of(year, month(middle), number(parts, "first"))
                : LocalDate.of(year, month(first), number(parts, "middle"));
    }

    private static DateOrder order(Matcher parts, Conventions conventions) {
        if (conventions.dateOrder() != null) {
            return conventions.dateOrder();
        }
        int first = number(parts, "first");
        int middle = number(parts, "middle");
        if (Math.min(first, middle) > 12 || Math.min(first, middle) == 0 || Math.max(first, middle) > 31) {
            throw new DateTimeException("no date in either order");
        }
        boolean wholeYear = parts.group("last").length() == 4;
        DateOrder order =
                conventions.evidence() == null ? null : conventions.evidence().dateOrder();
        if (order == null) {
            // Where dates are written with points, the day comes first.
            boolean dayFirst = parts.group("separator").equals(".") || first == middle;
            order = provenOrder(parts) == null && dayFirst ? DateOrder.DMY : provenOrder(parts);
        }
        if (order == null || (!wholeYear && order == DateOrder.DMY)) {
            throw conventions.ambiguity(
                    Visible.quoted(parts.group()) + " may start with the day or the "
                            + (order == null ? "month" : "year"),
                    "date_order = 'dmy' or date_order = 'mdy'");
        }
        return order;
    }

    private static int month(String text) {
        if (!isName(text)) {
            return Integer.parseInt(text);
        }
        for (Month month : Month.values()) {
            if (month.name().regionMatches(true, 0, text, 0, text.length())) {
                return month.getValue();
            }
        }
        throw new DateTimeException("no such month");
    }

    private static LocalTime time(Matcher parts) {
        int hour = number(parts, "hour");
        String half = parts.group("half");
        if (half != null) {
            if (hour > 12) {
                throw new DateTimeException("no such hour");
            }
            hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
        }
        String fraction = Objects.requireNonNullElse(parts.group("fraction"), "") + "000000000";
        return LocalTime.of(
                hour, number(parts, "minute"), number(parts, "second"), Integer.parseInt(fraction, 0, 9, 10));
    }

    private static @Nullable ZoneOffset offset(Matcher parts) {
        if (parts.group("offset") != null) {
            return ZoneOffset.of(parts.group("offset"));
        }
        return parts.group("utc") == null ? null : ZoneOffset.UTC;
    }

    private static @Nullable Matcher match(Pattern pattern, String text) {
        Matcher parts = pattern.matcher(text);
        return text.length() <= LONGEST && parts.matches() ? parts : null;
    }

    private static int number(Matcher parts, String group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }

    private static boolean isName(String part) {
        return Character.isLetter(part.charAt(0));
    }
}
