package pumphouse.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import pumphouse.benchmarks.job.Job;
import pumphouse.benchmarks.job.NexmarkQuery;
import pumphouse.benchmarks.server.Durable;
import pumphouse.benchmarks.server.Ingest;
import pumphouse.benchmarks.server.Latency;
import pumphouse.benchmarks.server.Restart;
import pumphouse.benchmarks.server.Soak;
import pumphouse.benchmarks.server.StoreWorkload;
import pumphouse.benchmarks.server.Taxi;

/** The command behind {@code benchmarks/run}. */
@Command(
        name = "benchmarks/run",
        sortOptions = false,
        description =
                "Runs a workload through Pumphouse and its peers, checks that their answers are equal, and prints their speeds.",
        footer = {
            "%nExamples:",
            "  benchmarks/run traffic",
            "  benchmarks/run narrow --size 0.05",
            "  benchmarks/run join --only pumphouse -J-XX:StartFlightRecording=filename=j.jfr"
        })
public final class Benchmarks implements Callable<Integer> {
    private enum Workload {
        TRAFFIC,
        NARROW,
        JOIN,
        STAGGER,
        NEXMARK,
        KEYS,
        STARTUP,
        SCALE,
        CLUSTER,
        INGEST,
        DURABLE,
        LATENCY,
        RESTART,
        SOAK,
        STORE,
        TAXI
    }

    @Parameters(
            paramLabel = "WORKLOAD",
            description =
                    "traffic, narrow, join, stagger, nexmark, keys, startup, scale or cluster; for the server, ingest, durable, latency, restart, soak, store or taxi.")
    Workload workload = Workload.TRAFFIC;

    @Mixin
    final Settings settings = new Settings();

    @Option(
            names = "--query",
            paramLabel = "qN",
            split = ",",
            description = "The queries that nexmark runs (default: all).")
    List<NexmarkQuery> queries = new ArrayList<>();

    @Option(names = "--minutes", paramLabel = "N", description = "How long soak runs (default: 20).")
    int minutes = 20;

    @Option(names = "--json", description = "Gives taxi its fares as JSON, in place of CSV.")
    boolean json;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmarks())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        try {
            settings.check();
            Throughput throughput = new Throughput(settings);
            switch (workload) {
                case TRAFFIC -> throughput.report("traffic", List.of(Job.TRAFFIC));
                case NARROW -> throughput.report("narrow", List.of(Job.NARROW_FEW_KEYS, Job.NARROW_MANY_KEYS));
                case JOIN -> throughput.report("join", List.of(Job.JOIN));
                case STAGGER -> throughput.report("stagger", List.of(Job.STAGGER));
                case NEXMARK ->
                    new Nexmark(settings, queries.isEmpty() ? List.of(NexmarkQuery.values()) : queries).report();
                case KEYS -> new OpenKeys(settings).report();
                case STARTUP -> new Startup(settings).report();
                case SCALE -> new Scale(settings).report();
                case CLUSTER -> new OnCluster(settings).report();
                case INGEST -> new Ingest(settings.size, settings.rounds, settings.javaOptions).report();
                case DURABLE ->
                    new Durable(settings.size, settings.rounds, settings.javaOptions)
                            .report(throughput
                                    .measure(Job.TRAFFIC, Contender.TWO_THREADS, List.of())
                                    .eventsPerSecond());
                case LATENCY -> new Latency(settings.size, settings.javaOptions).report();
                case RESTART -> new Restart(settings.size, settings.rounds, settings.javaOptions).report();
                case STORE -> new StoreWorkload(settings.size, settings.javaOptions).report();
                case TAXI ->
                    new Taxi(json, settings.size, settings.rounds, settings.javaOptions)
                            .report(settings.choose(List.of(Contender.PUMPHOUSE, Contender.FLINK)));
                case SOAK -> new Soak(minutes, settings.javaOptions).report();
            }
            return 0;
        } catch (BenchmarkFailure e) {
            System.err.println(e.getMessage());
            return 1;
        } catch (CompletionException onAnotherThread) {
            System.err.println(onAnotherThread.getCause());
            return 1;
        }
    }
}
