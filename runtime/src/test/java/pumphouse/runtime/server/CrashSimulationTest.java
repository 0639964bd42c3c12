package pumphouse.runtime.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import pumphouse.engine.Dataflow;
import pumphouse.engine.Output;
import pumphouse.formats.JsonRows;
import pumphouse.log.Log;
import pumphouse.log.LogException;
import pumphouse.log.LogRecord;
import pumphouse.log.Moment;
import pumphouse.log.NewRecord;
import pumphouse.log.StreamInfo;
import pumphouse.log.Transaction;
import pumphouse.log.Writes;
import pumphouse.rows.Schema;
import pumphouse.sql.text.SqlText;

/**
 * Exactly once, by seeded simulation on one thread. Producers, heartbeats, the runner, the log's writer and the snapshot
 * writer take turns at random, while writes fail, the process dies and snapshots are damaged. At the end, the output must
 * equal that of one undisturbed run over the same log.
 */
class CrashSimulationTest {
    private static final int RUNS = Integer.getInteger("simulations", 1_000);
    private static final int TURNS = 120;
    private static final List<SqlText> APPLICATION = List.of(new SqlText("simulated.sql", """
            CREATE SOURCE clicks (id BIGINT, k INTEGER, t BIGINT)
              WITH (rowtime = 't', rowtime_unit = 'ms', lateness = '1 second', idle = '2 seconds');
            CREATE SOURCE views (id BIGINT, k INTEGER);
            CREATE STREAM counts (k INTEGER, n BIGINT);
            CREATE PUMP tumbling AS INSERT INTO counts SELECT STREAM k, 60 / SUM(k) FROM clicks GROUP BY k, FLOOR(clicks.ROWTIME TO SECOND);
            CREATE STREAM bursts (k INTEGER, total BIGINT);
            CREATE PUMP stagger AS INSERT INTO bursts
              SELECT STREAM k, SUM(id) FROM views WINDOWED BY STAGGER (PARTITION BY k RANGE INTERVAL '2' SECOND);
            CREATE STREAM pairs (earlier BIGINT, later BIGINT);
            CREATE PUMP joining AS INSERT INTO pairs SELECT STREAM v.id, c.id
              FROM views OVER (RANGE INTERVAL '1' SECOND PRECEDING) AS v LEFT JOIN clicks AS c ON v.k = c.k;
            """));

    @Test
    void nothingAcknowledgedIsLostAndNothingIsRepeated() {
        Log empty = new Log(new FaultyStorage(0), InstantSource.system(), Runnable::run);
        Program program = Program.compile(
                "simulated", APPLICATION, new Materials(empty, new Host(null, Allowances.NONE), Map.of(), Map.of()));
        long rows = 0;
        long recoveries = 0;
        for (int seed = 0; seed < RUNS; seed++) {
            Simulation simulation = new Simulation(seed, program);
            rows += simulation.runAndCheck();
            recoveries += simulation.recoveries;
        }
        assertThat(rows).isGreaterThan(10L * RUNS);
        assertThat(recoveries).isGreaterThan(2L * RUNS);
    }

    private static final class Simulation {
        private final Program program;

        private final long seed;
        private final Random random;
        private final FaultyStorage storage;
        private final Deque<Runnable> logTasks = new ArrayDeque<>();
        private final Deque<Runnable> snapshotTasks = new ArrayDeque<>();
        private final Set<String> acknowledged = new HashSet<>();
        private final StoredApplication stored;
        private long now = 1_700_000_000_000L;
        private boolean direct = true;
        private Log log;
        private Runner runner;
        private int nextId;
        private int recoveries;

        Simulation(long seed, Program program) {
            this.seed = seed;
            random = new Random(seed);
            storage = new FaultyStorage(seed);
            log = openLog();
            Registry registry = new Registry(log);
            this.program = program;
            log.createStream("clicks", 2, stream -> stream).join();
            Stream.concat(
                            program.streams().stream(),
                            Stream.of(Registry.CLOCK_STREAM, Registry.controlStream("simulated")))
                    .forEach(registry::ensureStream);
            stored = new StoredApplication(
                    1,
                    "simulated",
                    1,
                    true,
                    APPLICATION,
                    null,
                    Map.of(),
                    Map.of(),
                    Map.of("", 0L),
                    Map.of("CLICKS", 2),
                    now,
                    null,
                    List.of(),
                    Map.of(),
                    Map.of());
            registry.begin(stored, 0, new Transaction());
        }

