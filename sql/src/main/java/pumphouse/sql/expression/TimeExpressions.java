package pumphouse.sql.expression;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import pumphouse.rows.SqlType;
import pumphouse.rows.TimeField;
import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.Expression.Call;
import pumphouse.sql.expression.Expression.Literal;
import pumphouse.sql.expression.notation.Excerpt;
import pumphouse.sql.text.ErrorCode;

/** Builds expressions over datetimes, intervals and periods. */
public final class TimeExpressions {
    private TimeExpressions() {}

    /** {@code (later - earlier) first TO last}. */
    public static Expression difference(Expression later, Expression earlier, TimeField first, TimeField last) {
        List<Expression> times = Casts.toCommonType(List.of(later, earlier));
        TypeKind kind = times.get(0).type().kind();
        if (!kind.isDatetime() || (kind == TypeKind.TIME && first.countsMonths())) {
            throw ExpressionException.mismatch(
                    "Cannot count %ss from %s to %s".formatted(last, earlier.type(), later.type()),
                    "Subtract two datetimes of one type, as in (t2 - t1) SECOND.");
        }
        return new Call(Operation.DIFFERENCE, times, SqlType.interval(first, last));
    }

    /** {@code FLOOR(value TO unit)}, of a datetime or an interval. */
    public static Expression floor(Expression value, TimeField unit) {
        return withUnit("FLOOR", Operation.FLOOR_TO, value, unit, value.type());
    }

    /** {@code CEIL(value TO unit)}, of a datetime or an interval. */
    public static Expression ceil(Expression value, TimeField unit) {
        return withUnit("CEIL", Operation.CEIL_TO, value, unit, value.type());
    }

    /** {@code EXTRACT(unit FROM value)}. */
    public static Expression extract(TimeField unit, Expression value) {
        boolean leading = value.type().kind().isInterval()
                && Types.qualifier(value.type()).first() == unit;
        SqlType type = unit == TimeField.SECOND
                ? SqlType.decimal(leading ? SqlType.MAX_DECIMAL_PRECISION : 5, 3)
                : SqlType.BIGINT;
        return withUnit("EXTRACT", Operation.EXTRACT, value, unit, type);
    }

    /** {@code STEP(value BY size)}, of a datetime or an interval by an interval, or of a number by a number. */
    public static Expression step(Expression value, Expression size) {
        if (size instanceof Literal literal && literal.value() instanceof Long word && word <= 0) {
            throw ExpressionException.invalid(
                    "STEP takes a size above zero, not " + size.toSql(Integer::toString),
                    "Give the length of one step.");
        }
        if (size.type().kind().isInterval()
                && hasUnit(value.type(), Types.qualifier(size.type()).last())) {
            return Call.of(Operation.STEP, value.type(), value, size);
        }
        if (size.type().kind().isNumber()
                && (value.type().kind().isNumber() || value.type().kind() == TypeKind.NULL)) {
            List<Expression> numbers = Casts.toCommonType(List.of(value, size));
            return new Call(Operation.STEP, numbers, numbers.get(0).type());
        }
        throw ExpressionException.mismatch(
                "Cannot step %s by %s".formatted(value.type(), size.type()),
                "Step a time by an interval, as in STEP(t BY INTERVAL '10' SECOND), or a number by a number.");
    }

    /** {@code time AT TIME ZONE zone}. */
    public static Expression atTimeZone(Expression time, Expression zone) {
        return Call.of(
                Operation.AT_TIME_ZONE,
                SqlType.TIMESTAMP,
                Parameter.TIMESTAMP.accept("AT TIME ZONE", time),
                Parameter.ZONE.accept("AT TIME ZONE", zone));
    }

    /** A number, or text that holds one, of units since 1970 as a TIMESTAMP. A unit is 1 or 1000 milliseconds. */
    public static Expression fromEpoch(Expression count, long unitMillis) {
        Expression number = count.type().kind().isText() ? count : Expressions.number("An event time", count);
        // The digits of seconds with three decimals are milliseconds.
        Expression millis =
                unitMillis == 1 ? number : Casts.cast(number, SqlType.decimal(SqlType.MAX_DECIMAL_PRECISION, 3));
        return Call.of(
                Operation.TO_TIMESTAMP,
                SqlType.TIMESTAMP,
                unitMillis == 1 ? Casts.cast(millis, SqlType.BIGINT) : millis);
    }

    /**
     * A predicate over the periods (a1, a2) and (b1, b2). An end may be an interval, counted from its start.
     *
     * @param predicate its words in upper case with one blank between them, as in {@code STRICTLY PRECEDES}
     */
    public static Expression period(String predicate, Expression a1, Expression aEnd, Expression b1, Expression bEnd) {
        Expression a2 = end(a1, aEnd);
        Expression b2 = end(b1, bEnd);
        return switch (predicate) {
            case "EQUALS" -> both(Operation.EQUAL, a1, b1, a2, b2);
            case "CONTAINS" -> both(Operation.LESS_OR_EQUAL, a1, b1, b2, a2);
            case "STRICTLY CONTAINS" -> both(Operation.LESS, a1, b1, b2, a2);
            case "OVERLAPS" -> both(Operation.LESS, a1, b2, b1, a2);
            case "PRECEDES" -> Expressions.compare(Operation.LESS_OR_EQUAL, a2, b1);
            case "STRICTLY PRECEDES" -> Expressions.compare(Operation.LESS, a2, b1);
            case "IMMEDIATELY PRECEDES" -> Expressions.compare(Operation.EQUAL, a2, b1);
            case "SUCCEEDS" -> Expressions.compare(Operation.LESS_OR_EQUAL, b2, a1);
            case "STRICTLY SUCCEEDS" -> Expressions.compare(Operation.LESS, b2, a1);
            case "IMMEDIATELY SUCCEEDS" -> Expressions.compare(Operation.EQUAL, b2, a1);
            default ->
                throw new ExpressionException(
                        ErrorCode.UNSUPPORTED,
                        "The period predicate %s is not supported".formatted(predicate),
                        "Use EQUALS, CONTAINS, OVERLAPS, PRECEDES or SUCCEEDS, or compare the ends yourself.");
        };
    }

