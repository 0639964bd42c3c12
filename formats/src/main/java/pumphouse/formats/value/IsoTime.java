package pumphouse.formats.value;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Reads {@code 2024-05-09} and {@code 2024-05-09T07:30:00.5+02:00} from padded bytes. */
final class IsoTime {
    static final long DAY = 86_400_000;
    private static final long NONE = PlainNumber.NONE;
    private static final int DATE_LENGTH = 10;
    private static final int SECONDS_END = 19;

    private final ZoneId zone;
    private final boolean utc;

    // Neighbouring rows mostly share their minute, which is the first sixteen bytes.
    private long lastFirstWord;
    private long lastSecondWord;
    private long lastMinute = NONE;

    IsoTime(ZoneId zone) {
        this.zone = zone;
        this.utc = zone.equals(ZoneOffset.UTC);
    }

    /** Milliseconds from 1970, or {@link PlainNumber#NONE} for any other spelling. */
    static long date(byte[] bytes, int from, int to) {
        if (to - from != DATE_LENGTH || bytes[from + 4] != '-' || bytes[from + 7] != '-') {
            return NONE;
        }
        int century = twoDigits(bytes, from, 99);
        int ofCentury = twoDigits(bytes, from + 2, 99);
        int month = twoDigits(bytes, from + 5, 12);
        int day = twoDigits(bytes, from + 8, 31);
        int year = century * 100 + ofCentury;
        if ((century | ofCentury) < 0
                || month < 1
                || day < 1
                || day > Month.of(month).length(Year.isLeap(year))) {
            return NONE;
        }
        return LocalDate.of(year, month, day).toEpochDay() * DAY;
    }

    /** Milliseconds from 1970 in UTC, or {@link PlainNumber#NONE} for any other spelling. */
    long timestamp(byte[] bytes, int from, int to) {
        if (to - from < SECONDS_END) {
            return NONE;
        }
        long firstWord = Words.at(bytes, from);
        long secondWord = Words.at(bytes, from + Long.BYTES);
        if (firstWord != lastFirstWord || secondWord != lastSecondWord) {
            lastFirstWord = firstWord;
            lastSecondWord = secondWord;
            lastMinute = minute(bytes, from);
        }
        int second = twoDigits(bytes, from + 17, 59);
        if (lastMinute == NONE || bytes[from + 16] != ':' || second < 0) {
            return NONE;
        }
        long local = lastMinute + second * 1000L;
        int position = from + SECONDS_END;
        if (position < to && bytes[position] == '.') {
            int start = ++position;
            for (int weight = 100; position < to && bytes[position] >= '0' && bytes[position] <= '9'; weight /= 10) {
                local += (long) weight * (bytes[position++] - '0');
            }
            if (position == start || position - start > 9) {
                return NONE;
            }
        }
        if (position == to) {
            return utc ? local : inZone(local);
        }
        return withOffset(local, bytes, bytes[position] == ' ' ? position + 1 : position, to);
    }

    private long inZone(long local) {
        LocalDateTime time = LocalDateTime.ofEpochSecond(Math.floorDiv(local, 1000), 0, ZoneOffset.UTC);
        return time.atZone(zone).toEpochSecond() * 1000 + Math.floorMod(local, 1000);
    }

    private static long minute(byte[] bytes, int from) {
        long day = date(bytes, from, from + DATE_LENGTH);
        long minutes = hoursAndMinutes(bytes, from + 11, 23);
        boolean separated = bytes[from + DATE_LENGTH] == 'T' || bytes[from + DATE_LENGTH] == ' ';
        return day == NONE || minutes < 0 || !separated ? NONE : day + minutes;
    }

    private static long withOffset(long local, byte[] bytes, int from, int to) {
        byte sign = bytes[from];
        if ((to - from == 1 && sign == 'Z')
                || (to - from == 3 && sign == 'U' && bytes[from + 1] == 'T' && bytes[from + 2] == 'C')) {
            return local;
        }
        long offset = to - from == 6 && (sign == '+' || sign == '-') ? hoursAndMinutes(bytes, from + 1, 17) : -1;
        if (offset < 0) {
            return NONE;
        }
        return sign == '+' ? local - offset : local + offset;
    }

    /** The milliseconds in {@code 07:30}, or -1. */
    private static long hoursAndMinutes(byte[] bytes, int from, int lastHour) {
        int hours = twoDigits(bytes, from, lastHour);
        int minutes = twoDigits(bytes, from + 3, 59);
        return (hours | minutes) < 0 || bytes[from + 2] != ':' ? -1 : (hours * 60 + minutes) * 60_000L;
    }

    private static int twoDigits(byte[] bytes, int from, int greatest) {
        int tens = bytes[from] - '0';
        int ones = bytes[from + 1] - '0';
        int value = tens * 10 + ones;
        return (tens | ones) < 0 || ones > 9 || value > greatest ? -1 : value;
    }
}
