package pumphouse.sql.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One input of a stream join, and how long its rows are visible. A row at time r is visible from {@code r - following}
 * to {@code r + preceding}, both included, unless {@code rows} or {@code endColumn} says otherwise.
 *
 * @param preceding {@link Long#MAX_VALUE} where rows never expire
 * @param rows if not -1, a row stays visible until this many and one more have arrived after it
 * @param endColumn if not -1, a TIMESTAMP column with the end of each row's span: the input is itself a join
 * @param outer whether a row that never matched is emitted, with NULLs, at the end of its span
 * @param versions not null where this, the right side, is a table of the application. The join is then as of each left
 *     row's time: it emits for left rows only, at once, and {@code preceding} is the table's retention
 */
public record JoinSide(
        PlanNode input,
        long preceding,
        long following,
        long rows,
        int endColumn,
        boolean outer,
        @Nullable Versions versions) {
    /**
     * How the rows of a table follow one another.
     *
     * @param replace whether a row replaces the one with the same values in {@code key}, rather than being added
     * @param present if not -1, a BOOLEAN column that is false where the key now has no row
     */
    public record Versions(List<Integer> key, boolean replace, int present) {
        public Versions {
            key = List.copyOf(key);
        }
    }
}
