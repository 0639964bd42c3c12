package pumphouse.benchmarks;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import pumphouse.benchmarks.cluster.LocalCluster;
import pumphouse.benchmarks.cluster.Topics;
import pumphouse.benchmarks.job.Answer;
import pumphouse.benchmarks.job.Job;
import pumphouse.benchmarks.job.Places;
import pumphouse.benchmarks.loop.TrafficLoop;
import pumphouse.benchmarks.server.Tools;
import pumphouse.runtime.cluster.JobDescription;
import pumphouse.runtime.server.Deployment;
import pumphouse.sql.text.SqlText;

/**
 * Runs the traffic job on one Flink cluster, as Pumphouse and as Flink SQL, from one Kafka topic to another, exactly once.
 *
 * <p>Each works off the same backlog. The first part of its results is left out of its time, for its code to be compiled.
 * Flink SQL runs first, since its warm-up is long enough for the broker's and Flink's own code too.
 */
record OnCluster(Settings settings) {
    private static final int MINUTES = 600;
    private static final double WARM_UP_SHARE = 0.5;
    private static final Duration POLL = Duration.ofMillis(50);
    private static final Duration LONGEST_RUN = Duration.ofMinutes(20);
    private static final String EVENTS = "events";
    private static final List<String> COLUMNS =
            List.of("id", "seen", "speed", "previous", "mean_2", "mean_5", "mean_10", "place");

    /** How far a job had come at some moment, and what processor time that had taken. */
    private record Moment(long nanos, long rows, Duration taskManagers, Duration broker) {}

    void report() throws IOException, InterruptedException {
        List<Contender> contenders = settings.choose(List.of(Contender.FLINK, Contender.PUMPHOUSE));
        int minutes = (int) Math.max(2, Math.round(MINUTES * settings.size));
        List<String> javaOptions = Stream.concat(
                        Stream.of("-XX:+UseParallelGC", "-Xms512m"), settings.javaOptions.stream())
                .toList();
        List<Measurement> measurements = new ArrayList<>();
        List<String> costs = new ArrayList<>();
        System.err.println("starting a broker, a JobManager and two TaskManagers");
        try (Workspace workspace = new Workspace();
                LocalCluster cluster = new LocalCluster(workspace.file("cluster"), javaOptions);
                Topics topics = new Topics(cluster.brokers())) {
            Answer expected = TrafficLoop.run(CommandRun.events(minutes));
            System.err.println("writing the events");
            topics.create(EVENTS, Topics.PARTITIONS);
            topics.fill(EVENTS, CommandRun.events(minutes));
            for (Contender contender : contenders) {
                Run run = new Run(contender, workspace, cluster, topics);
                measurements.add(run.measure((long) minutes * Places.COUNT, expected, costs));
            }
        }
        System.out.print(Measurement.table("cluster", measurements));
        System.out.printf(
                "%n%-28s %22s %16s %16s%n",
                "for each event", "TaskManagers' CPU, us", "broker's, us", "bytes shuffled");
        costs.forEach(System.out::println);
        if (settings.only == null) {
            System.out.printf(
                    Locale.ROOT,
                    "%ncluster: equal answers; Pumphouse's speed over Flink SQL's: %.2f%n",
                    measurements.get(1).eventsPerSecond() / measurements.get(0).eventsPerSecond());
        }
    }

    /** One contender's job. */
    private record Run(Contender contender, Workspace workspace, LocalCluster cluster, Topics topics) {
        Measurement measure(long events, Answer expected, List<String> costs) throws IOException, InterruptedException {
            System.err.println("running " + contender.title());
            topics.create(topic(), Topics.PARTITIONS);
            String job = contender == Contender.PUMPHOUSE ? submitOurs() : submitSql();
            Moment warm = await(job, (long) (WARM_UP_SHARE * expected.rows()));
            Moment done = await(job, expected.rows());
            Path rows = workspace.file(topic());
            try (OutputStream output = new BufferedOutputStream(Files.newOutputStream(rows))) {
                topics.copy(topic(), expected.rows(), output);
            }
            long shuffled = cluster.end(job);
            long timed = Math.max(1, events * (expected.rows() - warm.rows) / expected.rows());
            Measurement measurement = new Measurement(
                    contender.title(), timed, List.of(done.nanos - warm.nanos), CommandRun.answerIn(rows));
            measurement.checkAgainst(Contender.LOOP.title(), expected);
            costs.add(String.format(
                    Locale.ROOT,
                    "%-28s %22.2f %16.2f %16.0f",
                    contender.title(),
                    done.taskManagers.minus(warm.taskManagers).toNanos() / 1e3 / timed,
                    done.broker.minus(warm.broker).toNanos() / 1e3 / timed,
                    (double) shuffled / events));
            return measurement;
        }

        private String topic() {
            return "answer-" + contender.name();
        }

