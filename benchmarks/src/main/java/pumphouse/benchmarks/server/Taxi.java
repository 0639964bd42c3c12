package pumphouse.benchmarks.server;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import pumphouse.benchmarks.BenchmarkFailure;
import pumphouse.benchmarks.Contender;
import pumphouse.benchmarks.Processes;
import pumphouse.benchmarks.Trial;
import pumphouse.benchmarks.Workspace;
import pumphouse.benchmarks.flink.FlinkScript;
import pumphouse.benchmarks.job.Answer;

/** Runs the taxi pipeline from Kafka to Kafka, exactly once, with each contender on one core and a broker of its own. */
public final class Taxi {
    private static final int RECORDS_PER_ROUND = 1_000_000;
    private static final int WARM_UP_ROUNDS = 4;

    private final boolean json;
    private final int records;
    private final int rounds;
    private final List<String> javaOptions;

    /** Both speeds are in records a second: of the median round by the clock, and of all timed rounds by processor time. */
    private record Result(Contender contender, double byClock, double byProcessor, Answer answer) {}

    /** @param json whether the fares are JSON objects, rather than lines of CSV as in the example */
    public Taxi(boolean json, double size, int rounds, List<String> javaOptions) {
        this.records = (int) Math.ceil(RECORDS_PER_ROUND * size);
        this.json = json;
        this.rounds = rounds;
        this.javaOptions =
                Stream.concat(Trial.STEADY_JVM.stream(), javaOptions.stream()).toList();
    }

    /** With both contenders, Pumphouse comes first. */
    public void report(List<Contender> contenders) throws IOException, InterruptedException {
        Kafka kafka = Kafka.resolve(1);
        Tools.run(Tools.inCheckout("pumphouse"), "--version");
        List<String> pin = Processes.reserveCore();
        if (pin.isEmpty()) {
            System.out.println("There is no taskset or no second core, so no contender has a core to itself.");
        }
        List<Result> results = new ArrayList<>();
        for (Contender contender : contenders) {
            results.add(measure(contender, kafka, pin));
        }
        System.out.printf(
                Locale.ROOT,
                "%n%-12s %12s %18s %12s  %s%n",
                "taxi",
                "records/s",
                "records/CPU second",
                "rows",
                "checksum");
        results.forEach(each -> System.out.printf(
                Locale.ROOT,
                "%-12s %,12.0f %,18.0f %,12d  %016x%n",
                each.contender.title(),
                each.byClock,
                each.byProcessor,
                each.answer.rows(),
                each.answer.checksum()));
        if (results.size() == 2) {
            compare(results.get(0), results.get(1));
        }
    }

    private static void compare(Result ours, Result flink) {
        if (!ours.answer.equals(flink.answer) || ours.answer.rows() == 0) {
            throw new BenchmarkFailure("The answers differ, or have no rows");
        }
        double byClock = ours.byClock / flink.byClock;
        double byProcessor = ours.byProcessor / flink.byProcessor;
        System.out.printf(
                Locale.ROOT,
                "%ntaxi: equal answers; %.2f times Flink's speed by the clock and %.2f by processor time; the lower: %.2f%n",
                byClock,
                byProcessor,
                Math.min(byClock, byProcessor));
    }

    private Result measure(Contender contender, Kafka kafka, List<String> pin)
            throws IOException, InterruptedException {
        try (Workspace workspace = new Workspace();
                Service broker = kafka.start(workspace, false)) {
            String brokers = Service.HOST + ":" + broker.port();
            try (TaxiTopics topics = new TaxiTopics(brokers, new Fares(json));
                    Service server = contender == Contender.FLINK
                            ? startFlink(workspace, kafka, brokers, pin)
                            : new Installation(workspace, javaOptions)
                                    .serve(pin, sql("taxi.sql", workspace, brokers))) {
                double[] seconds = new double[rounds];
                double busy = 0;
                for (int round = -WARM_UP_ROUNDS; round < rounds; round++) {
                    double before = server.processorSeconds();
                    double took = topics.round(records, server);
                    double used = server.processorSeconds() - before;
                    System.err.printf(
                            Locale.ROOT,
                            "%s, %s: %.2f s, and %.2f s of processor time%n",
                            contender.title(),
                            round < 0 ? "warming up" : "timed",
                            took,
                            used);
                    if (round >= 0) {
                        seconds[round] = took;
                        busy += used;
                    }
                }
                Arrays.sort(seconds);
                double median = (seconds[(rounds - 1) / 2] + seconds[rounds / 2]) / 2;
                return new Result(contender, records / median, records / (busy / rounds), topics.answer());
            }
        }
    }

    private Service startFlink(Workspace workspace, Kafka kafka, String brokers, List<String> pin)
            throws IOException, InterruptedException {
        int port = Service.freePort();
        List<String> command = new ArrayList<>(pin);
        command.add(Tools.ofJdk("java"));

        command.addAll(List.of(
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + workspace.file(""),
                "-Dflink:rest.bind-port=" + port,
                "-Dflink:execution.checkpointing.interval=1s",
                "-Dflink:execution.checkpointing.dir="
                        + workspace.file("checkpoints").toUri(),
                "-Dflink:restart-strategy.type=none"));
        command.addAll(javaOptions);
        command.addAll(List.of(
                "-cp",
                String.join(
                        File.pathSeparator,
                        kafka.client(),
                        System.getProperty("flink.classpath"),
                        System.getProperty("java.class.path")),
                FlinkScript.class.getName(),
                sql("taxi.flink.sql", workspace, brokers)));
        return Service.start("Flink", new ProcessBuilder(command), port, workspace.file("flink.log"));
    }

    /** The statements with which the example makes rides of fares. */
    private static String ridesOfExample() throws IOException {
        String example = Files.readString(Path.of(Tools.inCheckout("examples/taxi/taxi.sql")));
        return example.substring(example.indexOf("CREATE FUNCTION"), example.indexOf("CREATE TABLE"));
    }

    /** Writes a script with the brokers' address and the format in it, and gives its path. */
    private String sql(String name, Workspace workspace, String brokers) throws IOException {
        try (InputStream script = requireNonNull(Taxi.class.getResourceAsStream("/sql/server/" + name))) {
            String text = new String(script.readAllBytes(), StandardCharsets.UTF_8);
            return Files.writeString(
                            workspace.file(name),
                            text.replace("@RIDES@", ridesOfExample())
                                    .replace("@BROKERS@", brokers)
                                    .replace("@FORMAT@", json ? "json" : "csv"))
                    .toString();
        }
    }
}
