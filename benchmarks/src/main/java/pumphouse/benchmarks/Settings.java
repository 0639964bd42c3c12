package pumphouse.benchmarks;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that every workload takes. */
final class Settings {
    private static final int LARGEST_SIZE = 4;

    @Option(
            names = "--size",
            paramLabel = "FACTOR",
            description = "Scales the input, up to 4 (default: 1). Small sizes check answers but say little of speed.")
    double size = 1;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "Timed rounds, of which the median counts (default: 5).")
    int rounds = 5;

    @Option(
            names = "--only",
            paramLabel = "CONTENDER",
            description = "Runs one alone, and compares nothing: pumphouse, two_threads, loop or flink.")
    @Nullable
    Contender only;

    @Option(names = "-J", paramLabel = "OPTION", description = "An option for each contender's JVM, as in -J-Xmx8g.")
    List<String> javaOptions = new ArrayList<>();

    void check() {
        if (!(size > 0 && size <= LARGEST_SIZE) || rounds < 1) {
            throw new BenchmarkFailure(
                    "--size must be above 0 and at most " + LARGEST_SIZE + ", and --rounds at least 1");
        }
    }

    /** Those of a workload's contenders that are to run. */
    List<Contender> choose(List<Contender> contenders) {
        if (only == null) {
            return contenders;
        }
        if (!contenders.contains(only)) {
            throw new BenchmarkFailure(only.title() + " has no part in this workload");
        }
        return List.of(only);
    }
}
