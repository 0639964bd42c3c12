package pumphouse.flink;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import pumphouse.engine.Setup;
import pumphouse.engine.spread.Signal;
import pumphouse.runtime.script.Recording;
import pumphouse.sql.Environment;
import pumphouse.sql.SqlCompiler;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.text.SqlText;

/** Applications whose rows would show any change of order, with logs that are full of ties, stragglers and silences. */
final class Workloads {
    static final long START = 946_684_800_000L;
    static final int SHARDS = 4;

    private static final String COLUMNS =
            "id INTEGER, city VARCHAR(8), v INTEGER, x DOUBLE, t BIGINT, unread VARCHAR(8)";
    private static final String EVENT_TIME =
            " WITH (rowtime = 't', rowtime_unit = 'ms', lateness = '2 seconds', idle = '10 seconds')";

    /** Each reads the sources {@code a} and {@code b}. */
    static final Map<String, String> QUERIES = new TreeMap<>(Map.of(
            "sliding windows, by one key and then by another",
            """
            CREATE STREAM s (id INTEGER, city VARCHAR(8), before INTEGER, total DOUBLE);
            CREATE PUMP p AS INSERT INTO s SELECT STREAM id, city, LAG(v, 1, 0) OVER w, SUM(x) OVER w FROM a
              WHERE 100 / (v - 7) <> 0 WINDOW w AS (PARTITION BY id RANGE INTERVAL '5' SECOND PRECEDING);
            CREATE STREAM again (id INTEGER, earlier INTEGER);
            CREATE PUMP q AS INSERT INTO again SELECT STREAM id, LAG(id, 1, 0) OVER (PARTITION BY city ROWS 1 PRECEDING) FROM s;
            """,
            "the top of each window, with ties",
            """
            CREATE STREAM top3 (id INTEGER, n BIGINT);
            CREATE PUMP p AS INSERT INTO top3 SELECT STREAM id, COUNT(*) AS n FROM a
              GROUP BY id, STEP(a.ROWTIME BY INTERVAL '2' SECOND)
              ORDER BY STEP(a.ROWTIME BY INTERVAL '2' SECOND), n DESC LIMIT 3;
            """,
            "windows of windows",
            """
            CREATE STREAM s (id INTEGER, city VARCHAR(8), total DOUBLE);
            CREATE PUMP p AS INSERT INTO s SELECT STREAM id, city, SUM(x) FROM a
              WINDOWED BY STAGGER (PARTITION BY id, city RANGE INTERVAL '3' SECOND);
            CREATE PUMP q AS INSERT INTO s SELECT STREAM id, city, SUM(x) FROM b
              WINDOWED BY SESSION (PARTITION BY id, city GAP INTERVAL '1' SECOND);
            CREATE STREAM hops (city VARCHAR(8), opener INTEGER, closer INTEGER, total DOUBLE);
            CREATE PUMP r AS INSERT INTO hops SELECT STREAM city, FIRST_VALUE(id), LAST_VALUE(id), SUM(total) FROM s
              WINDOWED BY HOP (PARTITION BY city RANGE INTERVAL '6' SECOND EVERY INTERVAL '2' SECOND);
            """,
            "no key, in two phases and in one task",
            """
            CREATE STREAM exact (n BIGINT, total BIGINT, mean INTEGER, highest DOUBLE, ids BIGINT);
            CREATE PUMP p AS INSERT INTO exact SELECT STREAM COUNT(*), SUM(v), AVG(v), MAX(x), COUNT(DISTINCT id) FROM a
              GROUP BY STEP(a.ROWTIME BY INTERVAL '3' SECOND);
            CREATE STREAM floating (total DOUBLE);
            CREATE PUMP q AS INSERT INTO floating SELECT STREAM SUM(x) FROM a GROUP BY STEP(a.ROWTIME BY INTERVAL '3' SECOND);
            """,
            "an outer join",
            """
            CREATE STREAM pairs (id INTEGER, v INTEGER, w INTEGER);
            CREATE PUMP p AS INSERT INTO pairs SELECT STREAM l.id, l.v, r.v
              FROM a OVER (RANGE INTERVAL '1' SECOND PRECEDING) AS l
              LEFT JOIN b OVER (RANGE INTERVAL '1' SECOND PRECEDING) AS r ON l.id = r.id;
            """,
            "alerts, distinct rows and a reader of errors",
            """
            CREATE ALERT high ON a PARTITION BY id WHEN v > 10 FOR INTERVAL '1' SECOND MESSAGE 'in ' || city
              EXPIRE AFTER INTERVAL '20' SECOND;
            CREATE STREAM firsts (since TIMESTAMP, city VARCHAR(8), v INTEGER);
            CREATE PUMP p AS INSERT INTO firsts SELECT STREAM DISTINCT FLOOR(b.ROWTIME TO SECOND), city, v FROM b;
            CREATE STREAM faults (name VARCHAR(32), n BIGINT);
            CREATE PUMP q AS INSERT INTO faults SELECT STREAM error_name, COUNT(*) FROM error_stream AS e
              GROUP BY error_name, STEP(e.ROWTIME BY INTERVAL '5' SECOND);
            """,
            "a table, its changes and a join to it",
            """
            CREATE TABLE latest (id INTEGER PRIMARY KEY, v INTEGER);
            CREATE PUMP p AS INSERT INTO latest SELECT STREAM id, v FROM a;
            CREATE STREAM moves (id INTEGER, was INTEGER, v INTEGER);
            CREATE PUMP q AS INSERT INTO moves SELECT STREAM id, OLD.v, v FROM CHANGES(latest);
            CREATE STREAM seen (id INTEGER, v INTEGER);
            CREATE PUMP r AS INSERT INTO seen SELECT STREAM b.id, latest.v FROM b JOIN latest ON b.id = latest.id;
            """));

