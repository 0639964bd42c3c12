package pumphouse.benchmarks.server;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import pumphouse.benchmarks.BenchmarkFailure;

/** Runs the programs that set a workload up, or look at a server. */
public final class Tools {
    private Tools() {}

    /** A file of this checkout. */
    public static String inCheckout(String path) {
        return Path.of(System.getProperty("pumphouse.root"), path).toString();
    }

    /** A program of the JDK that runs this one. */
    public static String ofJdk(String program) {
        return Path.of(System.getProperty("java.home"), "bin", program).toString();
    }

    /** Runs a command to its end, and gives what it printed. */
    public static String run(String... command) throws IOException, InterruptedException {
        Process process;
        try {
            process = new ProcessBuilder(command).redirectErrorStream(true).start();
        } catch (IOException missing) {
            throw new BenchmarkFailure("This workload needs " + command[0] + ": " + missing.getMessage());
        }
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new BenchmarkFailure(command[0] + " failed:\n" + output);
        }
        return output;
    }
}
