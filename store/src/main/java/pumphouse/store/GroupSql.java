package pumphouse.store;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import pumphouse.rows.SqlType;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.Aggregate;
import pumphouse.sql.plan.Table;

/** Works out the measures that a view must store, and the SQL that turns them into its rows. */
final class GroupSql {
    /** While a whole part is below this, it fits in one wide integer with its fraction. */
    private static final long SMALL_WHOLE = 1L << 46;

    /** A mean beyond this has squares that are not summed exactly. */
    private static final long LARGEST_ORIGIN = 1L << 44;

    private final Dialect dialect;
    private final Layout layout;
    private final ExpressionSql expressions;
    private final Set<Measure> measures = new LinkedHashSet<>();
    private final Partials partials;

    /** 1 as a fraction counts it, as a wide integer and as a double. */
    private final String unit;

    private final String floatingUnit;

    /** The SQL of a {@link FixedSum}'s parts. */
    private record Fixed(String whole, String fraction, String rest) {}

    GroupSql(Dialect dialect, Layout layout, Table.Grouped shape) {
        this.dialect = dialect;
        this.layout = layout;
        unit = dialect.wide(BigInteger.ONE.shiftLeft(FixedSum.FRACTION_BITS));
        floatingUnit = "CAST('" + BigInteger.ONE.shiftLeft(FixedSum.FRACTION_BITS) + "' AS FLOAT8)";
        List<String> keys =
                IntStream.range(0, shape.keyCount()).mapToObj(layout::column).toList();
        expressions = new ExpressionSql(dialect, keys);
        measures.add(rowCount());
        List<String> aggregates = new ArrayList<>(List.of(rowCount().name()));
        for (int index = 0; index < shape.aggregates().size(); index++) {
            aggregates.add(result(shape.aggregates().get(index)) + " AS " + ExpressionSql.aggregate(index));
        }
        List<String> names = layout.table().schema().names();
        Expression having = shape.having();
        partials = new Partials(
                layout.relation(),
                keys,
                shape.columns().stream().map(expressions::keyShownBy).toList(),
                measures.stream()
                        .flatMap(measure -> measure.merges(dialect).stream())
                        .toList(),
                aggregates,
                IntStream.range(0, names.size())
                        .mapToObj(index -> expressions.column(shape.columns().get(index)) + " AS "
                                + Dialect.quote(names.get(index)))
                        .toList(),
                having == null ? "TRUE" : expressions.of(having));
    }

    Partials partials() {
        return partials;
    }

    Set<Measure> measures() {
        return measures;
    }

    /** Every view counts its rows, so that it can gain COUNT(*). */
    private static Measure rowCount() {
        return new Measure(Measure.Kind.COUNT, "row_count", Aggregate.NO_ARGUMENT, SqlType.BIGINT);
    }

    /** In the form that {@link ExpressionSql} computes with. */
    private String result(Aggregate aggregate) {
        boolean mean = aggregate.kind() == Aggregate.Kind.AVG;
        return switch (aggregate.kind()) {
            case COUNT ->
                dialect.wide("COALESCE("
                        + (aggregate.argument() == Aggregate.NO_ARGUMENT
                                        ? rowCount()
                                        : measure("", Measure.Kind.COUNT, aggregate))
                                .name()
                        + ", 0)");
            case SUM, AVG ->
                aggregate.type().kind().isFloating() ? floatingSum(aggregate, mean) : exactSum(aggregate, mean);
            case MIN, EVERY ->
                expressions.fromStored(
                        measure("", Measure.Kind.LEAST, aggregate).name(), aggregate.type());
            case MAX, ANY ->
                expressions.fromStored(
                        measure("", Measure.Kind.GREATEST, aggregate).name(), aggregate.type());
            case VAR_POP -> variance(aggregate, 0);
            case VAR_SAMP -> variance(aggregate, 1);
            case STDDEV_POP -> "sqrt(" + variance(aggregate, 0) + ")";
            case STDDEV_SAMP -> "sqrt(" + variance(aggregate, 1) + ")";
            default -> throw new IllegalArgumentException("a view cannot keep " + aggregate.kind());
        };
    }

    /** Measures that are combined share a {@code family} of their own, so that they cover the same rows even if they were added later. */
    private Measure measure(String family, Measure.Kind kind, Aggregate aggregate) {
        int argument = aggregate.argument();
        Measure measure = new Measure(
                kind,
                layout.column(argument) + "_" + family + kind.name().toLowerCase(Locale.ROOT),
                argument,
                layout.feed().type(argument));
        measures.add(measure);
        return measure;
    }