    private Workloads() {}

    static String sql(String queries, boolean inEventTime) {
        String options = inEventTime ? EVENT_TIME : "";
        return "CREATE SOURCE a (%1$s)%2$s;\nCREATE SOURCE b (%1$s)%2$s;\n%3$s".formatted(COLUMNS, options, queries);
    }

    static Case of(String title, String sql, int records, long seed) {
        Plan plan = SqlCompiler.compile(List.of(new SqlText(title, sql)), Environment.NONE);
        Setup setup = new Setup(START, Map.of(), Map.of("A", SHARDS, "B", SHARDS), Set.of(), Set.of(), 1);
        return Case.of(new Recording(title, plan, setup, log(records, new Random(seed))));
    }

    /** One in a hundred is no JSON, and a few are later than the lateness allows. */
    static String record(Random random, long now) {
        long delay = 100L * random.nextInt(random.nextInt(30) == 0 ? 80 : 15);
        return random.nextInt(100) == 0
                ? "{broken"
                : "{\"id\": %s, \"city\": \"c%s\", \"v\": %s, \"x\": %s, \"t\": %s, \"unread\": \"u\"}"
                        .formatted(
                                random.nextInt(40),
                                random.nextInt(5),
                                random.nextInt(20),
                                random.nextGaussian() * 1e6,
                                now - now % 100 - delay);
    }

    /** The last shard is silent for long stretches, and now and then they all are. */
    private static List<Recording.Event> log(int records, Random random) {
        List<Recording.Event> log = new ArrayList<>();
        long now = START;
        for (int index = 0; index < records; index++) {
            now += random.nextInt(3) == 0 ? random.nextInt(120) : 0;
            for (int beats = random.nextInt(700) == 0 ? 12 : random.nextInt(40) == 0 ? 1 : 0; beats > 0; beats--) {
                now += beats > 1 ? 2_500 : 1;
                log.add(new Recording.Told(now, random.nextInt(30) == 0 ? Signal.OUTAGE : Signal.HEARTBEAT));
            }
            int shard = random.nextInt(now / 20_000 % 2 == 0 ? SHARDS : SHARDS - 1);
            log.add(new Recording.Put(now, random.nextInt(3) == 0 ? "B" : "A", shard, null, record(random, now)));
        }
        log.add(new Recording.Told(now + 60_000, Signal.HEARTBEAT));
        return log;
    }
}
