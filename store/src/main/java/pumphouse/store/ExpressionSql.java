package pumphouse.store;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Collectors;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.Expression;

/**
 * Writes what a view computes from its keys and aggregates in a store's SQL, with the meaning that it has in a pump.
 *
 * <p>The two stores round and divide decimals differently from each other and from a pump. So an exact number is computed
 * as a wide integer, without its point, and a REAL as a double. A division by zero is NULL, as is a result that does not
 * fit its type: one group must not fail a query of all.
 */
final class ExpressionSql {
    /** The digits after the point that ROUND looks at in a floating number. */
    private static final int FLOATING_SCALE = 18;

    private final Dialect dialect;
    private final List<String> keys;

    ExpressionSql(Dialect dialect, List<String> keys) {
        this.dialect = dialect;
        this.keys = keys;
    }

    /** The name of the column that holds an aggregate's result. */
    static String aggregate(int index) {
        return "a" + index;
    }

    /** The index of the key that the expression is, or -1. */
    int keyShownBy(Expression value) {
        return value instanceof Expression.ColumnRef column && column.index() < keys.size() ? column.index() : -1;
    }

    /** The value in its stored type. A key is left bare, so that a condition on it reaches the partials. */
    String column(Expression value) {
        if (keyShownBy(value) >= 0) {
            return keys.get(keyShownBy(value));
        }
        SqlType type = value.type();
        String computed = of(value);
        if (!isExact(type)) {
            return "CAST(" + computed + " AS " + dialect.typeOf(type) + ")";
        }
        long most = switch (type.kind()) {
            case TINYINT -> Byte.MAX_VALUE;
            case SMALLINT -> Short.MAX_VALUE;
            case INTEGER -> Integer.MAX_VALUE;
            default ->
                power(type.precision())
                        .subtract(BigInteger.ONE)
                        .min(BigInteger.valueOf(Long.MAX_VALUE))
                        .longValue();
        };
        long least = type.kind().isInteger() ? -most - 1 : -most;
        return "CASE WHEN %s BETWEEN %s AND %s THEN CAST(%s AS %s) END"
                .formatted(computed, least, most, withPoint(computed, type.scale()), dialect.typeOf(type));
    }

    /** The value in the form that is computed with. */
    String of(Expression value) {
        if (value instanceof Expression.ColumnRef column) {
            return column.index() < keys.size()
                    ? fromStored(keys.get(column.index()), column.type())
                    : aggregate(column.index() - keys.size());
        }
        if (value instanceof Expression.Literal literal) {
            return fromStored(StoredValues.literal(dialect, literal.type(), literal.value()), literal.type());
        }
        return "(" + call((Expression.Call) value) + ")";
    }

    String fromStored(String value, SqlType type) {
        if (isExact(type)) {
            return type.scale() == 0 ? dialect.wide(value) : withoutPoint(value);
        }
        return type.kind() == TypeKind.REAL ? "CAST(" + value + " AS FLOAT8)" : value;
    }

    /** A double with no more digits than {@code type} has. */
    String narrowed(String floating, SqlType type) {
        return type.kind() == TypeKind.REAL ? "CAST(CAST(" + floating + " AS REAL) AS FLOAT8)" : floating;
    }

    /** Divides by a positive integer, with halves going away from zero. */
    String roundedQuotient(String dividend, String divisor) {
        String doubled = dialect.quotient("2 * " + dividend, divisor);
        return "(" + doubled + " - " + dialect.quotient(doubled, "2") + ")";
    }

    private String call(Expression.Call call) {
        List<Expression> arguments = call.arguments();
        Expression first = arguments.get(0);
        SqlType type = call.type();
        return switch (call.operation()) {
            case AND, OR -> joined(arguments, type, " " + call.operation().name() + " ");
            case NOT -> "NOT " + of(first);
            case COALESCE -> "COALESCE(" + joined(arguments, type, ", ") + ")";
            case CASE -> choice(arguments, type);
            case IS_NULL -> of(first) + " IS NULL";
            case IS_TRUE -> of(first) + " IS TRUE";
            case EQUAL -> comparison(arguments, " = ");
            case NOT_EQUAL -> comparison(arguments, " <> ");
            case LESS -> comparison(arguments, " < ");
            case LESS_OR_EQUAL -> comparison(arguments, " <= ");
            case GREATER -> comparison(arguments, " > ");
            case GREATER_OR_EQUAL -> comparison(arguments, " >= ");
            case CAST -> as(first, type);
            case ADD -> narrowed(joined(arguments, type, " + "), type);
            case SUBTRACT -> narrowed(joined(arguments, type, " - "), type);
            case MULTIPLY -> product(first, arguments.get(1), type);
            case DIVIDE -> quotient(first, arguments.get(1), type);
            case NEGATE -> "- " + as(first, type);
            case ABS -> "abs(" + as(first, type) + ")";
            case ROUND -> rounded(first, arguments.size() > 1 ? of(arguments.get(1)) : "0", type);
            default -> throw new IllegalArgumentException("a store cannot compute " + call.operation());
        };
    }

