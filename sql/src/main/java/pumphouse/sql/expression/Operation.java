package pumphouse.sql.expression;

import static pumphouse.rows.SqlType.BIGINT;
import static pumphouse.rows.SqlType.BOOLEAN;
import static pumphouse.rows.SqlType.DOUBLE;
import static pumphouse.rows.SqlType.INTEGER;
import static pumphouse.rows.SqlType.VARBINARY;
import static pumphouse.rows.SqlType.VARCHAR;
import static pumphouse.sql.expression.Parameter.BYTES;
import static pumphouse.sql.expression.Parameter.DATE;
import static pumphouse.sql.expression.Parameter.DATE_PATTERN;
import static pumphouse.sql.expression.Parameter.ENCODING;
import static pumphouse.sql.expression.Parameter.GEOJSON;
import static pumphouse.sql.expression.Parameter.JSON_PATH;
import static pumphouse.sql.expression.Parameter.NUMBER;
import static pumphouse.sql.expression.Parameter.REGEX;
import static pumphouse.sql.expression.Parameter.TEXT;
import static pumphouse.sql.expression.Parameter.TIME;
import static pumphouse.sql.expression.Parameter.TIMESTAMP;
import static pumphouse.sql.expression.Parameter.WHOLE;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.SqlType;

/**
 * What a {@link Expression.Call} computes.
 *
 * <p>A constant with a signature is a function that SQL calls by that name. The engine runs the library method of the
 * same name in camel case, so a new function is one constant here and one method there. Unless it is said otherwise, a
 * NULL argument gives NULL.
 */
public enum Operation {
    /** Of two or more conditions, evaluated from the left and only as far as needed. So are the next three. */
    AND,
    OR,
    COALESCE,
    /** Pairs of a condition and a result, then the ELSE result. */
    CASE,
    NOT,
    /** Never NULL. Neither is {@link #IS_TRUE}. */
    IS_NULL,
    IS_TRUE,
    /** The operands of a comparison have one type, except that exact numbers may differ in precision and scale. */
    EQUAL,
    NOT_EQUAL,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL,
    /** A value, then literals that are stored as it is and are not NULL. */
    IN,
    /** Its first argument, or a row error if that is NULL. The second names the column. */
    REQUIRE_VALUE,
    /** Its argument, which the author asserts to be monotonic. */
    MONOTONIC,
    CAST,
    /** A CAST of a number that may lie outside the range of its own type, as a sum may. */
    CHECKED_CAST,

    /** Of numbers, of intervals, or of a datetime and then an interval. So is {@link #SUBTRACT}. */
    ADD,
    SUBTRACT,
    /** Of numbers, or of an interval and then a number. So is {@link #DIVIDE}. */
    MULTIPLY,
    DIVIDE,
    NEGATE,
    MOD,
    ABS,
    SIGN,
    FLOOR,
    CEIL,
    /** A number and the digits to keep. So is {@link #TRUNCATE}. */
    ROUND,
    TRUNCATE,
    /** A number, datetime or interval, and the size of a step. */
    STEP,
    /** A datetime or interval, and a literal interval of one unit. So are the next two. */
    FLOOR_TO,
    CEIL_TO,
    EXTRACT,
    /** The first datetime less the second, without what is smaller than the result's last field. */
    DIFFERENCE,
    /** A TIMESTAMP in UTC and a zone's name: what the clocks of that zone read. */
    AT_TIME_ZONE,
    GREATEST,
    LEAST,

    CONCATENATE,
    /** A value, a position and perhaps a length. Past the end it is empty. */
    SUBSTRING,
    /** As {@link #SUBSTRING}, but NULL past the end. */
    SUBSTRING_OR_NULL,
    SUBSTRING_REGEX,
    /** Text, a pattern and an escape. So are the next two, whose escape is optional. */
    SUBSTRING_SIMILAR,
    LIKE,
    SIMILAR,
    OVERLAY,
    POSITION,
    /** Text, one character, and whether to remove it from the start and from the end. */
    TRIM,
    OCTET_LENGTH,
    /** JSON, one key, whether invalid JSON gives NULL, and whether a string loses its quotes. */
    JSON_EXTRACT_PATH_TEXT,
    /** Of text or binary. So is {@link #CAN_JSON_PARSE}. */
    JSON_PARSE,
    CAN_JSON_PARSE,
    /** JSON, and the key of an object or the index of an array. */
    SUPER_MEMBER,
    /** Text, and a literal number or datetime: the text if it can be cast to the literal's type, and otherwise NULL. */
    IF_CASTABLE,
    /** A date or a time stamp in ISO 8601, as a TIMESTAMP literal writes it. Other text stays as it is. */
    PLAIN_TIMESTAMP,

    /** The name of a {@link JavaFunction}, and then its arguments. */
    JAVA_FUNCTION,

    /** The first four split a line, and are NULL if it does not parse. Only {@link #LOG_FIELD} can read their value. */
    MATCH_REGEX,
    MATCH_WHOLE_REGEX,
    MATCH_DELIMITED,
    MATCH_ACCESS_LOG,
    /** A split line and the number of a field, from 1. */
    LOG_FIELD,

