package pumphouse.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import pumphouse.flink.job.Job;
import pumphouse.flink.job.Outgoing;
import pumphouse.flink.job.Partitions;

/** Every case of the SQL scripts, on Flink, must write the embedded runner's records in its order. Many share one job. */
class ScriptsOnFlinkTest {
    private static final int CASES_IN_A_JOB = 30;
    private static final List<Case> CASES = new CopyOnWriteArrayList<>();
    private static final Map<Integer, Case.Written> WRITTEN = new ConcurrentHashMap<>();
    private static MiniCluster flink;

    @BeforeAll
    static void start() throws Exception {
        CASES.addAll(Case.ofScripts());
        Workloads.QUERIES.forEach(
                (title, queries) -> CASES.add(Workloads.of(title, Workloads.sql(queries, true), 2_000, 4)));
        Map<String, String> settings = new HashMap<>(FlinkProcesses.LOOPBACK);
        settings.putAll(Map.of(
                "rest.bind-port", "0",
                "taskmanager.memory.segment-size", "4kb",
                "taskmanager.memory.network.min", "96mb",
                "taskmanager.memory.network.max", "96mb"));
        flink = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(Configuration.fromMap(settings))
                .setCommonBindAddress("127.0.0.1")
                .setNumSlotsPerTaskManager(3)
                .build());
        flink.start();
    }

    @AfterAll
    static void stop() throws Exception {
        flink.close();
    }

    @TestFactory
    Stream<DynamicTest> inOneTaskAndInThree() {
        assertThat(CASES).hasSizeGreaterThan(300);
        return IntStream.iterate(0, first -> first < CASES.size(), first -> first + CASES_IN_A_JOB)
                .mapToObj(first -> DynamicTest.dynamicTest(
                        "from " + CASES.get(first).title(),
                        () -> check(first, Math.min(CASES.size(), first + CASES_IN_A_JOB))));
    }

    private static void check(int from, int to) throws Exception {
        List<Case.Written> expected =
                CASES.subList(from, to).stream().map(Case::expected).toList();
        for (int parallelism : List.of(1, 3)) {
            run(from, to, parallelism);
            for (int number = from; number < to; number++) {
                WRITTEN.remove(number)
                        .assertSameAs(
                                expected.get(number - from), CASES.get(number).title() + ", in " + parallelism);
            }
        }
    }

    private static void run(int from, int to, int parallelism) throws Exception {
        StreamExecutionEnvironment environment =
                new StreamExecutionEnvironment(Configuration.fromMap(JobMain.REQUIRED));
        environment.setParallelism(parallelism);
        IntStream.range(from, to).forEach(number -> {
            WRITTEN.put(number, new Case.Written());
            Topology.add(environment, () -> CASES.get(number).job(), new LogOf(number))
                    .sinkTo(new Keeper(number));
        });
        JobGraph job = environment.getStreamGraph().getJobGraph();
        flink.executeJobBlocking(job);
    }

    private record LogOf(int number) implements Partitions.Opener {
        @Override
        public Partitions open(Job job, List<Job.Lane> lanes, long[] offsets) {
            return CASES.get(number).open(lanes, offsets, () -> 50);
        }

        @Override
        public boolean isFinite() {
            return true;
        }
    }

    private record Keeper(int number) implements Sink<Outgoing> {
        @Override
        public SinkWriter<Outgoing> createWriter(WriterInitContext context) {
            return new SinkWriter<>() {
                @Override
                public void write(Outgoing record, Context unused) {
                    WRITTEN.get(number).add(record);
                }

                @Override
                public void flush(boolean ended) {}

                @Override
                public void close() {}
            };
        }
    }
}
