package pumphouse.runtime.warehouse;

import org.jspecify.annotations.Nullable;

/** A statement was refused, with the fields of a PostgreSQL error. */
public final class WarehouseException extends RuntimeException {
    private final String sqlState;
    private final @Nullable String hint;
    private final int position;

    WarehouseException(String sqlState, String message, @Nullable String hint, int position) {
        super(message);
        this.sqlState = sqlState;
        this.hint = hint;
        this.position = position;
    }

    public String sqlState() {
        return sqlState;
    }

    public @Nullable String hint() {
        return hint;
    }

    /** The character of the statement that is to blame, counted in code points from 1; or 0 if none is. */
    public int position() {
        return position;
    }
}
