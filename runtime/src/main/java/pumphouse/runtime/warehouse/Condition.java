package pumphouse.runtime.warehouse;

import pumphouse.sql.text.ErrorCode;

/** Why a statement was refused, under PostgreSQL's names. */
enum Condition {
    FEATURE_NOT_SUPPORTED("0A000"),
    INVALID_PARAMETER_VALUE("22023"),
    DEPENDENT_OBJECTS_STILL_EXIST("2BP01"),
    INVALID_SCHEMA_NAME("3F000"),
    SYNTAX_ERROR("42601"),
    DUPLICATE_COLUMN("42701"),
    UNDEFINED_COLUMN("42703"),
    UNDEFINED_OBJECT("42704"),
    GROUPING_ERROR("42803"),
    DATATYPE_MISMATCH("42804"),
    UNDEFINED_FUNCTION("42883"),
    UNDEFINED_TABLE("42P01"),
    DUPLICATE_SCHEMA("42P06"),
    DUPLICATE_TABLE("42P07"),
    INVALID_OBJECT_DEFINITION("42P17"),
    PROGRAM_LIMIT_EXCEEDED("54000"),
    OBJECT_NOT_IN_PREREQUISITE_STATE("55000"),
    QUERY_CANCELED("57014"),
    IO_ERROR("58030");

    private final String sqlState;

    Condition(String sqlState) {
        this.sqlState = sqlState;
    }

    static Condition of(ErrorCode code) {
        return switch (code) {
            case SYNTAX -> SYNTAX_ERROR;
            case UNSUPPORTED -> FEATURE_NOT_SUPPORTED;
            case LIMIT_EXCEEDED -> PROGRAM_LIMIT_EXCEEDED;
            case UNKNOWN_COLUMN -> UNDEFINED_COLUMN;
            case UNKNOWN_FUNCTION -> UNDEFINED_FUNCTION;
            case UNKNOWN_TYPE -> UNDEFINED_OBJECT;
            case DUPLICATE_NAME -> DUPLICATE_COLUMN;
            case NOT_GROUPED -> GROUPING_ERROR;
            case TYPE_MISMATCH -> DATATYPE_MISMATCH;
            case INVALID_ARGUMENT, INVALID_LITERAL, INVALID_TYPE -> INVALID_PARAMETER_VALUE;
            default -> INVALID_OBJECT_DEFINITION;
        };
    }

    String sqlState() {
        return sqlState;
    }
}
