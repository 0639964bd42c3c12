package pumphouse.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import pumphouse.sql.plan.Plan;

class SnapshotTest {
    private static final Plan PLAN = Runs.compile("""
            CREATE SOURCE a %s;
            CREATE STREAM o (n BIGINT);
            CREATE PUMP sliding AS INSERT INTO o
              SELECT STREAM COUNT(DISTINCT name) OVER w + MAX(v) OVER w + LAG(v) OVER w FROM a
              WINDOW w AS (PARTITION BY id RANGE INTERVAL '5' SECOND PRECEDING);
            CREATE PUMP tumbling AS INSERT INTO o SELECT STREAM SUM(v) FROM a GROUP BY id, FLOOR(a.ROWTIME TO MINUTE);
            CREATE PUMP stagger AS INSERT INTO o
              SELECT STREAM COUNT(*) FROM a WINDOWED BY STAGGER (PARTITION BY id RANGE INTERVAL '5' SECOND);
            CREATE PUMP joined AS INSERT INTO o
              SELECT STREAM r.v FROM a AS l JOIN a OVER (RANGE INTERVAL '5' SECOND PRECEDING) AS r ON l.id = r.id;
            """.formatted(Event.COLUMNS));

    private static final Output IGNORED = (stream, rows, rowtimes) -> {};

    private final List<Event> events = Event.generate(1, 2_000, 0, "a");
    private final Dataflow dataflow = new Dataflow(PLAN, Runs.setup(1), IGNORED);

    @Test
    void aSnapshotIsUntouchedByTheStepsThatFollowIt() {
        dataflow.process(Runs.step(PLAN, events.subList(0, 1_000)));
        byte[] atOnce = dataflow.snapshot().toBytes();
        Snapshot snapshot = dataflow.snapshot();

        dataflow.process(Runs.step(PLAN, events.subList(1_000, 2_000)));

        assertThat(snapshot.toBytes()).isEqualTo(atOnce);
    }

    @Test
    void keysThatHaveExpiredLeaveNoState() {
        int empty = dataflow.snapshot().toBytes().length;
        dataflow.process(Runs.step(PLAN, events));
        int busy = dataflow.snapshot().toBytes().length;

        dataflow.heartbeat(events.get(events.size() - 1).logTime() + 61_000);

        assertThat(busy).isGreaterThan(empty + 200);
        assertThat(dataflow.snapshot().toBytes().length).isLessThan(empty + 20);
    }

    @Test
    void aDamagedSnapshotIsRefused() {
        byte[] bytes = dataflow.snapshot().toBytes();
        bytes[bytes.length / 2] ^= 1;

        assertThatThrownBy(() -> Dataflow.restore(PLAN, Runs.setup(1), IGNORED, bytes))
                .hasMessage("the snapshot is damaged");
    }
}
