package pumphouse.engine.time;

import pumphouse.formats.ValueText;
import pumphouse.rows.RowException;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;

/** The row errors that concern time. */
public final class TimeErrors {
    private TimeErrors() {}

    public static RowException missing(String what) {
        return new RowException(RowException.Kind.NOT_NULL, what + " is NULL, so the row has no time");
    }

    static RowException late(long time, long bound) {
        return new RowException(
                RowException.Kind.LATE,
                "the row's time is %s, but time had already reached %s; a greater lateness would wait for it"
                        .formatted(text(time), text(bound)));
    }

    static RowException outOfOrder(long time, long latest) {
        return new RowException(
                RowException.Kind.OUT_OF_ORDER,
                "the row's time is %s, but a row of %s has already been written".formatted(text(time), text(latest)));
    }

    private static String text(long time) {
        return String.valueOf(ValueText.of(SqlType.TIMESTAMP, new WordColumn(new long[] {time}), 0));
    }
}
