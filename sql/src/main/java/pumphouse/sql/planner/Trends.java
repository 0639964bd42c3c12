package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.Call;
import pumphouse.sql.expression.Expression.Literal;
import pumphouse.sql.expression.Operation;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.plan.Tumbling;
import pumphouse.sql.planner.Trend.Steps;

/** Works out which expressions are monotonic, and cuts windows by them. */
final class Trends {
    private Trends() {}

    /** {@code columns} has the trend of each column of the row. */
    static Trend of(Expression value, List<Trend> columns) {
        if (value instanceof Expression.Rowtime) {
            return Trend.ROWTIME;
        }
        if (value instanceof Expression.ColumnRef column) {
            return Deferrals.isPlaceholder(column) ? Trend.NONE : columns.get(column.index());
        }
        if (!(value instanceof Call call) || call.isConstant()) {
            return Trend.NONE;
        }
        List<Trend> arguments = new ArrayList<>();
        for (Expression argument : call.arguments()) {
            Trend trend = of(argument, columns);
            if (call.operation() == Operation.MONOTONIC) {
                return trend.isMonotonic() ? trend : Trend.ASSERTED;
            }
            if (!trend.isMonotonic() && !argument.isConstant()) {
                return Trend.NONE;
            }
            arguments.add(trend);
        }
        int direction = direction(call, arguments);
        return direction == 0 ? Trend.NONE : combine(call, direction, arguments);
    }

    /** Windows that end when any of the monotonic ones among {@code keys} changes. */
    static Tumbling window(Pipeline pipeline, List<Expression> keys) {
        Set<Expression> timeKeys = new LinkedHashSet<>();
        List<Integer> dataKeys = new ArrayList<>();
        boolean inclusive = false;
        for (Expression key : keys) {
            Trend trend = pipeline.trend(key);
            if (trend.time() != null) {
                timeKeys.add(trend.time());
                inclusive |= trend.steps() != Steps.BOUNDARY_OPENS;
            } else if (trend.isMonotonic()) {
                dataKeys.add(pipeline.column(key));
            }
        }
        return new Tumbling(List.copyOf(timeKeys), inclusive, dataKeys);
    }

    /** What {@code time} was during a window, in terms of the ROWTIME at which time alone ended that window. */
    static Expression during(Tumbling window, Expression time) {
        return window.endsInclusively() ? time : Columns.replaceRowtime(time, () -> Trend.JUST_BEFORE);
    }

    /** The arguments that are not constant are known to be monotonic. */
    private static int direction(Call call, List<Trend> arguments) {
        int first = arguments.get(0).direction();
        int second = arguments.size() > 1 ? arguments.get(1).direction() : 0;
        boolean onlyFirstMoves = arguments.stream().skip(1).noneMatch(Trend::isMonotonic);
        return switch (call.operation()) {
            case FLOOR, CEIL, FLOOR_TO, CEIL_TO, STEP, ROUND, TRUNCATE, UNIX_TIMESTAMP, TO_TIMESTAMP, AT_TIME_ZONE ->
                onlyFirstMoves ? first : 0;
            case CAST -> call.type().kind() == TypeKind.TIME ? 0 : first;
            case SUBSTRING, SUBSTRING_OR_NULL ->
                onlyFirstMoves && isStart(call.arguments().get(1)) ? first : 0;
            case NEGATE -> -first;
            case ADD -> Integer.signum(first + second);
            case SUBTRACT, DIFFERENCE -> Integer.signum(first - second);
            case MULTIPLY ->
                first * sign(call.arguments().get(1))
                        + second * sign(call.arguments().get(0));
            case DIVIDE ->
                first * sign(call.arguments().get(1))
                        - second * sign(call.arguments().get(0));
            default -> 0;
        };
    }

    private static boolean isStart(Expression position) {
        return position instanceof Literal literal && literal.value() instanceof Long word && word <= 1;
    }

    /** The sign of a constant, taken as positive where it would have to be computed. It is 0 for any other value. */
    private static int sign(Expression value) {
        if (value instanceof Literal literal) {
            return literal.value() instanceof Long word ? Long.signum(word) : 0;
        }
        if (value instanceof Call call && call.operation() == Operation.NEGATE) {
            return -sign(call.arguments().get(0));
        }
        return value.isConstant() ? 1 : 0;
    }

    private static Trend combine(Call call, int direction, List<Trend> arguments) {
        List<Expression> times = new ArrayList<>();
        boolean exact = true;
        Steps steps = Steps.NONE;
        for (int index = 0; index < arguments.size(); index++) {
            Trend argument = arguments.get(index);
            Expression time =
                    argument.isMonotonic() ? argument.time() : call.arguments().get(index);
            if (time != null) {
                times.add(time);
            }
            exact &= argument.exact() || !argument.isMonotonic();
            steps = steps == Steps.NONE ? argument.steps() : steps;
        }
        if (times.size() < arguments.size()) {
            return new Trend(direction, null, exact, Steps.NONE);
        }
        Call time = new Call(call.operation(), times, call.type());
        return new Trend(direction, time, exact, steps == Steps.NONE ? steps(time) : steps);
    }

    /** The first rounding of a time decides where its boundaries belong. */
    private static Steps steps(Call time) {
        TypeKind kind = time.type().kind();
        return switch (time.operation()) {
            case CEIL, CEIL_TO -> Steps.BOUNDARY_CLOSES;
            case FLOOR, FLOOR_TO, STEP, ROUND, TRUNCATE, DIFFERENCE, SUBSTRING, SUBSTRING_OR_NULL ->
                Steps.BOUNDARY_OPENS;
            case DIVIDE -> kind.isInteger() ? Steps.BOUNDARY_OPENS : Steps.NONE;
            case CAST -> kind == TypeKind.DATE ? Steps.BOUNDARY_OPENS : Steps.NONE;
            default -> time.equals(Trend.JUST_BEFORE) ? Steps.BOUNDARY_CLOSES : Steps.NONE;
        };
    }
}
