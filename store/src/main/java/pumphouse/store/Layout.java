package pumphouse.store;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import pumphouse.rows.Schema;
import pumphouse.sql.plan.Table;

/**
 * A table of a plan, and where its rows are kept.
 *
 * @param feed the schema of the table's feed
 * @param storage a name of lower-case letters, digits and underscores that has never stood for other rows
 * @param slots a number for each column of the feed, which it keeps as long as the storage does. A later column has a higher one
 */
public record Layout(Table table, Schema feed, String storage, List<Integer> slots) {
    public Layout {
        slots = List.copyOf(slots);
    }

    String relation() {
        return Database.INTERNAL + "." + storage;
    }

    /** What the storage calls a column of the feed. */
    String column(int index) {
        return "c" + slots.get(index);
    }

    /** The first {@code count} columns of the feed, in the storage's order. */
    List<Integer> inStoredOrder(int count) {
        return IntStream.range(0, count)
                .boxed()
                .sorted(Comparator.comparing(slots::get))
                .toList();
    }
}
