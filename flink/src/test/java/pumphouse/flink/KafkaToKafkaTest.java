package pumphouse.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import pumphouse.engine.Counts;
import pumphouse.engine.Part;
import pumphouse.engine.spread.Signal;
import pumphouse.flink.job.Job;
import pumphouse.flink.job.Outgoing;
import pumphouse.log.LogRecord;
import pumphouse.log.NewRecord;
import pumphouse.log.kafka.KafkaRecords;
import pumphouse.runtime.cluster.JobDescription;
import pumphouse.runtime.cluster.Progress;
import pumphouse.runtime.server.FeedCodec;
import pumphouse.sql.Environment;
import pumphouse.sql.SqlCompiler;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Source;
import pumphouse.sql.text.SqlText;
import pumphouse.store.Layout;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.TestKafka;

/**
 * One application on a real broker and real Flink processes, while records never stop coming. One partition of each
 * source has only heartbeats throughout. Log times are the broker's, so this test has no clock to move.
 */
class KafkaToKafkaTest {
    private static final String SQL = """
            CREATE SOURCE a (id INTEGER, v INTEGER, x DOUBLE, t BIGINT)
              WITH (rowtime = 't', rowtime_unit = 'ms', lateness = '1 second', idle = '2 seconds');
            CREATE SOURCE b (id INTEGER, v INTEGER);
            CREATE STREAM running (id INTEGER, n BIGINT, total DOUBLE);
            CREATE PUMP p AS INSERT INTO running SELECT STREAM id, COUNT(*) OVER w, SUM(x) OVER w FROM a
              WINDOW w AS (PARTITION BY id ROWS UNBOUNDED PRECEDING);
            CREATE STREAM staggered (id INTEGER, n BIGINT);
            CREATE PUMP q AS INSERT INTO staggered SELECT STREAM id, COUNT(*) FROM a
              WINDOWED BY STAGGER (PARTITION BY id RANGE INTERVAL '1' SECOND);
            CREATE STREAM seconds (n BIGINT, total BIGINT);
            CREATE PUMP r AS INSERT INTO seconds SELECT STREAM COUNT(*), SUM(v) FROM b
              GROUP BY STEP(b.ROWTIME BY INTERVAL '1' SECOND);
            CREATE TABLE kept (id INTEGER, v INTEGER);
            CREATE PUMP s AS INSERT INTO kept SELECT STREAM id, v FROM b;
            """;
    private static final List<SqlText> TEXTS = List.of(new SqlText("test.sql", SQL));
    private static final Plan PLAN = SqlCompiler.compile(TEXTS, Environment.NONE);
    private static final Map<String, Integer> OUTPUT_PARTITIONS =
            Map.of("RUNNING", 3, "STAGGERED", 2, "SECONDS", 1, Plan.ERROR_STREAM, 1);

    private final ScheduledExecutorService feeder = Executors.newSingleThreadScheduledExecutor();
    private final Random random = new Random(5);
    private final String prefix = UUID.randomUUID() + ".";
    private final long startTime = System.currentTimeMillis();
    private volatile boolean feedsData = true;
    private TestKafka kafka;
    private FlinkProcesses flink;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    @AfterEach
    void stop() {
        feeder.shutdownNow();
        flink.stop();
    }

