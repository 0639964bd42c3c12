package pumphouse.cli.process;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import pumphouse.api.server.Server;
import pumphouse.connectors.StartPoint;
import pumphouse.log.Log;
import pumphouse.log.LogReader;
import pumphouse.log.LogRecord;
import pumphouse.runtime.server.Applications;
import pumphouse.runtime.server.Deployment;

/** Opens a data folder that {@link Producers} filled, and checks that nothing was lost, repeated or changed. */
final class Audit {
    static final String LIVE = "live";

    /** Each kind of state, in the log's time, and a window in event time too. */
    static final String SQL = """
            CREATE SOURCE events (id INTEGER, sensor INTEGER, amount INTEGER, pays INTEGER);
            CREATE SOURCE timed (millis BIGINT, amount INTEGER)
              WITH (stream = 'events', rowtime = 'millis', rowtime_unit = 'ms', lateness = '1 second', idle = '1 second');

            CREATE STREAM tumbling (sensor INTEGER, events BIGINT, total BIGINT);
            CREATE PUMP tumble AS INSERT INTO tumbling
              SELECT STREAM sensor, COUNT(*), SUM(amount) FROM events GROUP BY STEP(ROWTIME BY INTERVAL '2' SECOND), sensor;

            CREATE STREAM sliding (id INTEGER, recent BIGINT, ever BIGINT);
            CREATE PUMP slide AS INSERT INTO sliding
              SELECT STREAM id, SUM(amount) OVER (PARTITION BY sensor RANGE INTERVAL '10' SECOND PRECEDING),
                     SUM(amount) OVER (PARTITION BY sensor ROWS UNBOUNDED PRECEDING)
              FROM events;

            CREATE STREAM orders (id INTEGER, amount INTEGER);
            CREATE PUMP take_orders AS INSERT INTO orders SELECT STREAM id, amount FROM events WHERE pays IS NULL;
            CREATE STREAM joined (id INTEGER, owed INTEGER);
            CREATE PUMP settle AS INSERT INTO joined
              SELECT STREAM o.id, o.amount - e.amount
              FROM events AS e JOIN orders OVER (RANGE INTERVAL '10' SECOND PRECEDING) AS o ON e.pays = o.id;

            CREATE STREAM staggered (sensor INTEGER, events BIGINT, highest INTEGER);
            CREATE PUMP stagger AS INSERT INTO staggered
              SELECT STREAM sensor, COUNT(*), MAX(amount) FROM events
              WINDOWED BY STAGGER (PARTITION BY sensor RANGE INTERVAL '3' SECOND);

            CREATE STREAM by_event_time (events BIGINT, total BIGINT);
            CREATE PUMP order_events AS INSERT INTO by_event_time
              SELECT STREAM COUNT(*), SUM(amount) FROM timed GROUP BY STEP(ROWTIME BY INTERVAL '1' SECOND);
            """;

    private static final String REPLAY = "replay";
    private static final String ERRORS = "error_stream";
    private static final List<String> RESULTS = List.of("TUMBLING", "SLIDING", "JOINED", "STAGGERED", "BY_EVENT_TIME");
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Log log;

    private Audit(Log log) {
        this.log = log;
    }

    /** @param acknowledged the numbers of requests */
    static void check(Path data, Set<Integer> acknowledged) throws IOException, InterruptedException {
        try (Server server = Server.start(data, InstantSource.system())) {
            Audit audit = new Audit(server.log());
            long records = audit.countInput(acknowledged);
            audit.awaitCount(records, "TUMBLING");
            audit.awaitCount(records, "STAGGERED");
            audit.awaitCount(records, "BY_EVENT_TIME", ERRORS);
            Applications applications = server.applications();
            applications.deploy(new Deployment(REPLAY, applications.texts(LIVE), Map.of(), null, StartPoint.EARLIEST));
            applications.caughtUp(LIVE).join();
            applications.caughtUp(REPLAY).join();
            assertThat(audit.compare("SLIDING")).isEqualTo(records);
            RESULTS.forEach(
                    stream -> assertThat(audit.compare(stream)).as(stream).isPositive());
            audit.compare(ERRORS);
            assertThat(applications.status(LIVE).orElseThrow().notices()).isEmpty();
        }
    }

    /** Each request is there whole or not at all, and once. */
    private long countInput(Set<Integer> acknowledged) throws IOException {
        BitSet ids = new BitSet();
        LogReader input = reader(Producers.STREAM);
        for (List<LogRecord> page = next(input); !page.isEmpty(); page = next(input)) {
            for (LogRecord record : page) {
                int id = JSON.readTree(record.data()).get("id").asInt();
                assertThat(ids.get(id)).as("record %s is there twice", id).isFalse();
                ids.set(id);
            }
        }
        Map<Integer, Long> requests = ids.stream()
                .boxed()
                .collect(Collectors.groupingBy(id -> id / Producers.RECORDS_PER_REQUEST, Collectors.counting()));
        assertThat(acknowledged)
                .isNotEmpty()
                .filteredOn(request -> !requests.containsKey(request))
                .as("lost")
                .isEmpty();
        assertThat(Set.copyOf(requests.values())).containsExactly((long) Producers.RECORDS_PER_REQUEST);
        return ids.cardinality();
    }

    /** Waits until windows have closed over every record. An error is one record that came too late for its window. */
    private void awaitCount(long records, String... streams) throws IOException, InterruptedException {
        Semaphore commits = new Semaphore(0);
        Runnable unsubscribe = log.onCommit(commits::release);
        LogReader results =
                reader(Stream.of(streams).map(stream -> LIVE + "." + stream).toArray(String[]::new));
        long counted = 0;
        for (List<LogRecord> page = next(results); counted < records || !page.isEmpty(); page = next(results)) {
            for (LogRecord record : page) {
                counted += JSON.readTree(record.data()).path("EVENTS").asLong(1);
            }
            if (page.isEmpty()) {
                commits.acquire();
            }
        }
        unsubscribe.run();
        assertThat(counted).as(streams[0]).isEqualTo(records);
    }

    /** The number of rows, which must be those of the replay, in its order and with its ROWTIMEs. */
    private long compare(String stream) {
        LogReader live = reader(LIVE + "." + stream);
        LogReader replay = reader(REPLAY + "." + stream);
        long rows = 0;
        List<String> page;
        do {
            page = rowsOf(next(live));
            assertThat(page).as("%s from row %s", stream, rows).isEqualTo(rowsOf(next(replay)));
            rows += page.size();
        } while (!page.isEmpty());
        return rows;
    }

    private static List<String> rowsOf(List<LogRecord> records) {
        return records.stream()
                .map(record -> record.rowtime() + " " + new String(record.data(), StandardCharsets.UTF_8))
                .toList();
    }

    private LogReader reader(String... streams) {
        return log.reader(
                Stream.of(streams).map(name -> log.stream(name).orElseThrow()).toList(), 0);
    }

    private static List<LogRecord> next(LogReader reader) {
        return reader.next(Long.MAX_VALUE, 100, Long.MAX_VALUE);
    }
}
