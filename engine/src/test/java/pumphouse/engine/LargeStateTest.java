package pumphouse.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pumphouse.sql.plan.Plan;

class LargeStateTest {
    private static final int KEYS = 50_000;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** What a thread allocates shows what it has copied, and unlike time it is the same on every run. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT STREAM SUM(v) FROM a GROUP BY k, FLOOR(ROWTIME TO DAY)",
                "SELECT STREAM COUNT(DISTINCT k) FROM a GROUP BY FLOOR(ROWTIME TO DAY)",
                "SELECT STREAM MAX(v) OVER (RANGE INTERVAL '1' DAY PRECEDING) FROM a",
                "SELECT STREAM MIN(v) FROM a WINDOWED BY SESSION (PARTITION BY k GAP INTERVAL '1' DAY)",
                "SELECT STREAM r.v FROM a AS l JOIN a OVER (RANGE INTERVAL '1' DAY PRECEDING) AS r ON l.k = r.k"
            })
    void aSnapshotCopiesNoStateOnTheApplicationsThread(String query) {
        Plan plan = Runs.compile("CREATE SOURCE a %s; CREATE STREAM o (n BIGINT); CREATE PUMP p AS INSERT INTO o %s"
                .formatted(Event.COLUMNS, query));
        Dataflow dataflow = new Dataflow(plan, Runs.setup(1), (stream, rows, rowtimes) -> {});
        dataflow.snapshot();
        dataflow.process(Runs.step(
                plan,
                LongStream.range(0, KEYS)
                        .mapToObj(key -> new Event("a", Event.START, key, Event.START, key, 1L, null, null))
                        .toList()));
        long state = dataflow.stateBytes().get(new Part("O", "P"));

        long before = THREADS.getCurrentThreadAllocatedBytes();
        Snapshot snapshot = dataflow.snapshot();
        long allocated = THREADS.getCurrentThreadAllocatedBytes() - before;

        assertThat(state).isBetween(30L * KEYS, 600L * KEYS);
        assertThat(allocated).isLessThan(state / 25);
        assertThat(snapshot.toBytes().length).isGreaterThan(KEYS);
    }
}
