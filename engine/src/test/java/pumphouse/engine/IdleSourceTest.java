package pumphouse.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import pumphouse.sql.plan.Plan;

class IdleSourceTest {
    private static final Plan PLAN = Runs.compile("""
            CREATE SOURCE a %1$s WITH (rowtime = 't', lateness = '0 seconds', idle = '1 second');
            CREATE SOURCE b %1$s;
            CREATE STREAM o (n BIGINT);
            CREATE PUMP p AS INSERT INTO o SELECT STREAM COUNT(*) FROM a WINDOWED BY STAGGER (PARTITION BY k RANGE INTERVAL '5' SECOND);
            """.formatted(Event.COLUMNS));

    @Test
    void anIdleSourceDriftsAtTheClocksSpeedWhileAnotherIsBusy() {
        Map<String, List<List<Object>>> streams = new HashMap<>();
        Dataflow dataflow = new Dataflow(PLAN, Runs.setup(1), Runs.collecting(PLAN, streams));
        dataflow.process(stepOf("a", Event.START));

        for (int second = 1; second <= 6; second++) {
            assertThat(streams).doesNotContainKey("O");
            dataflow.process(stepOf("b", Event.START + second * 1_000L - 1));
            dataflow.heartbeat(Event.START + second * 1_000L);
        }

        assertThat(streams.get("O")).containsExactly(Runs.row(Event.START + 5_000, 1L));
    }

    private static Step stepOf(String source, long time) {
        return Runs.step(PLAN, List.of(new Event(source, time, 0, time, 1L, 1L, null, null)));
    }
}
