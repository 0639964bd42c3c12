package pumphouse.rows;

import org.jspecify.annotations.Nullable;

/**
 * A SQL type.
 *
 * @param precision digits of an exact number, code points of text, bytes of binary; otherwise 0
 * @param scale digits after the point of a DECIMAL; otherwise 0
 * @param qualifier the fields of an interval; otherwise null
 */
public record SqlType(
        TypeKind kind, int precision, int scale, @Nullable Qualifier qualifier) {
    /** The length of a VARCHAR or VARBINARY that was declared without one. */
    public static final int UNBOUNDED = Integer.MAX_VALUE;

    public static final int MAX_DECIMAL_PRECISION = 19;

    public static final SqlType NULL = plain(TypeKind.NULL, 0);
    public static final SqlType BOOLEAN = plain(TypeKind.BOOLEAN, 0);
    public static final SqlType TINYINT = plain(TypeKind.TINYINT, 3);
    public static final SqlType SMALLINT = plain(TypeKind.SMALLINT, 5);
    public static final SqlType INTEGER = plain(TypeKind.INTEGER, 10);
    public static final SqlType BIGINT = plain(TypeKind.BIGINT, 19);
    public static final SqlType REAL = plain(TypeKind.REAL, 0);
    public static final SqlType DOUBLE = plain(TypeKind.DOUBLE, 0);
    public static final SqlType VARCHAR = varchar(UNBOUNDED);
    public static final SqlType VARBINARY = varbinary(UNBOUNDED);
    public static final SqlType DATE = plain(TypeKind.DATE, 0);
    public static final SqlType TIME = plain(TypeKind.TIME, 0);
    public static final SqlType TIMESTAMP = plain(TypeKind.TIMESTAMP, 0);
    public static final SqlType GEO_POINT = plain(TypeKind.GEO_POINT, 0);

    /** The first and last field of an interval, as in {@code DAY TO MINUTE}. */
    public record Qualifier(TimeField first, TimeField last) {
        @Override
        public String toString() {
            return first == last ? first.name() : first + " TO " + last;
        }
    }

    public static SqlType decimal(int precision, int scale) {
        if (precision < 1 || precision > MAX_DECIMAL_PRECISION || scale < 0 || scale > precision) {
            throw new IllegalArgumentException("no such type: DECIMAL(%d,%d)".formatted(precision, scale));
        }
        return new SqlType(TypeKind.DECIMAL, precision, scale, null);
    }

    public static SqlType character(int length) {
        return plain(TypeKind.CHAR, length);
    }

    public static SqlType varchar(int length) {
        return plain(TypeKind.VARCHAR, length);
    }

    public static SqlType binary(int length) {
        return plain(TypeKind.BINARY, length);
    }

    public static SqlType varbinary(int length) {
        return plain(TypeKind.VARBINARY, length);
    }

    public static SqlType interval(TimeField first, TimeField last) {
        TypeKind kind = first.countsMonths() ? TypeKind.YEAR_MONTH_INTERVAL : TypeKind.DAY_TIME_INTERVAL;
        return new SqlType(kind, 0, 0, new Qualifier(first, last));
    }

    private static SqlType plain(TypeKind kind, int precision) {
        return new SqlType(kind, precision, 0, null);
    }

    /** The type as SQL spells it. */
    @Override
    public String toString() {
        if (kind == TypeKind.DECIMAL) {
            return "DECIMAL(" + precision + "," + scale + ")";
        }
        if (kind.isInterval()) {
            return "INTERVAL " + qualifier;
        }
        boolean hasLength = (kind.isText() || kind.isBinary()) && precision != UNBOUNDED;
        return hasLength ? kind + "(" + precision + ")" : kind.name();
    }
}
