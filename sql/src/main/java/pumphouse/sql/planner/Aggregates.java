package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.Casts;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.Literal;
import pumphouse.sql.expression.Expressions;
import pumphouse.sql.plan.Aggregate;
import pumphouse.sql.plan.Aggregate.Kind;
import pumphouse.sql.plan.Frame;
import pumphouse.sql.plan.SlidingFunction.Direction;
import pumphouse.sql.plan.SortKey;
import pumphouse.sql.syntax.Query;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.syntax.Window;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/** Checks and types one call of an aggregate or analytic function, and defers it. */
final class Aggregates {
    private static final Map<String, Kind> SYNONYMS = Map.of(
            "STDDEV", Kind.STDDEV_SAMP,
            "VARIANCE", Kind.VAR_SAMP,
            "SOME", Kind.ANY,
            "BOOL_OR", Kind.ANY,
            "BOOL_AND", Kind.EVERY);
    private static final String ROW_NUMBER = "ROW_NUMBER";
    private static final Set<String> NAVIGATIONS = Set.of("LAG", "NTH_VALUE");

    static final Set<String> NAMES = Stream.of(
                    Arrays.stream(Kind.values()).map(Kind::name),
                    SYNONYMS.keySet().stream(),
                    NAVIGATIONS.stream(),
                    Stream.of(ROW_NUMBER))
            .flatMap(names -> names)
            .collect(Collectors.toUnmodifiableSet());

    private final Binder binder;
    private final Term.Call call;
    private final Term.Modifiers modifiers;

    Aggregates(Binder binder, Term.Call call) {
        this.binder = binder;
        this.call = call;
        modifiers = call.modifiers();
    }

    /** An aggregate with no options. */
    static Deferred.Aggregation simple(Kind kind, @Nullable Expression argument, boolean distinct, SqlType type) {
        return new Deferred.Aggregation(new Aggregate(kind, Aggregate.NO_ARGUMENT, distinct, false, 0, type), argument);
    }

    Expression bind() {
        refuseIf(modifiers.fromLast() && !call.function().equals("NTH_VALUE"), "FROM LAST");
        if (call.function().equals(ROW_NUMBER)) {
            return rowNumber();
        }
        if (NAVIGATIONS.contains(call.function())) {
            return navigation();
        }
        Kind kind =
                SYNONYMS.containsKey(call.function()) ? SYNONYMS.get(call.function()) : Kind.valueOf(call.function());
        Deferred.Aggregation aggregation = aggregation(kind);
        Deferred part = aggregation;
        if (modifiers.over() != null || kind == Kind.EXP_AVG) {
            Window window = window();
            part = new Deferred.SlidingAggregation(
                    aggregation, partition(window), binder.windows().frame(window));
        }
        return binder.deferrals().defer(part, aggregation.shape().type(), call.span());
    }

    private Deferred.Aggregation aggregation(Kind kind) {
        boolean picksRow = kind == Kind.FIRST_VALUE || kind == Kind.LAST_VALUE;
        boolean hasParameter = kind == Kind.EXP_AVG || kind == Kind.APPROX_PERCENTILE;
        refuseIf(modifiers.star() && kind != Kind.COUNT, "*");
        refuseIf(modifiers.distinct() && (picksRow || hasParameter), "DISTINCT");
        refuseIf(modifiers.filter() != null && picksRow && !modifiers.ignoreNulls(), "FILTER without IGNORE NULLS");
        int count = modifiers.star() ? 0 : hasParameter ? 2 : 1;
        checkCount(count, count);
        Expression argument = modifiers.star() ? null : accept(kind, argument(0));
        if (modifiers.filter() != null) {
            Expression kept =
                    Binder.condition(binder.ofRow(modifiers.filter(), "FILTER"), modifiers.filter(), "FILTER");
            argument =
                    Expressions.caseWhen(List.of(kept), List.of(argument == null ? Literal.of(true) : argument), null);
        }
        boolean distinct = modifiers.distinct()
                && !Set.of(Kind.MIN, Kind.MAX, Kind.ANY, Kind.EVERY).contains(kind);
        Aggregate shape = new Aggregate(
                kind,
                Aggregate.NO_ARGUMENT,
                distinct,
                picksRow && modifiers.ignoreNulls(),
                hasParameter ? parameter(kind) : 0,
                argument == null ? SqlType.BIGINT : resultType(kind, argument.type()));
        return new Deferred.Aggregation(shape, argument);
    }

    private Expression accept(Kind kind, Expression argument) {
        TypeKind given = argument.type().kind();
        Expression typed = given == TypeKind.NULL ? Casts.cast(argument, SqlType.INTEGER) : argument;
        return switch (kind) {
            case COUNT, FIRST_VALUE, LAST_VALUE -> typed;
            case ANY, EVERY -> Expressions.condition(kind.name(), argument);
            case MIN, MAX -> {
                binder.checkOrderIsPlain(List.of(argument));
                yield require(given != TypeKind.GEO_POINT, typed, "a value that can be put in order");
            }
            default -> require(typed.type().kind().isNumber(), typed, "a number");
        };
    }

    private Expression require(boolean fits, Expression argument, String wanted) {
        if (!fits) {
            throw new SqlException(
                    ErrorCode.TYPE_MISMATCH,
                    call.arguments().get(0).span(),
                    call.name() + " takes " + wanted + ", not " + argument.type(),
                    "Convert it first, as in CAST(x AS DOUBLE).");
        }
        return argument;
    }