    /** {@code (start, end) CONTAINS time}. */
    public static Expression periodContains(Expression start, Expression end, Expression time) {
        return Expressions.and(List.of(
                Expressions.compare(Operation.LESS_OR_EQUAL, start, time),
                Expressions.compare(Operation.LESS, time, end(start, end))));
    }

    /** {@code DATE_TRUNC(unit, time)}. */
    static Expression truncate(String unit, Expression time) {
        String name = unit.toUpperCase(Locale.ROOT);
        if (name.equals("QUARTER")) {
            return step(time, Literal.interval(3, TimeField.MONTH));
        }
        if (name.equals("WEEK")) {
            // Steps count from 1970-01-01, which was three days after a Monday.
            Literal shift = Literal.interval(3, TimeField.DAY);
            Expression week = step(arithmetic(Operation.ADD, time, shift), Literal.interval(7, TimeField.DAY));
            return arithmetic(Operation.SUBTRACT, week, shift);
        }
        return Arrays.stream(TimeField.values())
                .filter(field -> field.name().equals(name))
                .findFirst()
                .map(field -> floor(time, field))
                .orElseThrow(() -> ExpressionException.invalid(
                        "DATE_TRUNC knows no unit " + Excerpt.of(unit),
                        "Use 'year', 'quarter', 'month', 'week', 'day', 'hour', 'minute' or 'second'."));
    }

    static Expression arithmetic(Operation operation, Expression left, Expression right) {
        TypeKind first = left.type().kind();
        TypeKind second = right.type().kind();
        boolean additive = operation == Operation.ADD || operation == Operation.SUBTRACT;
        if (first == TypeKind.NULL || second == TypeKind.NULL) {
            return new Literal(Types.common(left.type(), right.type()), null);
        }
        if ((operation == Operation.ADD && first.isInterval() && second.isDatetime())
                || (operation == Operation.MULTIPLY && first.isNumber() && second.isInterval())) {
            return arithmetic(operation, right, left);
        }
        if (additive && first.isInterval() && first == second) {
            return Call.of(operation, Types.common(left.type(), right.type()), left, right);
        }
        if (!additive && first.isInterval() && second.isNumber()) {
            return Call.of(operation, left.type(), left, right);
        }
        if (additive && first.isDatetime() && second.isInterval()) {
            TimeField last = Types.qualifier(right.type()).last();
            if (first == TypeKind.DATE && last.compareTo(TimeField.DAY) > 0) {
                return Call.of(operation, SqlType.TIMESTAMP, Casts.cast(left, SqlType.TIMESTAMP), right);
            } else if (hasUnit(left.type(), last)) {
                return Call.of(operation, left.type(), left, right);
            }
        }
        throw Expressions.cannotApply(
                operation,
                left,
                right,
                operation == Operation.SUBTRACT && first.isDatetime() && second.isDatetime()
                        ? "Name the unit, as in (t2 - t1) SECOND, or use TSDIFF(t2, t1) for milliseconds."
                        : "Add an interval to a time, as in t + INTERVAL '5' MINUTE, or multiply an interval by a number.");
    }

    private static Expression withUnit(
            String function, Operation operation, Expression value, TimeField unit, SqlType type) {
        if (!hasUnit(value.type(), unit) || (value.type().kind() == TypeKind.TIME && unit == TimeField.DAY)) {
            throw ExpressionException.mismatch(
                    "%s finds no %s in %s".formatted(function, unit, value.type()),
                    "Give it a TIMESTAMP. TO_TIMESTAMP makes one from a number, and CHAR_TO_TIMESTAMP from text.");
        }
        return Call.of(operation, type, value, Literal.interval(1, unit));
    }

    private static boolean hasUnit(SqlType type, TimeField unit) {
        return switch (type.kind()) {
            case DATE, TIMESTAMP, NULL -> true;
            case TIME, DAY_TIME_INTERVAL -> !unit.countsMonths();
            case YEAR_MONTH_INTERVAL -> unit.countsMonths();
            default -> false;
        };
    }

    private static Expression end(Expression start, Expression end) {
        return end.type().kind().isInterval() ? Expressions.arithmetic(Operation.ADD, start, end) : end;
    }

    private static Expression both(Operation comparison, Expression a, Expression b, Expression c, Expression d) {
        return Expressions.and(List.of(Expressions.compare(comparison, a, b), Expressions.compare(comparison, c, d)));
    }
}
