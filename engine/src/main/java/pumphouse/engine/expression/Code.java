package pumphouse.engine.expression;

import pumphouse.rows.GeoPoint;
import pumphouse.rows.SqlType;

/**
 * Java source that computes one SQL value.
 *
 * @param statements run first
 * @param value cheap and free of effects, as is {@code isNull}. For NULL, an object is null and a primitive meaningless
 * @param type the Java type of {@code value}
 */
record Code(String statements, String value, String isNull, Class<?> type) {
    static final String NEVER = "false";
    static final String ALWAYS = "true";

    /** The Java type in which library methods take and return values of a SQL type. */
    static Class<?> javaType(SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN -> boolean.class;
            case REAL, DOUBLE -> double.class;
            case CHAR, VARCHAR -> String.class;
            case BINARY, VARBINARY -> byte[].class;
            case GEO_POINT -> GeoPoint.class;
            default -> long.class;
        };
    }

    /** What a variable holds until it has a value. */
    static String blank(Class<?> type) {
        return type == boolean.class ? "false" : type == long.class ? "0L" : type == double.class ? "0.0" : "null";
    }

    /** The source of a primitive, given that of the word that stores it. */
    static String fromWord(String word, Class<?> type) {
        return type == boolean.class
                ? "(" + word + " != 0L)"
                : type == double.class ? "Double.longBitsToDouble(" + word + ")" : word;
    }

    /** The source of the word that stores this primitive. */
    String word() {
        return type == boolean.class
                ? "(" + value + " ? 1L : 0L)"
                : type == double.class ? "Double.doubleToRawLongBits(" + value + ")" : value;
    }

    /** The source of a test that this BOOLEAN is neither FALSE nor NULL. */
    String isTrue() {
        return isNull.equals(NEVER) ? value : "(!" + isNull + " && " + value + ")";
    }

    /** Statements that compute this value into two variables. */
    String assignTo(String valueVariable, String nullVariable) {
        return statements + valueVariable + " = " + value + "; " + nullVariable + " = " + isNull + ";\n";
    }
}
