package pumphouse.sql.expression.notation;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import pumphouse.rows.TimeField;
import pumphouse.rows.TypeKind;

/** Datetimes as their literals are written: {@code yyyy-MM-dd HH:mm:ss[.f]}, or the date or the time alone. */
public final class DatetimeText {
    private static final long DAY = TimeField.DAY.size();

    private final String text;
    private int position;
    private boolean valid = true;

    private DatetimeText(String text) {
        this.text = text;
    }

    /** Milliseconds are written only if there are any. */
    public static String format(long millis, TypeKind kind) {
        StringBuilder text = new StringBuilder(23);
        if (kind != TypeKind.TIME) {
            text.append(LocalDate.ofEpochDay(Math.floorDiv(millis, DAY))).append(kind == TypeKind.DATE ? "" : " ");
        }
        if (kind != TypeKind.DATE) {
            long time = Math.floorMod(millis, DAY);
            pad(text, time / 3_600_000, 2).append(':');
            pad(text, time / 60_000 % 60, 2).append(':');
            pad(text, time / 1000 % 60, 2);
            if (time % 1000 != 0) {
                pad(text.append('.'), time % 1000, 3);
            }
        }
        return text.toString();
    }

    /** Ignores surrounding blanks, and digits beyond milliseconds. */
    public static long parse(String text, TypeKind kind) {
        DatetimeText reader = new DatetimeText(text.trim());
        long millis = kind == TypeKind.TIME ? 0 : reader.date();
        if (kind == TypeKind.TIMESTAMP) {
            reader.expect(' ');
        }
        millis += kind == TypeKind.DATE ? 0 : reader.time();
        if (!reader.valid || reader.position < reader.text.length()) {
            throw WordText.unreadable(text, kind);
        }
        return millis;
    }

    static StringBuilder pad(StringBuilder text, long number, int width) {
        for (long rest = number / 10, digits = 1; digits < width; rest /= 10, digits++) {
            if (rest == 0) {
                text.append('0');
            }
        }
        return text.append(number);
    }

    private long date() {
        int year = number(4, 4, 9999);
        expect('-');
        int month = number(1, 2, 12);
        expect('-');
        int day = number(1, 2, 31);
        valid = valid && month > 0 && day > 0 && day <= Month.of(month).length(Year.isLeap(year));
        return valid ? LocalDate.of(year, month, day).toEpochDay() * DAY : 0;
    }

    private long time() {
        long millis = number(1, 2, 23) * 3_600_000L;
        expect(':');
        millis += number(1, 2, 59) * 60_000L;
        expect(':');
        millis += number(1, 2, 59) * 1000L;
        if (text.startsWith(".", position)) {
            int start = ++position;
            long fraction = number(1, 9, Integer.MAX_VALUE);
            for (int digits = position - start; digits < 9; digits++) {
                fraction *= 10;
            }
            millis += fraction / 1_000_000;
        }
        return millis;
    }

    private int number(int leastDigits, int mostDigits, int largest) {
        int start = position;
        int end = Math.min(text.length(), start + mostDigits);
        int value = 0;
        while (position < end && text.charAt(position) >= '0' && text.charAt(position) <= '9') {
            value = value * 10 + (text.charAt(position++) - '0');
        }
        valid &= position - start >= leastDigits && value <= largest;
        return value;
    }

    private void expect(char separator) {
        valid &= position < text.length() && text.charAt(position++) == separator;
    }
}