    private static SqlType resultType(Kind kind, SqlType argument) {
        return switch (kind) {
            case COUNT -> SqlType.BIGINT;
            case SUM -> argument.kind().isInteger() ? SqlType.BIGINT : argument;
            case AVG, MIN, MAX, ANY, EVERY, FIRST_VALUE, LAST_VALUE -> argument;
            case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP, EXP_AVG, APPROX_PERCENTILE -> SqlType.DOUBLE;
        };
    }

    private double parameter(Kind kind) {
        Term term = call.arguments().get(1);
        Constants constants = binder.queries().constants();
        return kind == Kind.EXP_AVG
                ? (double) constants.positiveLength(term, "The half-life of EXP_AVG")
                : constants.number(
                        term, "The fraction of APPROX_PERCENTILE", "from 0 to 1", value -> value >= 0 && value <= 1);
    }

    /** In the order of arrival it is a count. In any other it ranks, and only {@link RankedView} can use it. */
    private Expression rowNumber() {
        refuseModifiers();
        checkCount(0, 0);
        Window window = window();
        refuseIf(window.extent() != null, "ROWS or RANGE");
        Window.Order order = window.order();
        if (order == null) {
            Deferred count = new Deferred.SlidingAggregation(
                    simple(Kind.COUNT, null, false, SqlType.BIGINT), partition(window), Frame.UNBOUNDED);
            return binder.deferrals().defer(count, SqlType.BIGINT, call.span());
        }
        List<Expression> keys = new ArrayList<>();
        List<SortKey> directions = new ArrayList<>();
        for (Query.SortItem item : order.keys()) {
            refuseIf(item.within() != null, "WITHIN");
            Expression key = binder.ofRow(item.key(), "ORDER BY");
            Sorting.checkKey(key, item, binder);
            keys.add(key);
            directions.add(new SortKey(-1, item.descending(), item.nullsFirst()));
        }
        return binder.deferrals()
                .defer(new Deferred.Ranking(partition(window), keys, directions), SqlType.BIGINT, call.span());
    }

    private void refuseModifiers() {
        refuseIf(modifiers.star(), "*");
        refuseIf(modifiers.distinct(), "DISTINCT");
        refuseIf(modifiers.filter() != null, "FILTER");
    }

    private Expression navigation() {
        boolean lag = call.function().equals("LAG");
        refuseModifiers();
        checkCount(lag ? 1 : 2, lag ? 3 : 2);
        int count = call.arguments().size();
        List<Expression> values = Casts.toCommonType(
                count == 3 ? List.of(argument(0), argument(2)) : List.of(accept(Kind.FIRST_VALUE, argument(0))));
        Direction direction = lag ? Direction.LAG : modifiers.fromLast() ? Direction.FROM_LAST : Direction.FROM_FIRST;
        Window window = window();
        Deferred part = new Deferred.Navigation(
                direction,
                values.get(0),
                Casts.cast(count == 1 ? Literal.of(1) : offset(lag ? 0 : 1), SqlType.BIGINT),
                Operators.optional(values, 1),
                modifiers.ignoreNulls(),
                partition(window),
                binder.windows().frame(window));
        return binder.deferrals().defer(part, values.get(0).type(), call.span());
    }

    private Expression offset(int least) {
        Expression offset = argument(1);
        TypeKind kind = offset.type().kind();
        boolean tooSmall = offset instanceof Literal literal && literal.value() instanceof Long count && count < least;
        if (tooSmall || !(kind.isInteger() || kind == TypeKind.NULL)) {
            throw new SqlException(
                    ErrorCode.INVALID_ARGUMENT,
                    call.arguments().get(1).span(),
                    call.name() + " counts rows with a whole number, from " + least,
                    "A frame holds the current row and those before it.");
        }
        return offset;
    }

    private Expression argument(int index) {
        return binder.ofRow(call.arguments().get(index), "the argument of " + call.name());
    }

    private Window window() {
        if (modifiers.over() == null) {
            throw new SqlException(
                    ErrorCode.INVALID_WINDOW,
                    call.span(),
                    call.name() + " needs an OVER clause",
                    "For example: OVER (PARTITION BY id ROWS 10 PRECEDING).");
        }
        return binder.windows().resolve(modifiers.over());
    }

    private List<Expression> partition(Window window) {
        return window.partition().stream()
                .map(key -> binder.ofRow(key, "PARTITION BY"))
                .filter(key -> !key.isConstant())
                .distinct()
                .toList();
    }

    private void checkCount(int least, int most) {
        int count = call.arguments().size();
        if (count < least || count > most) {
            String wanted = (least == most ? "" : least + " to ") + Wording.count(most, "argument");
            throw new SqlException(
                    ErrorCode.INVALID_ARGUMENT,
                    call.span(),
                    call.name() + " takes " + wanted + ", not " + count,
                    call.function().equals("COUNT")
                            ? "COUNT(*) counts rows, and COUNT(x) the values that are not NULL."
                            : "docs/sql/windows.md lists the arguments of each aggregate.");
        }
    }

    private void refuseIf(boolean present, String modifier) {
        if (present) {
            throw new SqlException(
                    ErrorCode.INVALID_ARGUMENT,
                    call.span(),
                    call.name() + " cannot take " + modifier,
                    "docs/sql/windows.md lists what each aggregate takes.");
        }
    }
}
