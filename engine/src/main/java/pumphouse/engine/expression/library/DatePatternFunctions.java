package pumphouse.engine.expression.library;

import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.notation.DatePattern;

/** Reads and writes datetimes by a pattern. */
public final class DatePatternFunctions {
    private final Prepared<DatePattern> patterns = new Prepared<>(DatePattern::new);

    public long charToTimestamp(String pattern, String text, CallContext call) {
        return patterns.from(pattern).parse(text, call.startTime());
    }

    public long charToDate(String pattern, String text, CallContext call) {
        return TimeFunctions.partOf(charToTimestamp(pattern, text, call), TypeKind.DATE);
    }

    public long charToTime(String pattern, String text, CallContext call) {
        return TimeFunctions.partOf(charToTimestamp(pattern, text, call), TypeKind.TIME);
    }

    public String timestampToChar(String pattern, long time) {
        return Limits.checked(patterns.from(pattern).format(time));
    }

    public String dateToChar(String pattern, long date) {
        return timestampToChar(pattern, date);
    }

    public String timeToChar(String pattern, long time) {
        return timestampToChar(pattern, time);
    }
}
