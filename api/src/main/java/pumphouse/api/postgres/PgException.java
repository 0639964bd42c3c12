package pumphouse.api.postgres;

import org.jspecify.annotations.Nullable;

/** What a client is told in an ErrorResponse. */
final class PgException extends RuntimeException {
    static final String PROTOCOL_VIOLATION = "08P01";
    static final String NOT_SUPPORTED = "0A000";
    static final String BAD_ENCODING = "22021";
    static final String BAD_SETTING = "22023";
    static final String BAD_TEXT = "22P02";
    static final String BAD_BINARY = "22P03";
    static final String NO_TRANSACTION = "25P01";
    static final String FAILED_TRANSACTION = "25P02";
    static final String UNKNOWN_STATEMENT = "26000";
    static final String NOT_AUTHORIZED = "28000";
    static final String WRONG_PASSWORD = "28P01";
    static final String UNKNOWN_PORTAL = "34000";
    static final String UNKNOWN_SAVEPOINT = "3B001";
    static final String UNKNOWN_DATABASE = "3D000";
    static final String FORBIDDEN = "42501";
    static final String SYNTAX = "42601";
    static final String UNKNOWN_SETTING = "42704";
    static final String UNKNOWN_PARAMETER = "42P02";
    static final String DUPLICATE_PORTAL = "42P03";
    static final String DUPLICATE_STATEMENT = "42P05";
    static final String TOO_MANY_CONNECTIONS = "53300";
    static final String LIMIT = "54000";
    static final String CANCELLED = "57014";
    static final String INTERNAL = "XX000";

    private static final long serialVersionUID = 1;

    private final String state;
    private final @Nullable String hint;
    private final int position;

    PgException(String state, String message) {
        this(state, message, null, 0);
    }

    PgException(String state, String message, @Nullable String hint, int position) {
        super(message);
        this.state = state;
        this.hint = hint;
        this.position = position;
    }

    @Nullable
    String hint() {
        return hint;
    }

    /** The character of the client's text that is to blame, from 1; or 0. */
    int position() {
        return position;
    }

    /** The SQLSTATE. */
    String state() {
        return state;
    }
}
