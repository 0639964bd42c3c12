package pumphouse.store.rollup;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.plan.Table;
import pumphouse.store.Dialect;
import pumphouse.store.StoredTable;
import pumphouse.store.query.QuerySession;
import pumphouse.store.query.Rows;

/**
 * Where and when the rows of a table or a view lie. What it has no column or no value for is null.
 *
 * @param precision the length of its longest geohash
 * @param box holds all its cells, and may be somewhat larger where they are very many
 */
public record Extent(
        long rows,
        @Nullable LocalDateTime from,
        @Nullable LocalDateTime to,
        @Nullable Integer precision,
        @Nullable Box box) {
    private static final int MOST_CELLS = 20_000;

    /** It blocks, and fails with a {@code QueryException}. */
    public static Extent of(StoredTable table, QuerySession session) {
        Table.Axes axes = Objects.requireNonNullElse(table.axes(), new Table.Axes(-1, -1));
        String time = columnOrNull(table, axes.time(), "TIMESTAMP");
        String cell = columnOrNull(table, axes.geohash(), "VARCHAR");
        @Nullable Object[] found;
        try (Rows rows = session.runTrusted("SELECT count(*), min(%s), max(%1$s), max(length(%s)) FROM %s"
                .formatted(time, cell, table.relation()))) {
            found = Objects.requireNonNull(rows.next());
        }
        Integer precision = found[3] instanceof Number length ? length.intValue() : null;
        return new Extent(
                ((Number) Objects.requireNonNull(found[0])).longValue(),
                (LocalDateTime) found[1],
                (LocalDateTime) found[2],
                precision,
                precision == null ? null : around(table, cell, Math.min(precision, Geohash.LONGEST), session));
    }

    private static String columnOrNull(StoredTable table, int column, String type) {
        return column < 0
                ? "CAST(NULL AS " + type + ")"
                : Dialect.quote(table.schema().field(column).name());
    }

    private static @Nullable Box around(StoredTable table, String cell, int length, QuerySession session) {
        List<String> cells = new ArrayList<>();
        try (Rows rows = session.runTrusted("SELECT DISTINCT substr(%s, 1, %s) FROM %s WHERE %1$s IS NOT NULL LIMIT %s"
                .formatted(cell, length, table.relation(), MOST_CELLS + 1))) {
            for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
                cells.add(String.valueOf(row[0]));
            }
        }
        if (cells.size() > MOST_CELLS && length > 2) {
            return around(table, cell, length - 2, session);
        }
        return cells.stream()
                .flatMap(name -> Geohash.parse(name).stream())
                .map(Geohash::bounds)
                .reduce((one, other) -> new Box(
                        Math.min(one.west(), other.west()),
                        Math.min(one.south(), other.south()),
                        Math.max(one.east(), other.east()),
                        Math.max(one.north(), other.north())))
                .orElse(null);
    }
}
