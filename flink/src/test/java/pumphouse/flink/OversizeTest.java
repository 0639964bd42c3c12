package pumphouse.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import pumphouse.engine.Part;
import pumphouse.engine.Setup;
import pumphouse.flink.job.Job;
import pumphouse.flink.job.Oversize;
import pumphouse.runtime.cluster.JobDescription;
import pumphouse.runtime.script.Recording;
import pumphouse.sql.Environment;
import pumphouse.sql.SqlCompiler;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.text.SqlText;

/** A job writes no record that Kafka would refuse, and goes on after the row that would have been one. */
class OversizeTest {
    /** What a simulation writes before a record's data. */
    private static final int PREFIX = 100;

    private static final String SQL = """
            CREATE SOURCE a (id INTEGER, body VARCHAR);
            CREATE STREAM thrice (id INTEGER, x VARCHAR, y VARCHAR, z VARCHAR);
            CREATE PUMP p AS INSERT INTO thrice SELECT STREAM id, body, body, body FROM a;
            CREATE STREAM faults (name VARCHAR(32));
            CREATE PUMP q AS INSERT INTO faults SELECT STREAM error_name FROM error_stream;
            CREATE SINK rows_out FROM thrice;
            CREATE SINK errors_out FROM error_stream;
            """;

    @Test
    void theErrorOfALargeRecordIsCut() {
        Case.Written written = run(List.of(record("\"x\"", Oversize.MOST_BYTES / 2 + 1), record("2", 1)));

        assertThat(written.records().get("error_stream/0").stream().map(error -> error.substring(0, 600)))
                .singleElement()
                .asString()
                .contains("Coercion error", "DATA_ROW has the first", "\"DATA_ROW\":\"7B226964");
        assertThat(written.records().get("ERRORS_OUT/0")).hasSize(1);
        assertThat(written.records().get("THRICE/0")).hasSize(1);
    }

    @Test
    void aLargeRowBecomesAShortErrorForEachDestination() {
        Case.Written written = run(List.of(record("1", 1), record("2", Oversize.MOST_BYTES / 3 + 1), record("3", 1)));

        assertThat(written.records().get("THRICE/0"))
                .satisfiesExactly(
                        row -> assertThat(row).contains("\"ID\":1"),
                        row -> assertThat(row).contains("\"ID\":3"));
        assertThat(written.records().get("error_stream/0"))
                .allSatisfy(error -> assertThat(error).hasSizeLessThan(3_000))
                .satisfiesExactly(
                        error -> assertThat(error).contains("was not written to the topic THRICE"),
                        error -> assertThat(error).contains("was not written to the sink ROWS_OUT"));
        assertThat(written.records().get("FAULTS/0")).hasSize(2).allMatch(row -> row.contains("Limit exceeded"));
        assertThat(written.counts().get(Part.of("THRICE")).errors()).isEqualTo(2);
    }

    @Test
    void largeRowsAmongSmallOnesDoNotShareARecord() {
        List<String> records = new ArrayList<>();
        IntStream.range(0, 500).forEach(id -> records.add(record("" + id, id < 2 ? Oversize.MOST_BYTES / 5 : 1)));

        Case.Written written = run(records);

        assertThat(written.records().keySet()).contains("ROWS_OUT/0").doesNotContain("error_stream/0");
    }

    private static String record(String id, int length) {
        return "{\"id\": " + id + ", \"body\": \"" + "b".repeat(length) + "\"}";
    }

    private static Case.Written run(List<String> records) {
        Plan plan = SqlCompiler.compile(List.of(new SqlText("test.sql", SQL)), Environment.NONE);
        Case trial = Case.of(new Recording(
                "oversize",
                plan,
                new Setup(Workloads.START, Map.of(), Map.of(), Set.of(), Set.of(), 1),
                records.stream()
                        .<Recording.Event>map(text -> new Recording.Put(Workloads.START, "A", 0, null, text))
                        .toList()));
        List<JobDescription.SinkOutput> sinks = plan.sinks().stream()
                .map(sink -> new JobDescription.SinkOutput(
                        sink.name(),
                        sink.name(),
                        plan.streamSchemas().get(sink.stream()).names(),
                        Long.MIN_VALUE))
                .toList();
        Job job = trial.changed(1, Set.of(), trial.job().description().inputs(), sinks);
        Case.Written written = new Simulation(new Case("", job, trial.log()), 1, 100_000).runToEnd(Integer.MAX_VALUE);
        assertThat(written.records().values().stream().flatMap(List::stream).map(String::length))
                .allMatch(length -> length <= Oversize.MOST_BYTES + PREFIX);
        return written;
    }
}