        /** Returns how many rows were compared. */
        int runAndCheck() {
            direct = false;
            storage.failWrites(0.08);
            for (int turn = 0; turn < TURNS; turn++) {
                takeTurn();
            }
            storage.failWrites(0);
            direct = true;
            crash();
            recover();
            boolean busy = true;
            while (busy) {
                busy = runner.work();
            }
            assertThat(Stream.of("clicks", "views")
                            .flatMap(this::read)
                            .map(record -> text(record.data()))
                            .toList())
                    .as("input, seed %d", seed)
                    .doesNotHaveDuplicates()
                    .containsAll(acknowledged);
            return compareWithUndisturbedRun();
        }

        private void takeTurn() {
            now += random.nextInt(300);
            int choice = random.nextInt(100);
            if (choice < 25) {
                produce();
            } else if (choice < 32) {
                var unused = log.commit(new Transaction()
                        .append(stream(Registry.CLOCK_STREAM), List.of(new NewRecord("", new byte[] {'H'}))));
            } else if (choice < 55) {
                runNext(logTasks);
            } else if (choice < 62) {
                runNext(snapshotTasks);
            } else if (choice < 64) {
                crash();
            } else {
                work();
            }
        }

        private void produce() {
            List<NewRecord> records = new ArrayList<>();
            for (int left = 1 + random.nextInt(4); left > 0; left--) {
                String json = "{\"id\":" + nextId++ + ",\"k\":" + random.nextInt(4) + ",\"t\":"
                        + (now - random.nextInt(1_500)) + "}";
                records.add(new NewRecord(
                        "key" + random.nextInt(9),
                        json.substring(0, json.length() - (random.nextInt(25) == 0 ? 1 : 0))
                                .getBytes(StandardCharsets.UTF_8)));
            }
            var unused = log.ingest(
                            new Transaction().append(stream(random.nextBoolean() ? "clicks" : "views"), records))
                    .thenRun(() -> records.forEach(record -> acknowledged.add(text(record.data()))));
        }

        private void work() {
            try {
                if (runner == null) {
                    recover();
                }
                runner.work();
                runner.work();
            } catch (LogException failure) {
                runner = null;
            }
        }

        /** Does what a worker does after a failure: waits for its snapshot and for the log, then starts a new runner. */
        private void recover() {
            CompletableFuture<Moment> settled = log.settle();
            while (!logTasks.isEmpty() || !snapshotTasks.isEmpty()) {
                runNext(logTasks);
                runNext(snapshotTasks);
            }
            Writes.await(settled);
            recoveries++;
            Snapshotter snapshotter =
                    new Snapshotter(new Checkpoints(log, 1), program, snapshotTasks::add, 8, notice -> {});
            runner = new Runner(log, program, stored, snapshotter, notice -> {});
        }

        private void crash() {
            logTasks.clear();
            snapshotTasks.clear();
            runner = null;
            storage.close();
            log = openLog();
            log.snapshots().names().stream()
                    .filter(name -> random.nextInt(4) == 0)
                    .forEach(storage::damage);
        }

        private int compareWithUndisturbedRun() {
            Map<String, List<String>> expected = new HashMap<>();
            Map<String, Schema> schemas = program.plan().streamSchemas();
            Output collector = (stream, rows, rowtimes) -> IntStream.range(0, rows.size())
                    .forEach(row -> expected.computeIfAbsent(stream, name -> new ArrayList<>())
                            .add(rowtimes[row] + text(JsonRows.toBytes(schemas.get(stream), rows, row))));
            new LogFeed(log, program, stored, new Dataflow(program.plan(), program.setup(stored), collector), 0)
                    .advanceTo(log.head().position());
            int rows = 0;
            for (Outlet outlet : program.outlets()) {
                List<String> actual = read(outlet.target())
                        .map(record -> record.rowtime() + text(record.data()))
                        .toList();
                assertThat(actual)
                        .as("%s, seed %d", outlet.stream(), seed)
                        .isEqualTo(expected.getOrDefault(outlet.stream(), List.of()));
                rows += actual.size();
            }
            return rows;
        }

        private Log openLog() {
            return new Log(storage, () -> Instant.ofEpochMilli(now), task -> {
                if (direct) {
                    task.run();
                } else {
                    logTasks.add(task);
                }
            });
        }

        private static void runNext(Deque<Runnable> tasks) {
            Optional.ofNullable(tasks.poll()).ifPresent(Runnable::run);
        }

        private StreamInfo stream(String name) {
            return log.stream(name).orElseThrow();
        }

        private Stream<LogRecord> read(String name) {
            return log
                    .reader(List.of(stream(name)), 0)
                    .next(Long.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE)
                    .stream();
        }

        private static String text(byte[] data) {
            return new String(data, StandardCharsets.UTF_8);
        }
    }
}
