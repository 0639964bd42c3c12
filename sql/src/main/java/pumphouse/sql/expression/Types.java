package pumphouse.sql.expression;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;

/** How types relate: which one holds the values of several, and what DECIMAL arithmetic gives. */
public final class Types {
    private static final int USUAL_PRECISION = 18;
    private static final int LEAST_QUOTIENT_SCALE = 6;
    private static final int MAX_LENGTH = 65_535;

    private Types() {}

    /**
     * The column type that SQL calls {@code name}, in upper case with one blank between words.
     *
     * @param precision the first number in brackets, or -1 if there is none; likewise {@code scale} for the second
     */
    public static SqlType named(String name, int precision, int scale) {
        return switch (name) {
            case "BOOLEAN" -> SqlType.BOOLEAN;
            case "TINYINT" -> SqlType.TINYINT;
            case "SMALLINT" -> SqlType.SMALLINT;
            case "INT", "INTEGER" -> SqlType.INTEGER;
            case "BIGINT" -> SqlType.BIGINT;
            case "REAL" -> SqlType.REAL;
            case "FLOAT", "DOUBLE", "DOUBLE PRECISION" -> SqlType.DOUBLE;
            case "DECIMAL", "DEC", "NUMERIC" ->
                decimal(precision < 0 ? USUAL_PRECISION : precision, Math.max(0, scale));
            case "CHAR", "CHARACTER" -> SqlType.character(length(name, precision, 1));
            case "VARCHAR", "CHAR VARYING", "CHARACTER VARYING" ->
                SqlType.varchar(length(name, precision, SqlType.UNBOUNDED));
            case "BINARY" -> SqlType.binary(length(name, precision, 1));
            case "VARBINARY", "BINARY VARYING" -> SqlType.varbinary(length(name, precision, SqlType.UNBOUNDED));
            case "DATE" -> SqlType.DATE;
            case "TIME" -> SqlType.TIME;
            case "TIMESTAMP" -> SqlType.TIMESTAMP;
            case "GEO_POINT" -> SqlType.GEO_POINT;
            default ->
                throw ExpressionException.invalid("There is no type " + name, "docs/sql/types.md lists the types.");
        };
    }

    /** The type of a CASE, COALESCE or UNION whose branches have these types. */
    public static SqlType common(List<SqlType> types) {
        SqlType common = SqlType.NULL;
        for (SqlType type : types) {
            common = common(common, type);
        }
        return common;
    }

    static SqlType common(SqlType left, SqlType right) {
        TypeKind first = left.kind();
        TypeKind second = right.kind();
        int length = Math.max(left.precision(), right.precision());
        if (left.equals(right) || second == TypeKind.NULL) {
            return left;
        } else if (first == TypeKind.NULL) {
            return right;
        } else if (first.isNumber() && second.isNumber()) {
            SqlType wider = first.compareTo(second) > 0 ? left : right;
            int scale = Math.max(left.scale(), right.scale());
            int digits = Math.max(wholeDigits(left), wholeDigits(right)) + scale;
            return wider.kind() == TypeKind.DECIMAL
                    ? SqlType.decimal(Math.min(digits, SqlType.MAX_DECIMAL_PRECISION), scale)
                    : wider;
        } else if (first.isText() && second.isText()) {
            return SqlType.varchar(length);
        } else if (first.isBinary() && second.isBinary()) {
            return SqlType.varbinary(length);
        } else if (first.isInterval() && first == second) {
            return SqlType.interval(
                    Collections.min(
                            List.of(qualifier(left).first(), qualifier(right).first())),
                    Collections.max(
                            List.of(qualifier(left).last(), qualifier(right).last())));
        } else if (first.isDatetime() && second.isDatetime() && first != TypeKind.TIME && second != TypeKind.TIME) {
            return SqlType.TIMESTAMP;
        }
        throw ExpressionException.mismatch(
                "%s and %s have no type in common".formatted(left, right), "Convert one of them with CAST.");
    }

