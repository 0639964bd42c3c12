package pumphouse.benchmarks;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import pumphouse.benchmarks.job.Job;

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
        STARTUP,
        SCALE
    }

    @Parameters(paramLabel = "WORKLOAD", description = "traffic, narrow, join, stagger, startup or scale.")
    Workload workload = Workload.TRAFFIC;

    @Mixin
    final Settings settings = new Settings();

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
                case STARTUP -> new Startup(settings).report();
                case SCALE -> new Scale(settings).report();
            }
            return 0;
        } catch (BenchmarkFailure e) {
            System.err.println(e.getMessage());
            return 1;
        }
    }
}