    private String joined(List<Expression> values, SqlType type, String separator) {
        return values.stream().map(value -> as(value, type)).collect(Collectors.joining(separator));
    }

    private String choice(List<Expression> arguments, SqlType type) {
        StringBuilder sql = new StringBuilder("CASE");
        for (int index = 0; index + 1 < arguments.size(); index += 2) {
            sql.append(" WHEN ")
                    .append(of(arguments.get(index)))
                    .append(" THEN ")
                    .append(as(arguments.get(index + 1), type));
        }
        return sql + " ELSE " + as(arguments.get(arguments.size() - 1), type) + " END";
    }

    private String comparison(List<Expression> sides, String operator) {
        SqlType left = sides.get(0).type();
        SqlType right = sides.get(1).type();
        return joined(sides, left.scale() >= right.scale() ? left : right, operator);
    }

    private String product(Expression left, Expression right, SqlType type) {
        return isExact(type)
                ? rescaled(
                        "(" + of(left) + " * " + of(right) + ")",
                        left.type().scale() + right.type().scale(),
                        type.scale())
                : narrowed(as(left, type) + " * " + as(right, type), type);
    }

    private String quotient(Expression dividend, Expression divisor, SqlType type) {
        if (!isExact(type)) {
            return narrowed(as(dividend, type) + " / NULLIF(" + as(divisor, type) + ", 0)", type);
        }
        int shift = type.scale() + divisor.type().scale() - dividend.type().scale();
        return dialect.quotient(
                rescaled(of(dividend), 0, Math.max(0, shift)),
                "NULLIF(" + rescaled(of(divisor), 0, Math.max(0, -shift)) + ", 0)");
    }

    /** A floating number that is too large to be written with {@link #FLOATING_SCALE} digits has none to round. */
    private String rounded(Expression value, String digits, SqlType type) {
        boolean exact = isExact(value.type());
        int scale = exact ? value.type().scale() : FLOATING_SCALE;
        String step = dialect.wide(
                "'1' || repeat('0', CAST(least(greatest(%s - %s, 0), 37) AS INTEGER))".formatted(scale, digits));
        String result = "(" + roundedQuotient(exact ? of(value) : toExact(of(value), value.type(), scale), step) + " * "
                + step + ")";
        String ofType = exact
                ? rescaled(result, scale, type.scale())
                : "COALESCE(" + toFloating(result, scale, type) + ", " + of(value) + ")";
        return "CASE WHEN " + digits + " IS NOT NULL THEN " + ofType + " END";
    }

    private String as(Expression value, SqlType type) {
        SqlType from = value.type();
        if (from.kind() == TypeKind.NULL) {
            return of(new Expression.Literal(type, null));
        }
        if (!type.kind().isNumber() || from.equals(type)) {
            return of(value);
        }
        if (isExact(type)) {
            return isExact(from)
                    ? rescaled(of(value), from.scale(), type.scale())
                    : toExact(of(value), from, type.scale());
        }
        return isExact(from) ? toFloating(of(value), from.scale(), type) : narrowed(of(value), type);
    }

    private String rescaled(String exact, int from, int to) {
        if (from == to) {
            return exact;
        }
        String factor = dialect.wide(power(Math.abs(to - from)));
        return from < to ? "(" + exact + " * " + factor + ")" : roundedQuotient(exact, factor);
    }

    /** Rounds the number as it prints, so 2.675 lies half way between 2.67 and 2.68. */
    private String toExact(String floating, SqlType type, int scale) {
        String printed = "CAST(CAST(" + floating + " AS " + dialect.typeOf(type) + ") AS TEXT)";
        return withoutPoint(
                (dialect == Dialect.DUCKDB ? "TRY_CAST(%s AS DECIMAL(37, %s))" : "round(CAST(%s AS NUMERIC), %s)")
                        .formatted(printed, scale));
    }

    private String toFloating(String exact, int scale, SqlType type) {
        return narrowed("CAST(CAST(" + exact + " AS TEXT) || 'e-" + scale + "' AS FLOAT8)", type);
    }

    private String withoutPoint(String decimal) {
        return dialect.wide("replace(CAST(" + decimal + " AS TEXT), '.', '')");
    }

    private static String withPoint(String exact, int scale) {
        return scale == 0
                ? exact
                : "CAST(" + exact + " AS DECIMAL(38, 0)) * "
                        + BigDecimal.valueOf(1, scale).toPlainString();
    }

    private static BigInteger power(int exponent) {
        return BigInteger.TEN.pow(exponent);
    }

    private static boolean isExact(SqlType type) {
        return type.kind().isNumber() && !type.kind().isFloating();
    }
}
