package pumphouse.engine.expression.library;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import pumphouse.rows.SqlType;
import pumphouse.rows.TimeField;
import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.Types;
import pumphouse.sql.expression.notation.Zone;

/** Arithmetic on datetimes and intervals, their fields, and time zones. */
public final class TimeFunctions {
    private static final long DAY = TimeField.DAY.size();

    private final Prepared<Zone> zones = new Prepared<>(Zone::new);

    public long atTimeZone(long time, String zone, CallContext call) {
        return Arithmetic.add(time, zones.from(zone).offsetAt(time), call);
    }

    public static long addTime(long time, long interval, CallContext call) {
        if (countsCalendarMonths(call)) {
            return addMonths(time, interval, call);
        }
        return partOf(Arithmetic.add(time, interval, call), call.result().kind());
    }

    public static long subtractTime(long time, long interval, CallContext call) {
        return addTime(time, Arithmetic.negate(interval, call), call);
    }

    public static long multiplyTime(long interval, double factor, CallContext call) {
        return Conversions.toExact(interval * factor, call);
    }

    public static long divideTime(long interval, double divisor, CallContext call) {
        double quotient = Arithmetic.divide((double) interval, divisor, call);
        return Conversions.toExact(Rounding.truncate(quotient, 0, call), call);
    }

    public static long difference(long later, long earlier, CallContext call) {
        long interval = call.result().kind() == TypeKind.YEAR_MONTH_INTERVAL
                ? ChronoUnit.MONTHS.between(dateTime(earlier), dateTime(later))
                : Arithmetic.subtract(later, earlier, call);
        return inFieldsOf(interval, call.result());
    }

    public static long stepTime(long time, long size, CallContext call) {
        if (!countsCalendarMonths(call)) {
            return partOf(Rounding.step(time, size, call), call.result().kind());
        }
        LocalDate date = date(time);
        return addMonths(
                0,
                Rounding.step(
                        (date.getYear() - LocalDate.EPOCH.getYear()) * 12L + date.getMonthValue() - 1, size, call),
                call);
    }

    public static long floorTo(long time, long unit, CallContext call) {
        return stepTime(time, unit, call);
    }

    public static long ceilTo(long time, long unit, CallContext call) {
        long floor = stepTime(time, unit, call);
        return floor == time ? time : addTime(floor, unit, call);
    }

    /** The leading field of an interval has no upper limit. Seconds come with their thousandths. */
    public static long extract(long time, long unit, CallContext call) {
        TimeField field = Types.qualifier(call.second()).first();
        boolean interval = call.first().kind().isInterval();
        if (!interval && (field.countsMonths() || field == TimeField.DAY)) {
            LocalDate date = date(time);
            return field == TimeField.YEAR
                    ? date.getYear()
                    : field == TimeField.MONTH ? date.getMonthValue() : date.getDayOfMonth();
        }
        long cycle = switch (field) {
            case YEAR, DAY -> Long.MAX_VALUE;
            case MONTH -> TimeField.YEAR.size();
            case HOUR -> DAY;
            case MINUTE, SECOND -> 60 * unit;
        };
        long within = !interval
                ? Math.floorMod(time, cycle)
                : field == Types.qualifier(call.first()).first() ? time : time % cycle;
        return field == TimeField.SECOND ? within : within / unit;
    }

    /** The day of a time for a DATE, its time of day for a TIME, and otherwise all of it. */
    static long partOf(long time, TypeKind kind) {
        return kind == TypeKind.TIME
                ? Math.floorMod(time, DAY)
                : kind == TypeKind.DATE ? time - Math.floorMod(time, DAY) : time;
    }

    /** Discards what is smaller than the type's last field. A fraction is part of the SECOND field. */
    static long inFieldsOf(long interval, SqlType type) {
        TimeField last = Types.qualifier(type).last();
        return last == TimeField.SECOND ? interval : interval - interval % last.size();
    }

    private static boolean countsCalendarMonths(CallContext call) {
        return call.first().kind().isDatetime() && call.second().kind() == TypeKind.YEAR_MONTH_INTERVAL;
    }

    private static long addMonths(long time, long months, CallContext call) {
        try {
            return Math.addExact(
                    Math.multiplyExact(date(time).plusMonths(months).toEpochDay(), DAY), Math.floorMod(time, DAY));
        } catch (ArithmeticException | DateTimeException error) {
            throw call.overflow(date(time) + " plus " + months + " months");
        }
    }

    private static LocalDate date(long time) {
        return LocalDate.ofEpochDay(Math.floorDiv(time, DAY));
    }

    private static LocalDateTime dateTime(long time) {
        return LocalDateTime.ofInstant(Instant.ofEpochMilli(time), ZoneOffset.UTC);
    }
}
