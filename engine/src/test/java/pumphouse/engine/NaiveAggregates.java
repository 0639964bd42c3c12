package pumphouse.engine;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** The aggregates computed the slow, plain way, over a list of events: the oracle for every kind of window. */
final class NaiveAggregates {
    /** Each may be followed by an OVER clause. */
    static final List<String> CALLS = List.of(
            "COUNT(*)",
            "COUNT(v)",
            "SUM(v)",
            "AVG(v)",
            "MIN(v)",
            "MAX(name)",
            "SUM(d)",
            "MAX(d)",
            "VAR_POP(v)",
            "COUNT(DISTINCT name)",
            "SUM(DISTINCT v)",
            "FIRST_VALUE(v)",
            "LAST_VALUE(name) IGNORE NULLS",
            "EVERY(v > -8)",
            "APPROX_PERCENTILE(v, 0.5)");

    static final String TYPES =
            "BIGINT BIGINT BIGINT INTEGER INTEGER VARCHAR DOUBLE DOUBLE DOUBLE BIGINT BIGINT INTEGER VARCHAR BOOLEAN DOUBLE";

    private NaiveAggregates() {}

    /** {@code prefix}, and then the value of each of {@link #CALLS}. */
    static List<Object> row(List<Event> events, Object... prefix) {
        List<Long> values = present(events, Event::value);
        List<Double> reals = present(events, Event::real);
        List<String> names = present(events, Event::name);
        long count = values.size();
        long sum = values.stream().mapToLong(value -> value).sum();
        long squares = values.stream().mapToLong(value -> value * value).sum();
        boolean none = values.isEmpty();
        List<Object> row = new ArrayList<>(Arrays.asList(prefix));
        row.add((long) events.size());
        row.add(count);
        row.add(none ? null : sum);
        row.add(none ? null : sum / count);
        row.add(none ? null : Collections.min(values));
        row.add(names.isEmpty() ? null : Collections.max(names));
        row.add(reals.stream()
                .map(BigDecimal::new)
                .reduce(BigDecimal::add)
                .map(BigDecimal::doubleValue)
                .orElse(null));
        row.add(reals.isEmpty() ? null : Collections.max(reals));
        row.add(none ? null : (double) (count * squares - sum * sum) / (double) (count * count));
        row.add(names.stream().distinct().count());
        row.add(values.stream().distinct().reduce(Long::sum).orElse(null));
        row.add(events.get(0).value());
        row.add(names.isEmpty() ? null : names.get(names.size() - 1));
        row.add(none ? null : Collections.min(values) > -8 ? 1L : 0L);
        row.add(none ? null : (double) values.stream().sorted().toList().get((values.size() - 1) / 2));
        return row;
    }

    private static <T> List<T> present(List<Event> events, Function<Event, T> field) {
        return events.stream().map(field).filter(Objects::nonNull).toList();
    }
}
