package pumphouse.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stream joins of every kind against a model that tries each pair of rows. */
class JoinPropertyTest {
    private static final List<String> KINDS = List.of("INNER", "LEFT", "RIGHT", "FULL");

    /** How far before and after its own time a row is visible. */
    private record Window(String sql, long following, long preceding) {
        long start(Event event) {
            return event.logTime() - following;
        }

        long end(Event event) {
            return event.logTime() + preceding;
        }
    }

    private static final List<Window> WINDOWS = List.of(
            new Window("", 0, 0),
            new Window("OVER (RANGE INTERVAL '2' SECOND PRECEDING)", 0, 2_000),
            new Window("OVER (RANGE INTERVAL '1' SECOND FOLLOWING)", 1_000, 0));

    static IntStream seeds() {
        return IntStream.range(0, 36);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void rowsJoinWhereTheirSpansOverlap(int seed) {
        String kind = KINDS.get(seed % 4);
        Window leftWindow = WINDOWS.get(seed / 4 % 3);
        Window rightWindow = WINDOWS.get(seed / 12);
        List<Event> events = Event.generate(seed, 300, 0, "a", "b");
        List<List<Object>> expected = new ArrayList<>();
        Set<Event> matched = new HashSet<>();
        for (Event left : from(events, "a")) {
            for (Event right : from(events, "b")) {
                long start = Math.max(leftWindow.start(left), rightWindow.start(right));
                boolean lower = left.value() != null && right.value() != null && left.value() < right.value() + 5;
                if (sameKey(left, right) && lower && start <= Math.min(leftWindow.end(left), rightWindow.end(right))) {
                    expected.add(Runs.row(start, left.id(), right.id()));
                    matched.addAll(List.of(left, right));
                }
            }
        }
        for (Event event : events) {
            boolean isLeft = event.source().equals("a");
            if (!matched.contains(event) && (kind.equals("FULL") || kind.equals(isLeft ? "LEFT" : "RIGHT"))) {
                expected.add(
                        isLeft
                                ? Runs.row(leftWindow.end(event), event.id(), null)
                                : Runs.row(rightWindow.end(event), null, event.id()));
            }
        }
        String query = "SELECT STREAM l.id, r.id FROM a %s AS l %s JOIN b %s AS r ON l.k = r.k AND l.v < r.v + 5"
                .formatted(leftWindow.sql(), kind, rightWindow.sql());
        assertInTimeOrder(Runs.query("BIGINT BIGINT", query, events), expected);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 5})
    void aRowsWindowHoldsTheLastRowsOfAllKeys(int rows) {
        List<Event> events = Event.generate(rows, 300, 0, "a", "b");
        List<List<Object>> expected = new ArrayList<>();
        for (Event left : from(events, "a")) {
            List<Event> rights = from(events, "b");
            long earlier =
                    rights.stream().filter(right -> right.id() < left.id()).count();
            rights.stream()
                    .skip(Math.max(0, earlier - rows - 1))
                    .filter(right -> right.logTime() <= left.logTime() && sameKey(left, right))
                    .forEach(right -> expected.add(Runs.row(left.logTime(), left.id(), right.id())));
        }
        String query = "SELECT STREAM l.id, r.id FROM a AS l JOIN b OVER (ROWS %d PRECEDING) AS r ON l.k = r.k"
                .formatted(rows);
        assertInTimeOrder(Runs.query("BIGINT BIGINT", query, events), expected);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void threeRowsJoinWhereAllTheirSpansOverlap(int seed) {
        List<Event> events = Event.generate(seed, 90, 0, "a");
        List<List<Object>> expected = new ArrayList<>();
        for (Event x : events) {
            for (Event y : events) {
                for (Event z : events) {
                    long start = Math.max(x.logTime(), Math.max(y.logTime(), z.logTime()));
                    long end = Math.min(x.logTime() + 1_000, Math.min(y.logTime() + 3_000, z.logTime() + 2_000));
                    if (sameKey(x, y) && sameKey(y, z) && start <= end) {
                        expected.add(Runs.row(start, x.id(), y.id(), z.id()));
                    }
                }
            }
        }
        String query = """
                SELECT STREAM x.id, y.id, z.id FROM a OVER (RANGE INTERVAL '1' SECOND PRECEDING) AS x
                JOIN a OVER (RANGE INTERVAL '3' SECOND PRECEDING) AS y ON x.k = y.k
                JOIN a OVER (RANGE INTERVAL '2' SECOND PRECEDING) AS z ON y.k = z.k
                """;
        assertInTimeOrder(Runs.query("BIGINT BIGINT BIGINT", query, events), expected);
    }

    private static void assertInTimeOrder(List<List<Object>> actual, List<List<Object>> expected) {
        assertThat(expected).isNotEmpty();
        assertThat(actual).isSortedAccordingTo(Comparator.comparing(row -> (Long) row.get(0)));
        assertThat(actual.stream().map(List::toString).sorted().toList())
                .isEqualTo(expected.stream().map(List::toString).sorted().toList());
    }

    private static boolean sameKey(Event left, Event right) {
        return left.key() != null && left.key().equals(right.key());
    }

    private static List<Event> from(List<Event> events, String source) {
        return events.stream().filter(event -> event.source().equals(source)).toList();
    }
}
