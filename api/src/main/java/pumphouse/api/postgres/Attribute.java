package pumphouse.api.postgres;

import pumphouse.store.query.ResultColumn;

/**
 * A column as clients see it.
 *
 * @param modifier a numeric's precision and scale, as PostgreSQL packs them; -1 for none
 */
record Attribute(String name, PgType type, int modifier) {
    static Attribute of(String name, ResultColumn column) {
        int modifier = column.precision() == 0 ? -1 : (column.precision() << 16 | column.scale()) + 4;
        return new Attribute(name, PgType.of(column.type(), column.isArray()), modifier);
    }
}