    EXP(DOUBLE, NUMBER),
    LN(DOUBLE, NUMBER),
    LOG10(DOUBLE, NUMBER),
    LOG2(DOUBLE, NUMBER),
    LOG(DOUBLE, NUMBER, NUMBER),
    POWER(DOUBLE, NUMBER, NUMBER),
    SQRT(DOUBLE, NUMBER),
    CBRT(DOUBLE, NUMBER),
    SIN(DOUBLE, NUMBER),
    COS(DOUBLE, NUMBER),
    TAN(DOUBLE, NUMBER),
    ASIN(DOUBLE, NUMBER),
    ACOS(DOUBLE, NUMBER),
    ATAN(DOUBLE, NUMBER),
    ATAN2(DOUBLE, NUMBER, NUMBER),
    DEGREES(DOUBLE, NUMBER),
    RADIANS(DOUBLE, NUMBER),
    PI(DOUBLE),

    CHAR_LENGTH(INTEGER, TEXT),
    UPPER(VARCHAR, TEXT),
    LOWER(VARCHAR, TEXT),
    INITCAP(VARCHAR, TEXT),
    REVERSE(VARCHAR, TEXT),
    LTRIM(VARCHAR, 1, TEXT, TEXT),
    RTRIM(VARCHAR, 1, TEXT, TEXT),
    BTRIM(VARCHAR, 1, TEXT, TEXT),
    LPAD(VARCHAR, 2, TEXT, WHOLE, TEXT),
    RPAD(VARCHAR, 2, TEXT, WHOLE, TEXT),
    LEFT(VARCHAR, TEXT, WHOLE),
    RIGHT(VARCHAR, TEXT, WHOLE),
    LEFT_BYTES(VARCHAR, TEXT, WHOLE),
    LIMIT_BYTES(VARCHAR, TEXT, WHOLE),
    REPEAT(VARCHAR, TEXT, WHOLE),
    REPLACE(VARCHAR, TEXT, TEXT, TEXT),
    SPLIT_PART(VARCHAR, TEXT, TEXT, WHOLE),
    STARTS_WITH(BOOLEAN, TEXT, TEXT),
    ENDS_WITH(BOOLEAN, TEXT, TEXT),
    ASCII(INTEGER, TEXT),
    CHR(VARCHAR, WHOLE),
    MD5(VARCHAR, TEXT),
    SHA256(VARCHAR, TEXT),
    FROM_VARBYTE(VARCHAR, BYTES, ENCODING),
    TO_VARBYTE(VARBINARY, TEXT, ENCODING),
    REGEX_REPLACE(VARCHAR, 3, TEXT, REGEX, TEXT, WHOLE, WHOLE),
    REGEXP_LIKE(BOOLEAN, TEXT, REGEX),
    REGEXP_EXTRACT(VARCHAR, 2, TEXT, REGEX, WHOLE),

    TO_TIMESTAMP(SqlType.TIMESTAMP, WHOLE),
    UNIX_TIMESTAMP(BIGINT, TIMESTAMP),
    CHAR_TO_TIMESTAMP(SqlType.TIMESTAMP, DATE_PATTERN, TEXT),
    CHAR_TO_DATE(SqlType.DATE, DATE_PATTERN, TEXT),
    CHAR_TO_TIME(SqlType.TIME, DATE_PATTERN, TEXT),
    TIMESTAMP_TO_CHAR(VARCHAR, DATE_PATTERN, TIMESTAMP),
    DATE_TO_CHAR(VARCHAR, DATE_PATTERN, DATE),
    TIME_TO_CHAR(VARCHAR, DATE_PATTERN, TIME),

    JSON_TYPEOF(VARCHAR, TEXT),
    IS_VALID_JSON(BOOLEAN, TEXT),
    IS_VALID_JSON_ARRAY(BOOLEAN, TEXT),
    JSON_VALUE(VARCHAR, TEXT, JSON_PATH),
    JSON_QUERY(VARCHAR, TEXT, JSON_PATH),
    JSON_ARRAY_LENGTH(INTEGER, TEXT),
    JSON_EXTRACT_ARRAY_ELEMENT_TEXT(VARCHAR, 2, TEXT, WHOLE, Parameter.BOOLEAN),

    GEOHASH_ENCODE(VARCHAR, NUMBER, NUMBER, WHOLE),
    GEOHASH_LATITUDE(DOUBLE, TEXT),
    GEOHASH_LONGITUDE(DOUBLE, TEXT),
    GEO_DISTANCE(DOUBLE, NUMBER, NUMBER, NUMBER, NUMBER),
    GEO_WITHIN(BOOLEAN, NUMBER, NUMBER, GEOJSON),
    GEO_POINT(SqlType.GEO_POINT, NUMBER, NUMBER);

    @SuppressWarnings("ImmutableEnumChecker") // A signature holds only an unmodifiable list.
    private final @Nullable Signature signature;

    Operation() {
        signature = null;
    }

    Operation(SqlType result, Parameter... parameters) {
        this(result, parameters.length, parameters);
    }

    Operation(SqlType result, int required, Parameter... parameters) {
        signature = new Signature(result, required, List.of(parameters));
    }

    @Nullable
    Signature signature() {
        return signature;
    }

    /** What a function takes, of which the first {@code required} must be given, and what it returns. */
    record Signature(SqlType result, int required, List<Parameter> parameters) {}
}
