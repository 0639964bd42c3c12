package pumphouse.sql.expression;

import java.math.BigDecimal;
import java.util.List;
import pumphouse.rows.Field;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.Expression.Call;
import pumphouse.sql.expression.Expression.Literal;

/** Builds conversions: CAST, and assignment to a column. */
public final class Casts {
    private Casts() {}

    /** {@code CAST(value AS target)}. A value that has the type already is returned as it is. */
    public static Expression cast(Expression value, SqlType target) {
        SqlType source = value.type();
        if (source.equals(target)) {
            return value;
        }
        if (source.kind() == TypeKind.NULL) {
            return new Literal(target, null);
        }
        if (!canCast(source, target)) {
            throw ExpressionException.mismatch(
                    "%s cannot be cast to %s".formatted(source, target), castHint(source, target));
        }
        if (value instanceof Literal literal) {
            if (literal.value() == null || Types.storesAlike(source, target)) {
                return new Literal(target, literal.value());
            }
            if (Types.isExact(source) && target.kind() == TypeKind.DOUBLE) {
                return Literal.of(BigDecimal.valueOf((Long) literal.value(), source.scale())
                        .doubleValue());
            }
        }
        return Call.of(Operation.CAST, target, value);
    }

    /** Whether a value of {@code source} may be inserted into a column of {@code target}. */
    public static boolean canAssign(SqlType source, SqlType target) {
        TypeKind from = source.kind();
        TypeKind to = target.kind();
        return from == to
                || from == TypeKind.NULL
                || (to.isNumber() && (from.isNumber() || from.isText()))
                || (to.isText() && from.isText())
                || (to.isBinary() && from.isBinary());
    }

    /**
     * The value as the column {@code target} takes it.
     *
     * @param checkRange whether a number may lie outside the range of its own type, as a sum may
     */
    public static Expression assign(Expression value, Field target, boolean checkRange) {
        if (!canAssign(value.type(), target.type())) {
            throw ExpressionException.mismatch(
                    "Column %s is %s, and cannot take %s".formatted(target.name(), target.type(), value.type()),
                    canCast(value.type(), target.type())
                            ? "Values go to columns by position. If that is right, write CAST(... AS %s)."
                                    .formatted(target.type())
                            : "Values go to columns by position. " + castHint(value.type(), target.type()));
        }
        Expression converted = checkRange && value.type().kind().isNumber()
                ? Call.of(Operation.CHECKED_CAST, target.type(), value)
                : cast(value, target.type());
        return target.nullable()
                ? converted
                : Call.of(Operation.REQUIRE_VALUE, target.type(), converted, Literal.of(target.name()));
    }

    /** The values, each cast to the type that they have in common. */
    public static List<Expression> toCommonType(List<Expression> values) {
        SqlType common = Types.common(values.stream().map(Expression::type).toList());
        return values.stream().map(value -> cast(value, common)).toList();
    }

    private static boolean canCast(SqlType source, SqlType target) {
        TypeKind from = source.kind();
        TypeKind to = target.kind();
        if (from == to || (from.isBinary() && to.isBinary())) {
            return true;
        } else if (from.isText() || to.isText()) {
            TypeKind other = from.isText() ? to : from;
            return !other.isBinary() && other != TypeKind.GEO_POINT;
        } else if (from.isDatetime() && to.isDatetime()) {
            return from == TypeKind.TIMESTAMP || to == TypeKind.TIMESTAMP;
        } else if (from.isInterval()) {
            return Types.isExact(target)
                    && Types.qualifier(source).first()
                            == Types.qualifier(source).last();
        }
        return from.isNumber() && to.isNumber();
    }

    private static String castHint(SqlType source, SqlType target) {
        TypeKind from = source.kind();
        TypeKind to = target.kind();
        if (from.isDatetime() && to.isNumber()) {
            return "UNIX_TIMESTAMP(t) gives the milliseconds since 1970.";
        } else if (from.isNumber() && to.isDatetime()) {
            return "TO_TIMESTAMP(n) takes the milliseconds since 1970.";
        } else if (from.isNumber() && to.isInterval()) {
            return "Multiply instead, as in n * INTERVAL '1' SECOND.";
        } else if (from.isInterval() && to.isNumber()) {
            return "Only an interval of one field, such as (t2 - t1) SECOND, casts to BIGINT or DECIMAL.";
        } else if (from.isBinary() || to.isBinary()) {
            return "FROM_VARBYTE and TO_VARBYTE convert between binary and text.";
        }
        return "Choose another type, or compute the value with CASE.";
    }
}
