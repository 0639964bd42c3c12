package pumphouse.store;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a view's rows follow from its partial aggregates, of which a group may have any number. All texts are SQL in the
 * store's dialect.
 *
 * @param relation the table of partials
 * @param keys its columns that make up a group's key
 * @param keyOfColumn for each column of the view, the index of the key that it shows as it is, or -1
 * @param merges select items that merge partials
 * @param aggregates select items over the merged partials
 * @param columns the view's select items, over the keys and the aggregates
 * @param having a condition over the same
 */
public record Partials(
        String relation,
        List<String> keys,
        List<Integer> keyOfColumn,
        List<String> merges,
        List<String> aggregates,
        List<String> columns,
        String having) {
    /** The view itself. */
    public String select() {
        return select(keys, "TRUE", true);
    }

    /**
     * A query for the view's columns under another grouping, with every aggregate weighted as if the view had been written so.
     *
     * @param grouping for each of {@link #keys}, an expression over them of that key's type. A typed NULL merges a key away
     * @param condition over {@link #keys}: which partials count
     * @param withHaving whether the view's HAVING is applied to the new groups
     */
    public String select(List<String> grouping, String condition, boolean withHaving) {
        Stream<String> grouped =
                IntStream.range(0, keys.size()).mapToObj(key -> grouping.get(key) + " AS " + keys.get(key));
        String merged = "SELECT %s FROM %s WHERE %s%s"
                .formatted(list(grouped, merges), relation, condition, groupByFirst(keys.size()));
        return "SELECT %s FROM (SELECT %s FROM (%s) AS merged) AS totals WHERE %s"
                .formatted(
                        String.join(", ", columns),
                        list(keys.stream(), aggregates),
                        merged,
                        withHaving ? having : "TRUE");
    }

    static String groupByFirst(int count) {
        return count == 0
                ? ""
                : IntStream.rangeClosed(1, count)
                        .mapToObj(Integer::toString)
                        .collect(Collectors.joining(", ", " GROUP BY ", ""));
    }

    private static String list(Stream<String> first, List<String> second) {
        return Stream.concat(first, second.stream()).collect(Collectors.joining(", "));
    }
}
