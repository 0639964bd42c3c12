package pumphouse.store;

import java.math.BigInteger;
import pumphouse.rows.SqlType;

/** Where the SQL of the two stores differs. */
public enum Dialect {
    DUCKDB,
    POSTGRESQL;

    /** A name as either store reads it. */
    public static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** A text constant as either store reads it. */
    public static String literal(String text) {
        return "'" + StoredValues.storable(text).replace("'", "''") + "'";
    }

    /** The type of a column. An interval is a count of milliseconds or of months, and a GEO_POINT is JSON text. */
    public String typeOf(SqlType type) {
        return switch (type.kind()) {
            case NULL, BOOLEAN -> "BOOLEAN";
            case TINYINT, SMALLINT -> "SMALLINT";
            case INTEGER -> "INTEGER";
            case BIGINT, DAY_TIME_INTERVAL, YEAR_MONTH_INTERVAL -> "BIGINT";
            case DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
            case REAL -> "REAL";
            case DOUBLE -> "FLOAT8";
            case CHAR, VARCHAR, GEO_POINT -> "TEXT";
            case BINARY, VARBINARY -> "BYTEA";
            case DATE -> "DATE";
            case TIME -> "TIME";
            case TIMESTAMP -> "TIMESTAMP";
        };
    }

    /** As {@link #typeOf}, for a column's definition: text is ordered by code point, whatever the database's locale. */
    String columnType(SqlType type) {
        return typeOf(type) + (this == POSTGRESQL && type.kind().isText() ? " COLLATE \"C\"" : "");
    }

    /** An integer type of at least 128 bits. */
    String wideType() {
        return this == DUCKDB ? "HUGEINT" : "NUMERIC";
    }

    /** A type for doubles whose sum never fails a statement. */
    String looseType() {
        return this == DUCKDB ? "FLOAT8" : "NUMERIC";
    }

    String wide(String number) {
        return "CAST(" + number + " AS " + wideType() + ")";
    }

    String wide(BigInteger constant) {
        return wide("'" + constant + "'");
    }

    /** Divides wide integers, cutting toward zero. */
    String quotient(String dividend, String divisor) {
        return this == DUCKDB ? "((" + dividend + ") // (" + divisor + "))" : "div(" + dividend + ", " + divisor + ")";
    }

    /** The double nearest to an exact number. DuckDB's own cast may round twice. */
    String nearestDouble(String exact) {
        return "CAST(" + (this == DUCKDB ? "CAST(" + exact + " AS TEXT)" : exact) + " AS FLOAT8)";
    }

    /** The hidden column that tells a row from all others. */
    String rowIdentity() {
        return this == DUCKDB ? "rowid" : "ctid";
    }
}
