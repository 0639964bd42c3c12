package pumphouse.store;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Schema;
import pumphouse.sql.plan.Table;

/**
 * A table or a view as readers find it, under {@link #relation}.
 *
 * @param key the columns that tell one row from another; empty if there are none
 * @param storage the qualified name of the table behind it, which differs once it has been rebuilt
 * @param partials null unless it is a view with aggregates
 */
public record StoredTable(
        String name,
        String application,
        boolean isView,
        Schema schema,
        List<Integer> key,
        Table.@Nullable Axes axes,
        String storage,
        @Nullable Partials partials) {
    public StoredTable {
        key = List.copyOf(key);
    }

    /** Its name, qualified and quoted. */
    public String relation() {
        return "public." + Dialect.quote(name);
    }
}
