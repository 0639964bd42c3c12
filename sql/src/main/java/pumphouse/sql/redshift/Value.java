package pumphouse.sql.redshift;

import java.util.List;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/**
 * A rewritten expression.
 *
 * @param name what a column of it is called if it has no alias
 */
record Value(Fragment sql, String name, Kind kind) {
    static final String UNNAMED = "?column?";

    /** All that is known here of its type. */
    enum Kind {
        SUPER,
        /** The word NULL, which may stand beside SUPER values. */
        NULL,
        OTHER
    }

    static Value plain(Fragment sql, String name) {
        return new Value(sql, name, Kind.OTHER);
    }

    /** One of several values, as a CASE is. */
    static Value choice(Fragment sql, String name, List<Value> results) {
        if (results.stream().anyMatch(result -> result.kind == Kind.OTHER)) {
            results.forEach(Value::scalar);
        }
        return new Value(sql, name, results.stream().anyMatch(Value::isSuper) ? Kind.SUPER : Kind.OTHER);
    }

    boolean isSuper() {
        return kind == Kind.SUPER;
    }

    /** Its SQL, for a place that would mistake a SUPER value for its JSON text. */
    Fragment scalar() {
        if (isSuper()) {
            throw new SqlException(
                    ErrorCode.TYPE_MISMATCH,
                    sql.origin(),
                    "A SUPER value needs a cast here",
                    "Give it a type, as in payload.speed::integer or payload.name::varchar.");
        }
        return sql;
    }
}
