package pumphouse.sql.expression.notation;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.WeekFields;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.stream.Stream;
import pumphouse.rows.RowException;
import pumphouse.rows.TimeField;
import pumphouse.sql.expression.notation.DatePattern.Part;

/**
 * Reads text by a {@link DatePattern}. {@link java.text.SimpleDateFormat} cannot: KDA took hours and short years
 * differently, and it places years by the clock.
 */
final class DateReader {
    private static final int ABSENT = -1;
    private static final int EARLIEST_SHORT_YEAR = 1950;
    private static final long DAY = TimeField.DAY.size();
    private static final List<String> MONTHS =
            Stream.of(Month.values()).map(Month::name).toList();
    private static final List<String> WEEKDAYS =
            Stream.of(DayOfWeek.values()).map(DayOfWeek::name).toList();
    private static final List<String> HALVES = List.of("AM", "PM");
    private static final List<String> ERAS = List.of("BC", "AD");

    private final String pattern;
    private final List<Part> parts;

    /** What has been read, by the letter that stands for it. */
    private final int[] fields = new int[128];

    private String text = "";
    private int position;
    private String lastZoneName = "";
    private long lastZoneOffset;

    DateReader(String pattern, List<Part> parts) {
        this.pattern = pattern;
        this.parts = parts;
    }

    long read(String input, long present) {
        text = input;
        position = 0;
        Arrays.fill(fields, 'A', 'z' + 1, ABSENT);
        long offset = 0;
        for (int index = 0; index < parts.size(); index++) {
            Part part = parts.get(index);
            if (part.literal()) {
                require(skip(part.character()));
                continue;
            }
            while (position < text.length() && (text.charAt(position) == ' ' || text.charAt(position) == '\t')) {
                position++;
            }
            if (part.isNumber()) {
                boolean abutting =
                        index + 1 < parts.size() && parts.get(index + 1).isNumber();
                readNumber(part, abutting ? part.count() : Integer.MAX_VALUE, present);
                continue;
            }
            switch (part.character()) {
                case 'M', 'L' -> fields['M'] = name(MONTHS) + 1;
                case 'E' -> fields['u'] = name(WEEKDAYS) + 1;
                case 'a' -> fields['a'] = name(HALVES);
                case 'G' -> fields['G'] = name(ERAS);
                default -> offset = zoneOffset();
            }
        }
        try {
            return date().toEpochDay() * DAY + time() - offset;
        } catch (DateTimeException error) {
            throw unreadable("there is no such date");
        }
    }

    private void readNumber(Part part, int mostDigits, long present) {
        int start = position;
        int value = number(mostDigits);
        switch (part.character()) {
            case 'y', 'Y' -> fields['y'] = part.count() == 2 && position - start == 2 ? near(value, present) : value;
            case 'L' -> fields['M'] = value;
            case 'H', 'h' -> fields[part.character()] = within(value, 0, 23);
            case 'K' -> fields['h'] = within(value, 0, 11);
            case 'k' -> fields['H'] = within(value, 1, 24) % 24;
            case 'm', 's' -> fields[part.character()] = within(value, 0, 59);
            case 'S' -> fields['S'] = within(value, 0, 999);
            default -> fields[part.character()] = value;
        }
    }

    /** Up to 80 years back, but a simulated clock that starts in 2000 must not put today's years in the last century. */
    private static int near(int shortYear, long present) {
        int earliest = Math.max(
                EARLIEST_SHORT_YEAR,
                LocalDate.ofEpochDay(Math.floorDiv(present, DAY)).getYear() - 80);
        return earliest + Math.floorMod(shortYear - earliest, 100);
    }

