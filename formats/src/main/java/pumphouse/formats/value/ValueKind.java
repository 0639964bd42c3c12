package pumphouse.formats.value;

/** What a value was in its record. CSV and XML have only strings. */
public enum ValueKind {
    STRING,
    NUMBER,
    BOOLEAN,
    /** An array or an object, given as its source text. */
    STRUCTURE
}