        private Moment await(String job, long rows) throws IOException, InterruptedException {
            long deadline = System.nanoTime() + LONGEST_RUN.toNanos();
            for (int polls = 1; ; polls++) {
                long written = topics.written(topic());
                if (written >= rows) {
                    return new Moment(
                            System.nanoTime(),
                            written,
                            cluster.cpuOf(LocalCluster.TASK_MANAGERS),
                            cluster.cpuOf(List.of(LocalCluster.BROKER)));
                }
                if (System.nanoTime() - deadline > 0) {
                    throw new BenchmarkFailure(contender.title() + " wrote only " + written + " of " + rows + " rows");
                }
                if (polls % 100 == 0) {
                    cluster.check(job);
                }
                Thread.sleep(POLL.toMillis());
            }
        }

        private String submitOurs() throws IOException, InterruptedException {
            topics.create("tables", 1);
            JobDescription description = new JobDescription(
                    JobDescription.FORMAT_VERSION,
                    "traffic",
                    1,
                    System.currentTimeMillis(),
                    List.of(new SqlText("traffic.sql", Job.TRAFFIC.pumphouseSql())),
                    Map.of("PLACES", new Deployment.File("places.csv", Places.csv())),
                    Map.of(),
                    Set.of(),
                    Map.of("bootstrap.servers", cluster.brokers()),
                    cluster.jobSettings(),
                    "traffic",
                    List.of(new JobDescription.Input(
                            0,
                            JobDescription.Kind.PLAIN,
                            EVENTS,
                            EVENTS,
                            0,
                            Collections.nCopies(Topics.PARTITIONS, 0L),
                            List.of(new JobDescription.Reader(Job.SOURCE, 0, 1, Long.MIN_VALUE)))),
                    List.of(new JobDescription.Output(Job.RESULT, topic(), Topics.PARTITIONS, "json", COLUMNS, false)),
                    List.of(),
                    "tables",
                    List.of());
            Path file = Files.write(workspace.file("job.json"), description.toBytes());
            return lastLine(Tools.run(Tools.inCheckout("flink/run"), "submit", file.toString()));
        }

        /** Our job's jar supplies the Kafka connector. It comes after Flink's jars, which have a Janino of their own. */
        private String submitSql() throws IOException, InterruptedException {
            String kafka = "'connector' = 'kafka', 'format' = 'json', 'properties.bootstrap.servers' = '"
                    + cluster.brokers() + "'";
            String sql = Job.TRAFFIC
                    .flinkSql()
                    .replace(
                            "'connector' = 'events'",
                            kafka + ", 'topic' = '" + EVENTS + "', 'scan.startup.mode' = 'earliest-offset',"
                                    + " 'scan.bounded.mode' = 'latest-offset', 'properties.max.poll.records' = '4096',"
                                    + " 'properties.max.partition.fetch.bytes' = '4194304',"
                                    + " 'properties.receive.buffer.bytes' = '-1'")
                    .replace(
                            "'connector' = 'answer'",
                            kafka + ", 'topic' = '" + topic() + "', 'sink.delivery-guarantee' = 'exactly-once',"
                                    + " 'sink.transactional-id-prefix' = 'sql', 'properties.batch.size' = '262144',"
                                    + " 'properties.linger.ms' = '200',"
                                    + " 'properties.transaction.timeout.ms' = '900000'");
            List<String> classPath = new ArrayList<>(
                    List.of(System.getProperty("flink.classpath").split(File.pathSeparator, -1)));
            classPath.add(Tools.inCheckout("benchmarks/target/classes"));
            classPath.add(Tools.inCheckout("flink/target/dist/pumphouse-job.jar"));
            Map<String, String> options = new HashMap<>(cluster.jobSettings());
            options.putAll(Map.of(
                    "execution.target", "remote",
                    "pipeline.object-reuse", "true",
                    "table.local-time-zone", "UTC",
                    "pipeline.classpaths",
                            classPath.stream()
                                    .filter(entry -> !entry.contains("slf4j"))
                                    .map(entry -> Path.of(entry).toUri().toString())
                                    .collect(Collectors.joining(";"))));
            List<String> command = new ArrayList<>(List.of(
                    Tools.ofJdk("java"),
                    "-XX:TieredStopAtLevel=1",
                    "-Djava.io.tmpdir=" + workspace.file(""),
                    "-cp",
                    String.join(File.pathSeparator, classPath)
                            + File.pathSeparator
                            + System.getProperty("java.class.path"),
                    "pumphouse.benchmarks.flink.SqlSubmission",
                    Files.writeString(workspace.file("traffic.flink.sql"), sql).toString()));
            options.forEach((name, value) -> command.add(name + "=" + value));
            return lastLine(Tools.run(command.toArray(String[]::new)));
        }

        private static String lastLine(String output) {
            return output.lines().reduce((earlier, later) -> later).orElse("");
        }
    }
}
