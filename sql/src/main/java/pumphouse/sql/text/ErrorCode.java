package pumphouse.sql.text;

/** The stable names of compile errors and warnings. */
public enum ErrorCode {
    SYNTAX,
    LIMIT_EXCEEDED,
    UNSUPPORTED,
    UNKNOWN_STREAM,
    UNKNOWN_COLUMN,
    UNKNOWN_FUNCTION,
    TYPE_MISMATCH,
    INVALID_ARGUMENT,
    INVALID_OPTION,
    INVALID_PATH,
    INVALID_DEFINITION,
    INVALID_SCRIPT
}
