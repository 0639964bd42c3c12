package pumphouse.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import pumphouse.engine.spread.Signal;
import pumphouse.flink.job.Job;
import pumphouse.log.LogRecord;
import pumphouse.runtime.cluster.JobDescription;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.text.SqlText;

/** A job reads what connectors have written, and writes what sinks will read. */
class ConnectorsTest {
    private static final long START = Workloads.START;
    private static final String SQL = """
            CREATE SOURCE feed (id INTEGER, t BIGINT)
              WITH (rowtime = 't', rowtime_unit = 's', lateness = '0 seconds', idle = '10 seconds');
            CREATE STREAM counts (id INTEGER, n BIGINT);
            CREATE PUMP p AS INSERT INTO counts SELECT STREAM id, COUNT(*) FROM feed
              WINDOWED BY STAGGER (PARTITION BY id RANGE INTERVAL '5' SECOND);
            CREATE SINK shown FROM counts;
            """;

    private final List<Case.Logged> feed = new ArrayList<>();
    private final List<Case.Logged> control = new ArrayList<>();

    @Test
    void noWindowClosesWhileTheConnectorIsBehind() {
        add(feed, 0, "b2:", "");
        add(feed, 1, "r0:", "{\"id\": 1, \"t\": 100}");
        heartbeats(2, 60);
        add(feed, 61, "r1:", "{\"id\": 1, \"t\": 101}");
        add(feed, 62, "c2:", "");
        heartbeats(63, 90);

        assertThat(run(Long.MIN_VALUE).get("COUNTS/0"))
                .singleElement()
                .asString()
                .endsWith("{\"ID\":1,\"N\":2}");
    }

    @Test
    void rejectedRecordsAndRefusedRowsBecomeErrorsInTheOrderOfTheLog() {
        add(control, 1, "refused\0SHOWN\0too long", "{}");
        add(feed, 2, "!0:the function failed", "x");
        add(control, 3, "refused\0SHOWN\0too short", "{}");

        assertThat(run(Long.MIN_VALUE).get(Plan.ERROR_STREAM + "/0"))
                .satisfiesExactly(
                        error -> assertThat(error).contains("too long", "\"PUMP_NAME\":\"SHOWN\""),
                        error -> assertThat(error).contains("the function failed", "\"DATA_ROW\":\"78\""),
                        error -> assertThat(error).contains("too short"));
    }

    @Test
    void aSinkTakesOnlyWhatWasCausedFromItsStartOn() {
        add(feed, 1, "r0:", "{\"id\": 1, \"t\": 100}");
        add(feed, 2, "r0:", "{\"id\": 2, \"t\": 110}");
        add(feed, 3, "r0:", "{\"id\": 3, \"t\": 120}");

        Map<String, List<String>> written = run(START + 3_000);

        assertThat(written.get("COUNTS/0")).hasSize(2);
        assertThat(written.get("sink/0")).singleElement().asString().contains("\"name\":\"which\"");
    }

    private Map<String, List<String>> run(long sinkStart) {
        List<JobDescription.Output> outputs = List.of(
                new JobDescription.Output("COUNTS", "COUNTS", 1, "json", List.of("ID", "N"), false),
                new JobDescription.Output(
                        Plan.ERROR_STREAM, Plan.ERROR_STREAM, 1, "json", Plan.ERROR_SCHEMA.names(), true));
        JobDescription description = new JobDescription(
                JobDescription.FORMAT_VERSION,
                "test",
                1,
                START,
                List.of(new SqlText("test.sql", SQL)),
                Map.of(),
                Map.of(),
                Set.of(),
                Map.of(),
                Map.of(),
                "",
                List.of(
                        Case.input(0, JobDescription.Kind.CONTROL, "control", 1),
                        Case.input(1, JobDescription.Kind.CONNECTOR, "FEED", 1)),
                outputs,
                List.of(new JobDescription.SinkOutput("SHOWN", "sink", List.of("which", "n"), sinkStart)),
                Case.TABLES,
                List.of());
        Job job = Job.compile(JobDescription.read(description.toBytes()));
        return new Simulation(new Case("", job, Map.of("control/0", control, "FEED/0", feed)), 1, 2)
                .runToEnd(5)
                .records();
    }

    private void heartbeats(int from, int to) {
        for (int second = from; second <= to; second += 3) {
            control.add(new Case.Logged(record(control, second, "", ""), Signal.HEARTBEAT));
        }
    }

    private void add(List<Case.Logged> lane, int second, String key, String data) {
        lane.add(new Case.Logged(record(lane, second, key, data), null));
    }

    @SuppressWarnings("ReferenceEquality") // The two lanes may both be empty.
    private LogRecord record(List<Case.Logged> lane, int second, String key, String data) {
        return new LogRecord(
                lane == feed ? 1 : 0, 0, lane.size() + 1, START + 1_000L * second, key, data.getBytes(UTF_8), START);
    }
}