    private LocalDate date() {
        int year = fields['G'] == 0 ? 1 - field('y', 1970) : field('y', 1970);
        if (fields['d'] != ABSENT) {
            return LocalDate.of(year, field('M', 1), fields['d']);
        } else if (fields['D'] != ABSENT) {
            return LocalDate.ofYearDay(year, fields['D']);
        }
        LocalDate first = LocalDate.of(year, field('M', 1), 1);
        DayOfWeek weekday = DayOfWeek.of(field('u', 7));
        WeekFields weeks = WeekFields.SUNDAY_START;
        if (fields['w'] != ABSENT) {
            LocalDate week = first.withDayOfYear(1).plusWeeks(within(fields['w'], 1, 53) - 1);
            return week.with(weeks.dayOfWeek(), weekday.get(weeks.dayOfWeek()));
        } else if (fields['W'] != ABSENT) {
            return first.plusWeeks(within(fields['W'], 1, 6) - 1)
                    .with(weeks.dayOfWeek(), weekday.get(weeks.dayOfWeek()));
        } else if (fields['F'] != ABSENT) {
            return first.with(TemporalAdjusters.dayOfWeekInMonth(within(fields['F'], 1, 5), weekday));
        }
        return first;
    }

    private long time() {
        int clock = field('h', 0);
        int hour = field('H', clock > 12 ? clock : clock % 12 + 12 * field('a', 0));
        return ((hour * 60L + field('m', 0)) * 60 + field('s', 0)) * 1000 + field('S', 0);
    }

    private int field(char letter, int absent) {
        return fields[letter] == ABSENT ? absent : fields[letter];
    }

    private long zoneOffset() {
        boolean universal = skip("GMT") || skip("UTC") || skip("Z");
        int sign = skip('+') ? 1 : skip('-') ? -1 : 0;
        if (sign == 0) {
            return universal ? 0 : namedZoneOffset();
        }
        long minutes = within(number(2), 0, 23) * 60L;
        if (skip(':') || atDigit()) {
            minutes += within(number(2), 0, 59);
        }
        return sign * minutes * 60_000;
    }

    /** A name such as PDT stands for one offset, so any recent day serves to find it. */
    @SuppressWarnings("JavaUtilDate")
    private long namedZoneOffset() {
        int end = position + lastZoneName.length();
        if (lastZoneName.isEmpty()
                || !text.startsWith(lastZoneName, position)
                || (end < text.length() && Character.isLetter(text.charAt(end)))) {
            String year = "2020 ";
            ParsePosition read = new ParsePosition(0);
            Date midnight = DatePattern.simpleFormat("yyyy z").parse(year + text.substring(position), read);
            if (midnight == null) {
                throw unreadable("no time zone is at position " + (position + 1));
            }
            lastZoneName = text.substring(position, position + read.getIndex() - year.length());
            lastZoneOffset = LocalDate.of(2020, 1, 1).toEpochDay() * DAY - midnight.getTime();
        }
        position += lastZoneName.length();
        return lastZoneOffset;
    }

    /** The index of the name that is next, in full or as its first three letters. */
    private int name(List<String> names) {
        for (int index = 0; index < names.size(); index++) {
            String name = names.get(index);
            int shortLength = Math.min(3, name.length());
            if (text.regionMatches(true, position, name, 0, shortLength)) {
                position += text.regionMatches(true, position, name, 0, name.length()) ? name.length() : shortLength;
                return index;
            }
        }
        throw differs();
    }

    private int number(int mostDigits) {
        require(atDigit());
        int value = 0;
        for (int digits = 0; digits < mostDigits && atDigit(); digits++) {
            value = within(value * 10 + (text.charAt(position++) - '0'), 0, 99_999_999);
        }
        return value;
    }

    private boolean atDigit() {
        return position < text.length() && text.charAt(position) >= '0' && text.charAt(position) <= '9';
    }

    private boolean skip(char character) {
        boolean found = position < text.length() && text.charAt(position) == character;
        position += found ? 1 : 0;
        return found;
    }

    private boolean skip(String word) {
        boolean found = text.startsWith(word, position);
        position += found ? word.length() : 0;
        return found;
    }

    private int within(int value, int least, int most) {
        if (value < least || value > most) {
            throw unreadable(value + " is out of range");
        }
        return value;
    }

    private void require(boolean matches) {
        if (!matches) {
            throw differs();
        }
    }

    private RowException differs() {
        return unreadable("they differ at position " + (position + 1));
    }

    private RowException unreadable(String reason) {
        return WordText.unreadable(text, Excerpt.of(pattern) + ": " + reason);
    }
}