    @Test
    void rescalingAndAKilledTaskManagerLoseAndRepeatNothingAndIdlePartitionsHoldNoWindowOpen() throws Exception {
        flink = new FlinkProcesses(folder);
        Process doomed = flink.startTaskManager();
        flink.startTaskManager();
        kafka = TestKafka.shared();
        Job job = Job.compile(description(Map.of("parallelism.default", "2")));
        createTopics(job.description());
        try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of())) {
            var feeding = feeder.scheduleWithFixedDelay(() -> feed(job, producer), 0, 100, TimeUnit.MILLISECONDS);

            JobID first = flink.submit(job.description());
            awaitMoreWindows();
            String savepoint = flink.client()
                    .stopWithSavepoint(first, false, folder.toUri().toString(), SavepointFormatType.CANONICAL)
                    .get();
            JobID second = flink.submit(
                    description(Map.of("parallelism.default", "3", "execution.state-recovery.path", savepoint)));
            awaitMoreWindows();

            // Three tasks do not fit in one TaskManager, so this one runs some.
            doomed.destroyForcibly().onExit().join();
            flink.startTaskManager();
            awaitProgressTo(System.currentTimeMillis());
            awaitMoreWindows();

            feedsData = false;
            Eventually.passes(() -> assertComplete(job));
            feeding.cancel(false);
            assertThat(flink.client().getJobStatus(second).get()).hasToString("RUNNING");
        }
        assertTableHasAPrefixAtEachMarker(job);
        Eventually.passes(() -> assertThat(kafka.admin()
                        .listConsumerGroupOffsets(prefix)
                        .partitionsToOffsetAndMetadata()
                        .get()
                        .get(new TopicPartition(prefix + "B", 0))
                        .offset())
                .isGreaterThan(lastDataOffset(prefix + "B")));
    }

    /** Heartbeats alone must close the last windows, so that every row which is not late has been counted. */
    private void assertComplete(Job job) {
        Case.Written written = new Case.Written();
        for (String stream : OUTPUT_PARTITIONS.keySet()) {
            for (ConsumerRecord<byte[], byte[]> record : kafka.committed(prefix + stream)) {
                LogRecord logged = KafkaRecords.toLogRecord(0, record);
                written.add(new Outgoing(
                        record.topic(),
                        record.partition(),
                        logged.partitionKey(),
                        logged.data(),
                        logged.rowtime(),
                        false));
            }
        }
        List<Progress> markers = markers();
        markers.get(markers.size() - 1)
                .counts()
                .forEach(part -> written.counts().put(part.part(), part.counts()));
        Case log = logOf(job);
        written.assertSameAs(log.expected(), "the job");
        Counts staggered = written.counts().get(new Part("STAGGERED", "Q"));
        assertThat(sumOfN(written, "STAGGERED")).isPositive().isEqualTo(staggered.rowsIn() - staggered.late());
        assertThat(sumOfN(written, "SECONDS"))
                .isEqualTo(written.counts().get(Part.of("B")).rowsOut());
    }

    /** Before a marker lie the rows of every record before its time, and of none after. */
    private void assertTableHasAPrefixAtEachMarker(Job job) {
        JobDescription.Feed feed = job.description().feeds().get(0);
        FeedCodec codec = new FeedCodec(new Layout(
                PLAN.tables().get(0), PLAN.streamSchemas().get(feed.stream()), feed.storage(), feed.slots()));
        long[] all = kafka.committed(prefix + "B").stream()
                .filter(record -> record.value() != null && new String(record.value(), UTF_8).endsWith("}"))
                .mapToLong(ConsumerRecord::timestamp)
                .sorted()
                .toArray();
        List<Long> stored = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : kafka.committed(prefix + Case.TABLES)) {
            if (KafkaRecords.kindOf(record) == KafkaRecords.Kind.DATA) {
                LongStream.of(codec.decode(KafkaRecords.toLogRecord(0, record)).rowtimes())
                        .forEach(stored::add);
            } else {
                long time = Progress.read(record.value()).logTime();
                assertThat((long) stored.size())
                        .isBetween(
                                LongStream.of(all).filter(each -> each < time).count(),
                                LongStream.of(all).filter(each -> each <= time).count());
            }
        }
        assertThat(stored).isEqualTo(LongStream.of(all).boxed().toList());
    }

    private void awaitMoreWindows() {
        for (String stream : List.of("STAGGERED", "SECONDS")) {
            int before = kafka.committed(prefix + stream).size();
            Eventually.passes(() -> assertThat(kafka.committed(prefix + stream)).hasSizeGreaterThan(before));
        }
    }

    private void awaitProgressTo(long time) {
        Eventually.passes(() -> assertThat(markers()).anyMatch(marker -> marker.logTime() > time));
    }

    private List<Progress> markers() {
        return kafka.committed(prefix + Case.TABLES).stream()
                .filter(record -> KafkaRecords.kindOf(record) == KafkaRecords.Kind.PROGRESS)
                .map(record -> Progress.read(record.value()))
                .toList();
    }

    private long sumOfN(Case.Written written, String stream) {
        return written.records().entrySet().stream()
                .filter(partition -> partition.getKey().startsWith(prefix + stream))
                .flatMap(partition -> partition.getValue().stream())
                .mapToLong(record -> Long.parseLong(record.replaceAll("(?s).*\"N\":(\\d+).*", "$1")))
                .sum();
    }

    private long lastDataOffset(String topic) {
        return kafka.committed(topic).stream()
                .filter(record -> record.partition() == 0 && record.value() != null)
                .mapToLong(ConsumerRecord::offset)
                .max()
                .orElseThrow();
    }

    private Case logOf(Job job) {
        Map<String, List<Case.Logged>> log = new HashMap<>();
        for (JobDescription.Input input : job.description().inputs()) {
            for (ConsumerRecord<byte[], byte[]> record : kafka.committed(input.topic())) {
                Signal signal = KafkaRecords.kindOf(record) == KafkaRecords.Kind.DATA ? null : Signal.HEARTBEAT;
                log.computeIfAbsent(input.topic() + "/" + record.partition(), first -> new ArrayList<>())
                        .add(new Case.Logged(KafkaRecords.toLogRecord(input.streamId(), record), signal));
            }
        }
        return new Case("", job, log);
    }

    private void feed(Job job, KafkaProducer<byte[], byte[]> producer) {
        for (Job.Lane lane : job.lanes()) {
            String topic = lane.input().topic();
            var unused = producer.send(KafkaRecords.heartbeat(topic, lane.partition(), false));
            for (int left = feedsData && lane.partition() < Workloads.SHARDS - 1 ? 3 : 0; left > 0; left--) {
                byte[] data =
                        Workloads.record(random, System.currentTimeMillis()).getBytes(UTF_8);
                unused = producer.send(KafkaRecords.of(topic, lane.partition(), new NewRecord("key", data)));
            }
        }
    }

    private void createTopics(JobDescription description) {
        Map<String, String> settings = Map.of("message.timestamp.type", "LogAppendTime");
        description.inputs().forEach(input -> kafka.createTopic(input.topic(), Workloads.SHARDS, settings));
        description.outputs().forEach(output -> kafka.createTopic(output.topic(), output.partitions(), settings));
        kafka.createTopic(description.tablesTopic(), 1, settings);
    }

    private JobDescription description(Map<String, String> further) {
        Map<String, String> settings = new HashMap<>(further);
        settings.putAll(flink.address());
        settings.put("execution.checkpointing.interval", "500ms");
        settings.put(
                "execution.checkpointing.dir",
                folder.resolve("checkpoints").toUri().toString());
        List<JobDescription.Input> inputs = new ArrayList<>();
        for (Source source : PLAN.sources()) {
            inputs.add(new JobDescription.Input(
                    inputs.size(),
                    JobDescription.Kind.PLAIN,
                    prefix + source.name(),
                    source.name(),
                    inputs.size(),
                    Collections.nCopies(Workloads.SHARDS, 0L),
                    List.of(new JobDescription.Reader(source.name(), 0, 1, Long.MIN_VALUE))));
        }
        List<JobDescription.Output> outputs = new ArrayList<>();
        OUTPUT_PARTITIONS.forEach((stream, partitions) -> outputs.add(new JobDescription.Output(
                stream,
                prefix + stream,
                partitions,
                "json",
                PLAN.streamSchemas().get(stream).names(),
                stream.equals(Plan.ERROR_STREAM))));
        return new JobDescription(
                JobDescription.FORMAT_VERSION,
                "test",
                1,
                startTime,
                TEXTS,
                Map.of(),
                Map.of(),
                Set.of(),
                Map.of("bootstrap.servers", kafka.brokers()),
                settings,
                prefix,
                inputs,
                outputs,
                List.of(),
                prefix + Case.TABLES,
                List.of(new JobDescription.Feed(PLAN.tables().get(0).feed(), "storage", List.of(0, 1))));
    }
}