    private String exactSum(Aggregate aggregate, boolean mean) {
        Measure sum = measure("", Measure.Kind.EXACT_SUM, aggregate);
        String result = sum.whole();
        if (mean) {
            result = aggregate.type().kind().isInteger()
                    ? dialect.quotient(result, sum.name())
                    : expressions.roundedQuotient(result, sum.name());
        }
        return "CASE WHEN " + sum.name() + " > 0 THEN " + result + " END";
    }

    private String floatingSum(Aggregate aggregate, boolean mean) {
        Measure sum = measure("", Measure.Kind.FLOATING_SUM, aggregate);
        String result = divided(fixed(sum), mean ? sum.name() : "1");
        return "CASE WHEN " + sum.name() + " > 0 THEN " + expressions.narrowed(result, aggregate.type()) + " END";
    }

    /**
     * Moves the origin to the whole part of the mean, in integers, before anything is rounded. So values that are large and
     * close together lose no more than small ones do.
     */
    private String variance(Aggregate aggregate, int constraints) {
        Measure values = measure("spread_", Measure.Kind.FLOATING_SUM, aggregate);
        String count = values.name();
        Fixed sum = carried(fixed(values));
        Fixed squares = fixed(measure("spread_", Measure.Kind.SQUARES, aggregate));
        String least = measure("spread_", Measure.Kind.LEAST, aggregate).name();
        String greatest = measure("spread_", Measure.Kind.GREATEST, aggregate).name();
        String origin = "CASE WHEN abs(%1$s) < %2$s * %3$s THEN %4$s ELSE 0 END"
                .formatted(sum.whole, count, LARGEST_ORIGIN, dialect.quotient(sum.whole, count));
        String distances =
                divided(new Fixed("(%s - %s * %s)".formatted(sum.whole, origin, count), sum.fraction, sum.rest), "1");
        String squaredDistances = divided(
                new Fixed(
                        "(%1$s + %2$s * (%2$s * %3$s - 2 * %4$s))".formatted(squares.whole, origin, count, sum.whole),
                        "(%s - 2 * %s * %s)".formatted(squares.fraction, origin, sum.fraction),
                        "(%s - 2 * CAST(%s AS FLOAT8) * %s)".formatted(squares.rest, origin, sum.rest)),
                "1");
        String spread = "greatest(%s - power(%s, 2) / %s, 0)".formatted(squaredDistances, distances, floating(count));
        String freedom = "(" + count + " - " + constraints + ")";
        return "CASE WHEN %1$s > 0 AND %2$s = %3$s THEN 0 WHEN %1$s > 0 THEN %4$s / %5$s / CAST('1e%6$s' AS FLOAT8) END"
                .formatted(
                        freedom,
                        least,
                        greatest,
                        spread,
                        floating(freedom),
                        2 * values.type().scale());
    }

    private static Fixed fixed(Measure sum) {
        return new Fixed(sum.whole(), sum.fraction(), floating(sum.rest()));
    }

    /** The same number, with a fraction below 1. */
    private Fixed carried(Fixed number) {
        return new Fixed(
                "(" + number.whole + " + " + dialect.quotient(number.fraction, unit) + ")",
                "(" + number.fraction + " % " + unit + ")",
                number.rest);
    }

    /** The number over a positive integer, as a double. It is divided before it is rounded, so the mean of equal values is that value. */
    private String divided(Fixed number, String divisor) {
        Fixed parts = carried(number);
        String joined = "(%s * %s + %s)".formatted(parts.whole, unit, parts.fraction);
        String small = "(" + quotientAsDouble(joined, divisor) + ") / " + floatingUnit;
        String large = "%s + %s / %s / %s"
                .formatted(
                        quotientAsDouble(parts.whole, divisor),
                        floating(parts.fraction),
                        floatingUnit,
                        floating(divisor));
        return "(CASE WHEN abs(%s) < %s THEN %s ELSE %s END + %s / %s)"
                .formatted(parts.whole, SMALL_WHOLE, small, large, parts.rest, floating(divisor));
    }

    private String quotientAsDouble(String dividend, String divisor) {
        return divisor.equals("1")
                ? dialect.nearestDouble(dividend)
                : "%s + %s / %s"
                        .formatted(
                                dialect.nearestDouble(dialect.quotient(dividend, divisor)),
                                floating(dividend + " % " + divisor),
                                floating(divisor));
    }

    private static String floating(String number) {
        return "CAST(" + number + " AS FLOAT8)";
    }
}
