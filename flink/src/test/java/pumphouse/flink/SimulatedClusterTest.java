package pumphouse.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import pumphouse.engine.Changes;
import pumphouse.engine.Part;
import pumphouse.engine.spread.Cause;
import pumphouse.engine.spread.Moves;
import pumphouse.flink.job.Job;
import pumphouse.flink.job.LaneState;
import pumphouse.runtime.cluster.JobDescription;
import pumphouse.sql.plan.Plan;

/** Whatever the number of tasks, their pace and their restores, a job writes what the embedded runner does. */
class SimulatedClusterTest {
    private static final String COUNTS = """
            CREATE STREAM counts (id INTEGER, n BIGINT);
            CREATE PUMP counting AS INSERT INTO counts SELECT STREAM id, COUNT(*) FROM a
              GROUP BY id, STEP(a.ROWTIME BY INTERVAL '%s' SECOND);
            """;

    @TestFactory
    Stream<DynamicTest> scripts() throws IOException {
        return Case.ofScripts().stream().map(trial -> DynamicTest.dynamicTest(trial.title(), () -> check(trial, 2, 6)));
    }

    @TestFactory
    Stream<DynamicTest> workloads() {
        return Workloads.QUERIES.entrySet().stream()
                .flatMap(query -> Stream.of(true, false)
                        .map(inEventTime -> DynamicTest.dynamicTest(
                                query.getKey() + (inEventTime ? ", in event time" : ", in log time"),
                                () -> check(
                                        Workloads.of(
                                                query.getKey(), Workloads.sql(query.getValue(), inEventTime), 4_000, 1),
                                        30,
                                        8))));
    }

    @Test
    void aWindowOutlastsTheRanksOfMostOfItsRows() {
        Case trial = Workloads.of("long", Workloads.sql(COUNTS.formatted(900), false), 400_000, 2);
        check(trial, 5_000, Integer.MAX_VALUE);
    }

    @Test
    void aNewGenerationKeepsItsUnchangedPumpsAndStartsTheOthersAtOnePlace() {
        String before = Workloads.sql(COUNTS.formatted(30), false);
        Case old = Workloads.of("old", before, 3_000, 3);
        Case changed = Workloads.of("new", before + """
                CREATE STREAM numbered (arrived BIGINT, n BIGINT);
                CREATE PUMP numbering AS INSERT INTO numbered
                  SELECT STREAM UNIX_TIMESTAMP(c.ROWTIME), COUNT(*) OVER (ROWS UNBOUNDED PRECEDING) FROM counts AS c;
                """, 3_000, 3);
        Simulation simulation = new Simulation(old, 3, 10);
        IntStream.range(0, 60).forEach(round -> simulation.round());

        Cause place = simulation.restoreAs(nextGeneration(
                changed, Changes.between(old.job().plan(), changed.job().plan()).kept()));
        Map<String, List<String>> written = simulation.runToEnd(20).records();

        List<String> counts = old.expected().records().get("COUNTS/0");
        long later = counts.stream()
                .filter(row -> Long.parseLong(row.split(" ", -1)[0]) > place.logTime())
                .count();
        assertThat(later).isBetween(1L, counts.size() - 1L);
        assertThat(written.get("COUNTS/0")).isEqualTo(counts);
        assertThat(written.get("NUMBERED/0"))
                .hasSize((int) later)
                .last()
                .asString()
                .contains("\"N\":" + later);
    }

    @Test
    void aNewGenerationKeepsTheStateOfWhatReadsErrors() {
        Case trial = Workloads.of("errors", Workloads.sql(COUNTS.formatted(30) + """
                CREATE STREAM faults (n BIGINT);
                CREATE PUMP numbering AS INSERT INTO faults
                  SELECT STREAM COUNT(*) OVER (ROWS UNBOUNDED PRECEDING) FROM error_stream;
                """, false), 3_000, 3);
        Plan plan = trial.job().plan();
        Simulation simulation = new Simulation(trial, 3, 10);
        IntStream.range(0, 60).forEach(round -> simulation.round());

        Cause place = simulation.restoreAs(nextGeneration(
                trial, Moves.applyTo(Changes.between(plan, plan), plan, plan).kept()));

        List<String> faults = trial.expected().records().get("FAULTS/0");
        assertThat(faults)
                .map(row -> Long.parseLong(row.split(" ", -1)[0]))
                .anyMatch(time -> time < place.logTime())
                .anyMatch(time -> time > place.logTime());
        assertThat(simulation.runToEnd(20).records().get("FAULTS/0")).isEqualTo(faults);
    }

    @Test
    void aSavepointDoesNotKnowATopicThatWasMadeAgainOrIsReadFromElsewhere() {
        List<LaneState> lanes = Stream.of(input(7, 0), input(7, 0), input(8, 0), input(7, 50))
                .map(input -> LaneState.atStartOf(new Job.Lane(0, input, 0)))
                .toList();

        assertThat(lanes.get(1).lane()).isEqualTo(lanes.get(0).lane());
        assertThat(lanes.subList(1, 4)).map(LaneState::lane).doesNotHaveDuplicates();
    }

    @Test
    void stateOfAnotherPlanIsRefused() {
        Simulation simulation =
                new Simulation(Workloads.of("old", Workloads.sql(COUNTS.formatted(30), false), 10, 3), 3, 10);
        Job other = Workloads.of("new", Workloads.sql(COUNTS.formatted(31), false), 10, 3)
                .job();

        assertThatThrownBy(() -> simulation.restoreAs(other))
                .hasMessageContaining("The saved state is of another plan");
    }

    private static void check(Case trial, int mostAtOnce, int roundsBetweenRestores) {
        new Simulation(trial, trial.log().size(), mostAtOnce)
                .runToEnd(roundsBetweenRestores)
                .assertSameAs(trial.expected(), trial.title());
    }

    private static JobDescription.Input input(long streamId, long start) {
        return new JobDescription.Input(1, JobDescription.Kind.PLAIN, "p.a", "a", streamId, List.of(start), List.of());
    }

    private static Job nextGeneration(Case trial, Set<Part> kept) {
        return trial.changed(2, kept, trial.job().description().inputs(), List.of());
    }
}
