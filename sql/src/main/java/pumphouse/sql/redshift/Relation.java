package pumphouse.sql.redshift;

import java.util.Map;
import java.util.Optional;
import pumphouse.sql.text.Span;

/**
 * What a query reads or gives.
 *
 * @param sql as it stands in FROM
 * @param name what may qualify its columns
 */
record Relation(Fragment sql, String name, Map<String, Value.Kind> columns) {
    Relation named(String alias) {
        return new Relation(sql, alias, columns);
    }

    Optional<Value> column(String column, Span place) {
        return Optional.ofNullable(columns.get(column))
                .map(kind -> new Value(Fragment.of(Fragment.quoted(column), place), column, kind));
    }
}
