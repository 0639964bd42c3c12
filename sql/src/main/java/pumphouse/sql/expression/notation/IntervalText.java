package pumphouse.sql.expression.notation;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pumphouse.rows.SqlType;
import pumphouse.rows.TimeField;

/** Intervals as their literals are written: a slice of {@code D H:M:S.fff}, or of {@code Y-M}. */
public final class IntervalText {
    private static final List<TimeField> FIELDS = List.of(TimeField.values());
    private static final Pattern SHAPE = Pattern.compile("([+-]?)(\\d{1,18})((?:[- :]\\d{1,2}){0,3})(?:\\.(\\d+))?");
    private static final Pattern LATER_FIELD = Pattern.compile("(\\D)(\\d+)");

    private IntervalText() {}

    /** A sign, the leading field unpadded, then fields of two digits. */
    public static String format(long value, SqlType.Qualifier qualifier) {
        StringBuilder text = new StringBuilder(value < 0 ? "-" : "+");
        TimeField field = qualifier.first();
        text.append(Long.toUnsignedString(Math.abs(value / field.size())));
        while (field != qualifier.last()) {
            long rest = Math.abs(value % field.size());
            field = next(field);
            DatetimeText.pad(text.append(separatorBefore(field)), rest / field.size(), 2);
        }
        if (field == TimeField.SECOND && value % 1000 != 0) {
            DatetimeText.pad(text.append('.'), Math.abs(value % 1000), 3);
        }
        return text.toString();
    }

    /** Ignores surrounding blanks, and digits beyond milliseconds. */
    public static long parse(String text, SqlType type) {
        SqlType.Qualifier qualifier = requireNonNull(type.qualifier());
        Matcher shape = SHAPE.matcher(text.trim());
        TimeField field = qualifier.first();
        if (!shape.matches() || Long.parseLong(shape.group(2)) >= Long.MAX_VALUE / field.size()) {
            throw WordText.unreadable(text, type);
        }
        long value = Long.parseLong(shape.group(2)) * field.size();
        Matcher later = LATER_FIELD.matcher(shape.group(3));
        while (later.find()) {
            if (field == qualifier.last() || later.group(1).charAt(0) != separatorBefore(next(field))) {
                throw WordText.unreadable(text, type);
            }
            long part = Long.parseLong(later.group(2)) * next(field).size();
            if (part >= field.size()) {
                throw WordText.unreadable(text, type);
            }
            value += part;
            field = next(field);
        }
        String fraction = shape.group(4);
        if (field != qualifier.last() || (fraction != null && field != TimeField.SECOND)) {
            throw WordText.unreadable(text, type);
        }
        value += fraction == null ? 0 : Long.parseLong((fraction + "00").substring(0, 3));
        return shape.group(1).equals("-") ? -value : value;
    }

    private static TimeField next(TimeField field) {
        return FIELDS.get(FIELDS.indexOf(field) + 1);
    }

    private static char separatorBefore(TimeField field) {
        return field == TimeField.MONTH ? '-' : field == TimeField.HOUR ? ' ' : ':';
    }
}
