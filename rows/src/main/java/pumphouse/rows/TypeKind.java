package pumphouse.rows;

/**
 * The families of SQL types. A value is stored either as one 64-bit word or as one object, and each constant says
 * which. The numeric kinds are declared from the narrowest to the widest.
 */
public enum TypeKind {
    /** The type of a bare NULL. A word that is never present. */
    NULL,
    /** A word: 0 or 1. */
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INTEGER,
    BIGINT,
    /** A word: the digits without the point. With 19 digits the range is that of the word. */
    DECIMAL,
    /** A word: the bits of the {@code double} that equals the {@code float}. Always finite. */
    REAL,
    /** A word: the bits of the {@code double}. Always finite. */
    DOUBLE,
    /** A {@code String}, padded with blanks to its length in code points. */
    CHAR,
    /** A {@code String}. */
    VARCHAR,
    /** A {@code byte[]}, padded with zeros to its length. */
    BINARY,
    /** A {@code byte[]}. */
    VARBINARY,
    /** A word: milliseconds from 1970 to the day's start. */
    DATE,
    /** A word: milliseconds from midnight. */
    TIME,
    /** A word: milliseconds from 1970, in UTC. */
    TIMESTAMP,
    /** A word: milliseconds. */
    DAY_TIME_INTERVAL,
    /** A word: months. */
    YEAR_MONTH_INTERVAL,
    /** A {@link GeoPoint}. */
    GEO_POINT;

    public boolean isInteger() {
        return this == TINYINT || this == SMALLINT || this == INTEGER || this == BIGINT;
    }

    public boolean isFloating() {
        return this == REAL || this == DOUBLE;
    }

    public boolean isNumber() {
        return isInteger() || this == DECIMAL || isFloating();
    }

    public boolean isText() {
        return this == CHAR || this == VARCHAR;
    }

    public boolean isBinary() {
        return this == BINARY || this == VARBINARY;
    }

    public boolean isDatetime() {
        return this == DATE || this == TIME || this == TIMESTAMP;
    }

    public boolean isInterval() {
        return this == DAY_TIME_INTERVAL || this == YEAR_MONTH_INTERVAL;
    }

    /** Whether values live in an {@link ObjectColumn} rather than a {@link WordColumn}. */
    public boolean isObject() {
        return isText() || isBinary() || this == GEO_POINT;
    }
}
