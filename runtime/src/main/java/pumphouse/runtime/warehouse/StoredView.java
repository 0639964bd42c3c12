package pumphouse.runtime.warehouse;

import java.util.List;
import pumphouse.sql.redshift.Folding;
import pumphouse.sql.redshift.ViewQuery;
import pumphouse.sql.text.SqlText;

/**
 * A materialized view that a statement made.
 *
 * @param schema the external schema that it reads, itself or through {@code bases}
 * @param bases the views that it is built on
 * @param firstPosition it has had the records of {@code stream} after this position
 */
record StoredView(
        int version,
        String name,
        String application,
        String query,
        Folding folding,
        String schema,
        String stream,
        List<String> bases,
        long firstPosition,
        boolean grouped,
        boolean readsRefreshTime,
        boolean autoRefresh) {
    StoredView withAutoRefresh(boolean changed) {
        return new StoredView(
                version,
                name,
                application,
                query,
                folding,
                schema,
                stream,
                bases,
                firstPosition,
                grouped,
                readsRefreshTime,
                changed);
    }

    ViewQuery viewQuery() {
        return new ViewQuery(new SqlText(name, query), 0, folding);
    }
}
