package pumphouse.runtime.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pumphouse.engine.Part;
import pumphouse.log.Bookmark;
import pumphouse.log.NewRecord;
import pumphouse.log.StreamInfo;
import pumphouse.log.Transaction;
import pumphouse.log.kafka.KafkaLog;
import pumphouse.log.kafka.KafkaRecords;
import pumphouse.log.kafka.KafkaSettings;
import pumphouse.runtime.server.Allowances;
import pumphouse.runtime.server.DeployReport;
import pumphouse.runtime.server.Deployment;
import pumphouse.runtime.server.Generations;
import pumphouse.runtime.server.Registry;
import pumphouse.sql.text.SqlText;
import pumphouse.store.Store;
import pumphouse.store.StoreLocks;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.Ports;
import pumphouse.testkit.TestKafka;

/** What one generation hands to the next, on a real broker. The jobs are only described, so no Flink is needed. */
class RedeployTest {
    private static final String SOURCE = "CREATE SOURCE visits (page VARCHAR, ms INTEGER);";
    private static final String COUNTING = """
            CREATE STREAM hits (page VARCHAR, n BIGINT);
            CREATE PUMP counting AS INSERT INTO hits
              SELECT STREAM page, COUNT(*) OVER (PARTITION BY page ROWS %s PRECEDING) FROM visits;
            """;
    private static final Part PUMP = new Part("HITS", "COUNTING");

    private static KafkaLog log;
    private static Store store;
    private static Roster roster;
    private static ClusterDeployer deployer;

    @TempDir
    static Path folder;

    @BeforeAll
    static void open() {
        log = KafkaLog.open(KafkaSettings.at(TestKafka.shared().brokers(), "redeploy"), InstantSource.system());
        store = new Store(folder, null);
        Generations generations = new Generations(log, new Registry(log), Allowances.NONE);
        roster = new Roster(generations);
        ClusterSettings settings = new ClusterSettings(
                log.settings(), URI.create("http://127.0.0.1:" + Ports.free()), folder.toUri(), 1, Map.of(), folder);
        deployer = new ClusterDeployer(
                log,
                generations,
                roster,
                new Jobs(log, settings, new Flink(settings)),
                new Backlog(log, store, roster));
    }

    @AfterAll
    static void close() {
        log.close();
        store.close();
    }

    @Test
    void aReaderOfErrorsThatMovesToAnotherStageNeedsDiscard() {
        String errors = SOURCE + """
                CREATE STREAM names (name VARCHAR);
                CREATE PUMP naming AS INSERT INTO names SELECT STREAM error_name FROM error_stream;
                CREATE STREAM faults (n BIGINT);
                CREATE PUMP numbering AS INSERT INTO faults SELECT STREAM COUNT(*) OVER (ROWS 5 PRECEDING) FROM names;
                """;
        describe("moving", errors, false);
        assertThat(describe("moving", errors, false).kept()).containsExactly("NAMING", "NUMBERING");

        assertThatThrownBy(() -> describe("moving", errors + COUNTING.formatted(5), false))
                .hasMessageContainingAll("NUMBERING would be lost", "--discard");
        assertThat(describe("moving", errors + COUNTING.formatted(5), true).kept())
                .containsExactly("NAMING");
    }

    @Test
    void aSourceThatComesBackIsReadFromWhatItsStreamStillHas() {
        String both = SOURCE + "CREATE SOURCE clicks (page VARCHAR);";
        describe("returning", both, false);
        Assignment.Origin first = roster.assignmentOf("returning").inputs().get("clicks");
        describe("returning", SOURCE, false);
        StreamInfo clicks = log.stream("clicks").orElseThrow();
        log.ingest(new Transaction().append(clicks, List.of(new NewRecord("k", "{}".getBytes(UTF_8)))))
                .join();
        StreamInfo brief = log.changeStream(clicks, (stream, now) -> stream.withRetention(Duration.ofMillis(1)))
                .join();
        Eventually.passes(() -> {
            log.trim(brief, Bookmark.of(Long.MAX_VALUE));
            assertThat(log.start(brief).in(0)).isEqualTo(1);
        });

        describe("returning", both, false);

        assertThat(first.startOffsets()).containsExactly(0L);
        assertThat(roster.assignmentOf("returning").inputs().get("clicks"))
                .isEqualTo(new Assignment.Origin(first.number(), first.streamId(), List.of(1L)));
    }

    @Test
    void aChangedPumpIsNotKeptUntilADescriptionWithItHasRun() {
        describe("changing", SOURCE + COUNTING.formatted(5), false);
        mark("changing");
        describe("changing", SOURCE + COUNTING.formatted(6), true);

        DeployReport unapplied = describe("changing", SOURCE + COUNTING.formatted(6), false);

        assertThat(roster.assignmentOf("changing").kept()).containsExactly(Part.of("VISITS"));
        assertThat(unapplied.kept()).isEmpty();
        assertThat(unapplied.warnings()).anyMatch(warning -> warning.contains("no state for COUNTING"));

        mark("changing");
        describe("changing", SOURCE + COUNTING.formatted(6), false);
        assertThat(roster.assignmentOf("changing").kept()).contains(PUMP);
    }

    @Test
    void anOldJobKeepsItsTopicsAndHeartbeatsUntilTheNewOneHasRun() {
        String alert = SOURCE + "CREATE ALERT slow ON visits PARTITION BY page WHEN ms > %s MESSAGE page;";
        describe("swept", alert.formatted(1) + """
                CREATE SOURCE gone (page VARCHAR);
                CREATE SINK hook FROM slow WITH (connector = 'webhook', url = 'http://127.0.0.1:%s/');
                """.formatted(Ports.free()), false);
        mark("swept");
        List<String> old = List.of(
                roster.assignmentOf("swept").alerts().get("SLOW"),
                roster.get("swept").stored().sinks().get("HOOK").stream());
        describe("swept", alert.formatted(2), true);
        Sweeper sweeper = new Sweeper(log, store, roster, new Duties(new StoreLocks(store), "redeploy"));

        sweeper.sweep();
        assertThat(log.streams()).map(StreamInfo::name).containsAll(old);
        assertThat(roster.inputs()).map(StreamInfo::name).contains("gone");

        mark("swept");
        sweeper.sweep();
        assertThat(log.streams()).map(StreamInfo::name).doesNotContainAnyElementsOf(old);
    }

    private static DeployReport describe(String name, String sql, boolean discard) {
        return deployer.deploy(
                new Deployment(name, List.of(new SqlText("test.sql", sql)), Map.of(), null, null, discard),
                null,
                new JobOptions(null, null, true),
                UnaryOperator.identity());
    }

    /** As the job of the last description does at its first checkpoint. */
    private static void mark(String name) {
        TablesTopic topic = TablesTopic.ensure(log, name);
        Progress progress =
                new Progress(Progress.FORMAT_VERSION, roster.assignmentOf(name).generation(), 0, List.of());
        try (var producer = TestKafka.shared().producer(Map.of())) {
            var unused = producer.send(
                    KafkaRecords.marker(log.settings().topicOf(topic.stream().name()), progress.toBytes()));
        }
        Eventually.passes(() ->
                assertThat(topic.lastMarker().map(TablesTopic.Marker::progress)).contains(progress));
    }
}