    /** Whether this is an integer or DECIMAL type. */
    public static boolean isExact(SqlType type) {
        return type.kind().isInteger() || type.kind() == TypeKind.DECIMAL;
    }

    /** Whether every value of {@code from} is, as stored, the same value of {@code to}. */
    public static boolean storesAlike(SqlType from, SqlType to) {
        if (isExact(from) && isExact(to)) {
            return from.scale() == to.scale() && largest(from) <= largest(to);
        }
        return from.equals(to)
                || switch (to.kind()) {
                    case DOUBLE -> from.kind() == TypeKind.REAL;
                    case VARCHAR -> from.kind().isText() && from.precision() <= to.precision();
                    case VARBINARY -> from.kind().isBinary() && from.precision() <= to.precision();
                    case TIMESTAMP -> from.kind() == TypeKind.DATE;
                    default -> false;
                };
    }

    /** The largest word of a type that is not floating. */
    public static long largest(SqlType type) {
        return switch (type.kind()) {
            case TINYINT -> Byte.MAX_VALUE;
            case SMALLINT -> Short.MAX_VALUE;
            case INTEGER -> Integer.MAX_VALUE;
            case DECIMAL ->
                type.precision() > USUAL_PRECISION
                        ? Long.MAX_VALUE
                        : BigInteger.TEN.pow(type.precision()).longValueExact() - 1;
            default -> Long.MAX_VALUE;
        };
    }

    /** The fields of an interval type. */
    public static SqlType.Qualifier qualifier(SqlType interval) {
        return requireNonNull(interval.qualifier());
    }

    /** The type of a sum, difference, product or quotient of exact numbers of which one is a DECIMAL. */
    static SqlType decimalResult(Operation operation, SqlType left, SqlType right) {
        int limit = Math.max(USUAL_PRECISION, Math.max(left.precision(), right.precision()));
        int scale;
        int whole;
        if (operation == Operation.MULTIPLY) {
            scale = left.scale() + right.scale();
            whole = wholeDigits(left) + wholeDigits(right);
        } else if (operation == Operation.DIVIDE) {
            whole = wholeDigits(left) + right.scale();
            int wanted = Math.max(LEAST_QUOTIENT_SCALE, left.scale() + right.precision() + 1);
            scale = Math.max(left.scale(), Math.min(wanted, limit - whole));
        } else {
            scale = Math.max(left.scale(), right.scale());
            whole = Math.max(wholeDigits(left), wholeDigits(right)) + 1;
        }
        return SqlType.decimal(Math.min(whole + scale, limit), Math.min(scale, limit));
    }

    /** A DECIMAL with {@code scale} that holds any value of {@code type} rounded away from zero. */
    static SqlType rounded(SqlType type, int scale) {
        return SqlType.decimal(Math.min(wholeDigits(type) + 1 + scale, SqlType.MAX_DECIMAL_PRECISION), scale);
    }

    private static SqlType decimal(int precision, int scale) {
        if (precision < 1 || precision > SqlType.MAX_DECIMAL_PRECISION || scale > precision) {
            throw ExpressionException.invalid(
                    "There is no type DECIMAL(" + precision + "," + scale + ")",
                    "The precision is 1 to 19, and the scale is at most the precision.");
        }
        // Applications that ran on KDA keep numbers of any size in DECIMAL(1,1).
        return SqlType.decimal(precision == 1 && scale == 1 ? SqlType.MAX_DECIMAL_PRECISION : precision, scale);
    }

    private static int length(String name, int length, int absent) {
        if (length == 0 || length > MAX_LENGTH) {
            throw ExpressionException.invalid(
                    "There is no type " + name + "(" + length + ")", "A length is 1 to " + MAX_LENGTH + ".");
        }
        return length < 0 ? absent : length;
    }

    private static int wholeDigits(SqlType type) {
        return type.precision() - type.scale();
    }
}
