package pumphouse.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every kind of window against a naive model, row for row and to the last bit, on streams with ties, NULLs and gaps. */
class WindowPropertyTest {
    private static final String AGGREGATES = String.join(", ", NaiveAggregates.CALLS);
    private static final String KEYED_TYPES = "INTEGER " + NaiveAggregates.TYPES;

    static IntStream seeds() {
        return IntStream.range(0, 12);
    }

    private static List<Event> events(int seed) {
        return Event.generate(seed, 300, 0, "a");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void tumbling(int seed) {
        long length = 1_000L * (1 + seed % 5);
        List<Event> events = events(seed);
        List<List<Object>> expected = new ArrayList<>();
        grouped(events, event -> Runs.row(event.logTime() / length, event.key()))
                .forEach((key, group) ->
                        expected.add(NaiveAggregates.row(group, ((Long) key.get(0) + 1) * length, key.get(1))));
        String query = "SELECT STREAM k, %s FROM a GROUP BY k, STEP(a.ROWTIME BY INTERVAL '%d' SECOND)"
                .formatted(AGGREGATES, length / 1_000);
        assertThat(Runs.query(KEYED_TYPES, query, events)).isEqualTo(expected);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void hopping(int seed) {
        long range = 1_000L * (1 + seed % 6);
        long every = 1_000L * (1 + seed % 4);
        List<Event> events = events(seed);
        List<List<Object>> expected = new ArrayList<>();
        for (long start = (Event.START / every - 9) * every;
                start <= events.get(events.size() - 1).logTime();
                start += every) {
            long from = start;
            grouped(within(events, from, from + range - 1), event -> Runs.row(event.key()))
                    .forEach((key, group) -> expected.add(NaiveAggregates.row(group, from + range, from, key.get(0))));
        }
        String query =
                "SELECT STREAM WINDOW_START, k, %s FROM a WINDOWED BY HOP (PARTITION BY k RANGE INTERVAL '%d' SECOND EVERY INTERVAL '%d' SECOND)"
                        .formatted(AGGREGATES, range / 1_000, every / 1_000);
        assertThat(Runs.query("TIMESTAMP " + KEYED_TYPES, query, events)).isEqualTo(expected);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void stagger(int seed) {
        List<Event> events = events(seed);
        String query = "SELECT STREAM k, %s FROM a WINDOWED BY STAGGER (PARTITION BY k RANGE INTERVAL '3' SECOND)"
                .formatted(AGGREGATES);
        assertThat(Runs.query(KEYED_TYPES, query, events))
                .isEqualTo(windowsOfKeys(events, 3_000, window -> window.get(0)));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void session(int seed) {
        List<Event> events = events(seed);
        String query = "SELECT STREAM k, %s FROM a WINDOWED BY SESSION (PARTITION BY k GAP INTERVAL '2' SECOND)"
                .formatted(AGGREGATES);
        assertThat(Runs.query(KEYED_TYPES, query, events))
                .isEqualTo(windowsOfKeys(events, 2_000, window -> window.get(window.size() - 1)));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void slidingAggregates(int seed) {
        List<Event> events = events(seed);
        String calls =
                NaiveAggregates.CALLS.stream().map(call -> call + " OVER w").collect(Collectors.joining(", "));
        List<List<Object>> expected = events.stream()
                .map(event -> NaiveAggregates.row(frame(events, event, seed), event.logTime()))
                .toList();
        assertThat(Runs.query(
                        NaiveAggregates.TYPES, "SELECT STREAM " + calls + " FROM a " + windowClause(seed), events))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void slidingNavigation(int seed) {
        List<Event> events = events(seed);
        List<List<Object>> expected = new ArrayList<>();
        for (Event event : events) {
            List<Long> all =
                    frame(events, event, seed).stream().map(Event::value).toList();
            List<Long> present = all.stream().filter(Objects::nonNull).toList();
            int presentBefore = present.size() - (event.value() == null ? 0 : 1);
            expected.add(Runs.row(
                    event.logTime(),
                    at(all, all.size() - 3, event.id()),
                    at(present, presentBefore - 1, null),
                    at(all, all.size() - 1 - (int) (event.id() % 3), null),
                    at(all, 1, null),
                    at(present, present.size() - 2, null)));
        }
        String query = """
                SELECT STREAM LAG(v, 2, CAST(id AS INTEGER)) OVER w, LAG(v) IGNORE NULLS OVER w, LAG(v, MOD(id, 3)) OVER w,
                    NTH_VALUE(v, 2) OVER w, NTH_VALUE(v, 2) FROM LAST IGNORE NULLS OVER w FROM a
                """;
        assertThat(Runs.query("INTEGER INTEGER INTEGER INTEGER INTEGER", query + windowClause(seed), events))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void groupSort(int seed) {
        List<Event> events = events(seed);
        Comparator<Event> order = Comparator.comparing(
                        Event::name, Comparator.nullsFirst(Comparator.<String>naturalOrder()))
                .thenComparing(Event::value, Comparator.nullsLast(Comparator.<Long>reverseOrder()));
        List<List<Object>> expected = new ArrayList<>();
        grouped(events, event -> Runs.row(event.logTime() / 5_000))
                .forEach((key, group) -> group.stream()
                        .sorted(order)
                        .limit(seed + 1)
                        .forEach(event -> expected.add(Runs.row(((Long) key.get(0) + 1) * 5_000, event.id()))));
        String query = "SELECT STREAM id FROM a ORDER BY STEP(a.ROWTIME BY INTERVAL '5' SECOND), name, v DESC LIMIT "
                + (seed + 1);
        assertThat(Runs.query("BIGINT", query, events)).isEqualTo(expected);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aLimitWithTiesInALongWindow(int seed) {
        List<Event> events = Event.generate(seed, 600, 0, "a");
        Comparator<Event> order = Comparator.comparing(
                        Event::value, Comparator.nullsFirst(Comparator.<Long>naturalOrder()))
                .reversed();
        List<Event> sorted = events.stream().sorted(order).toList();
        int limit = 1 + 9 * seed;

        List<List<Object>> rows = Runs.query(
                "BIGINT",
                "SELECT STREAM id FROM a ORDER BY FLOOR(a.ROWTIME TO DAY), v DESC LIMIT " + limit + " WITH TIES",
                events);

        assertThat(rows.stream().map(row -> row.get(1)).toList())
                .isEqualTo(sorted.stream()
                        .filter(event -> order.compare(event, sorted.get(limit - 1)) <= 0)
                        .map(Event::id)
                        .toList());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void timeSort(int seed) {
        List<Event> events = Event.generate(seed, 300, 2_000, "a");
        List<List<Object>> expected = events.stream()
                .sorted(Comparator.comparing(Event::eventTime))
                .map(event -> Runs.row(event.eventTime(), event.id()))
                .toList();
        assertThat(Runs.query(
                        "BIGINT",
                        "SELECT STREAM t AS ROWTIME, id FROM a ORDER BY t WITHIN INTERVAL '2' SECOND",
                        events))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void distinct(int seed) {
        List<Event> events = events(seed);
        List<List<Object>> expected = new ArrayList<>();
        grouped(events, event -> Runs.row(event.logTime() / 5_000 * 5_000, event.name()))
                .forEach((key, group) -> expected.add(Runs.row(group.get(0).logTime(), key.get(0), key.get(1))));
        String query = "SELECT STREAM DISTINCT STEP(a.ROWTIME BY INTERVAL '5' SECOND), name FROM a";
        assertThat(Runs.query("TIMESTAMP VARCHAR", query, events)).isEqualTo(expected);
    }

    /** Windows that end {@code length} after their {@code anchor} row, whose arrival also orders equal ends. */
    private static List<List<Object>> windowsOfKeys(
            List<Event> events, long length, Function<List<Event>, Event> anchor) {
        List<List<Event>> windows = new ArrayList<>();
        Map<Long, List<Event>> open = new HashMap<>();
        for (Event event : events) {
            List<Event> window = open.get(event.key());
            if (window == null || event.logTime() >= anchor.apply(window).logTime() + length) {
                window = new ArrayList<>();
                open.put(event.key(), window);
                windows.add(window);
            }
            window.add(event);
        }
        return windows.stream()
                .sorted(Comparator.comparing(window -> anchor.apply(window).id()))
                .map(window -> NaiveAggregates.row(
                        window,
                        anchor.apply(window).logTime() + length,
                        window.get(0).key()))
                .toList();
    }

    private static String windowClause(int seed) {
        String frame = switch (seed % 3) {
            case 0 -> "RANGE INTERVAL '" + seed + "' SECOND PRECEDING";
            case 1 -> "ROWS " + (seed - 1) + " PRECEDING";
            default -> "ROWS UNBOUNDED PRECEDING";
        };
        return "WINDOW w AS (PARTITION BY k " + frame + ")";
    }

    /** The rows that {@link #windowClause} covers at {@code current}. */
    private static List<Event> frame(List<Event> events, Event current, int seed) {
        List<Event> soFar = events.stream()
                .filter(event -> event.id() <= current.id() && Objects.equals(event.key(), current.key()))
                .toList();
        return switch (seed % 3) {
            case 0 -> within(soFar, current.logTime() - 1_000L * seed, current.logTime());
            case 1 -> soFar.subList(Math.max(0, soFar.size() - seed), soFar.size());
            default -> soFar;
        };
    }

    private static List<Event> within(List<Event> events, long first, long last) {
        return events.stream()
                .filter(event -> event.logTime() >= first && event.logTime() <= last)
                .toList();
    }

    private static Map<List<Object>, List<Event>> grouped(List<Event> events, Function<Event, List<Object>> key) {
        return events.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }

    private static Long at(List<Long> values, int index, Long fallback) {
        return index >= 0 && index < values.size() ? values.get(index) : fallback;
    }
}
