package pumphouse.store.query;

/** A statement that was refused, failed or was stopped. Its message is ready to show. */
public final class QueryException extends RuntimeException {
    public static final String SYNTAX = "42601";
    public static final String READ_ONLY = "25006";
    public static final String FORBIDDEN = "42501";
    public static final String CANCELLED = "57014";
    public static final String OUT_OF_MEMORY = "53200";
    public static final String BUSY = "53300";
    public static final String TOO_LARGE = "54000";
    public static final String BAD_PARAMETER = "22023";
    public static final String UNREACHABLE = "08006";

    private final String sqlState;

    public QueryException(String sqlState, String message) {
        super(message, null, false, false);
        this.sqlState = sqlState;
    }

    static QueryException writes() {
        return new QueryException(READ_ONLY, "Only queries run here. Tables are written by applications");
    }

    static QueryException notOneStatement() {
        return new QueryException(SYNTAX, "Send exactly one statement at a time");
    }

    static QueryException outOfMemory() {
        return new QueryException(OUT_OF_MEMORY, "The query was stopped: it needs more memory than a query may have");
    }

    static QueryException forbidden(String name) {
        return new QueryException(
                FORBIDDEN,
                "A query may not use " + name
                        + ": it reads tables and views, and never files, the network or the store's own workings");
    }

    /** The five characters by which PostgreSQL names this kind of error. */
    public String sqlState() {
        return sqlState;
    }
}
