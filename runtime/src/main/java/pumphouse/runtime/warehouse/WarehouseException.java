package pumphouse.runtime.warehouse;

import org.jspecify.annotations.Nullable;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.Span;

/** A statement was refused, with the fields of a PostgreSQL error. */
public final class WarehouseException extends RuntimeException {
    private final Condition condition;
    private final @Nullable String hint;
    private final @Nullable Span place;

    WarehouseException(Condition condition, String message, @Nullable String hint, @Nullable Span place) {
        super(message);
        this.condition = condition;
        this.hint = hint;
        this.place = place;
    }

    /** A compiler's error, as a fault of the words at {@code place}. */
    static WarehouseException of(Diagnostic fault, Span place) {
        return new WarehouseException(Condition.of(fault.code()), fault.message(), fault.hint(), place);
    }

    public String sqlState() {
        return condition.sqlState();
    }

    public @Nullable String hint() {
        return hint;
    }

    /** The character of the statement that is to blame, counted in code points from 1; or 0 if none is. */
    public int position() {
        return place == null || !place.text().name().equals(Warehouse.STATEMENT)
                ? 0
                : 1 + place.text().content().codePointCount(0, place.start());
    }
}
