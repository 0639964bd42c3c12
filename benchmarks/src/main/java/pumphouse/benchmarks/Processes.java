package pumphouse.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs other programs, on chosen cores where the system allows. */
public final class Processes {
    private static final Path STATUS = Path.of("/proc/self/status");
    private static final String ALLOWED = "Cpus_allowed_list:";

    private Processes() {}

    /** Runs a process to its end. It does not outlive this one. */
    static void complete(String title, ProcessBuilder builder) throws IOException, InterruptedException {
        Process process = builder.start();
        Thread stopper = new Thread(process::destroy);
        Runtime.getRuntime().addShutdownHook(stopper);
        int status = process.waitFor();
        Runtime.getRuntime().removeShutdownHook(stopper);
        if (status != 0) {
            throw new BenchmarkFailure(title + " ended with status " + status);
        }
    }

    /** The command that keeps a program on that many cores, or nothing where there is no {@code taskset}. */
    static List<String> pinnedTo(int cores) throws IOException {
        // The last ones, since the first core takes most of the system's interrupts.
        List<String> allowed = allowedCores();
        return allowed.isEmpty()
                ? List.of()
                : List.of(
                        "taskset",
                        "-c",
                        String.join(",", allowed.subList(Math.max(0, allowed.size() - cores), allowed.size())));
    }

    /** Moves this JVM, and what it starts, off one core. Gives the command that keeps a program on that core, if there is one. */
    public static List<String> reserveCore() throws IOException, InterruptedException {
        List<String> allowed = allowedCores();
        if (allowed.size() < 2) {
            return List.of();
        }
        List<String> pin = pinnedTo(1);
        String others = String.join(",", allowed.subList(0, allowed.size() - 1));
        complete(
                "taskset",
                new ProcessBuilder(
                                "taskset",
                                "-acp",
                                others,
                                Long.toString(ProcessHandle.current().pid()))
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD));
        return pin;
    }

    /** None where there is no {@code taskset}. */
    private static List<String> allowedCores() throws IOException {
        boolean possible = Files.exists(STATUS)
                && Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                        .anyMatch(folder -> Files.isExecutable(Path.of(folder, "taskset")));
        if (!possible) {
            return List.of();
        }
        return Files.readAllLines(STATUS).stream()
                .filter(line -> line.startsWith(ALLOWED))
                .flatMap(line ->
                        Stream.of(line.substring(ALLOWED.length()).strip().split(",", -1)))
                .flatMap(Processes::coresIn)
                .toList();
    }

    private static Stream<String> coresIn(String range) {
        String[] ends = range.split("-", -1);
        return IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                .mapToObj(Integer::toString);
    }
}
