package pumphouse.benchmarks.job;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** A stream of events and the query to run over it. */
public enum Job implements Task {
    TRAFFIC("traffic", "traffic", new TrafficEvents(), 100 * Places.COUNT),
    NARROW_FEW_KEYS("narrow, 1,000 keys", "narrow", SmallEvents.readings(1_000, 30), 3_600_000),
    NARROW_MANY_KEYS("narrow, 1,000,000 keys", "narrow", SmallEvents.readings(1_000_000, 1), 1_800_000),
    NARROW_MOST_KEYS("narrow, 12,000,000 keys", "narrow", SmallEvents.readings(12_000_000, 1 / 12.0), 1_800_000),
    JOIN("join", "join", SmallEvents::orderOrPayment, 2_000_000),
    STAGGER("stagger", "stagger", SmallEvents::click, 2_000_000);

    /** The source that every job's SQL reads. */
    public static final String SOURCE = "EVENTS";

    /** The stream that every job's SQL writes. */
    public static final String RESULT = "ANSWER";

    private final String title;
    private final String query;

    @SuppressWarnings("ImmutableEnumChecker") // An event depends on its index alone.
    private final Events events;

    private final int lapEvents;

    Job(String title, String query, Events events, int lapEvents) {
        this.title = title;
        this.query = query;
        this.events = events;
        this.lapEvents = lapEvents;
    }

    @Override
    public String title() {
        return title;
    }

    /** The events in one lap, at {@code size} times the usual number. */
    public int lapEvents(double size) {
        return (int) Math.max(1, Math.round(lapEvents * size));
    }

    @Override
    public Laps laps(int count, int eventsEach) {
        return new Laps(events, count, eventsEach);
    }

    @Override
    public String pumphouseSql() {
        return resource(query + ".sql");
    }

    @Override
    public String flinkSql() {
        return resource(query + ".flink.sql");
    }

    static String resource(String name) {
        try (InputStream input = requireNonNull(Job.class.getResourceAsStream("/sql/" + name), name)) {
            return new String(input.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
