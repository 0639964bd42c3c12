package pumphouse.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import pumphouse.benchmarks.job.Laps;
import pumphouse.benchmarks.job.Outcome;
import pumphouse.benchmarks.job.Task;

/** One contender doing some tasks, one after another, in a JVM of its own. */
public record Trial(Contender contender, List<? extends Task> tasks, int laps, int lapEvents) {
    /** The same for every contender. A fixed heap, touched in advance, keeps its growth out of the laps. */
    public static final List<String> STEADY_JVM = List.of(
            "-XX:+UseParallelGC",
            "-Xms4g",
            "-Xmx4g",
            "-XX:+AlwaysPreTouch",
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:+UseTransparentHugePages");

    /** The other JVM's entry point. */
    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        Contender contender = Contender.valueOf(arguments[0]);
        List<String> outcomes = new ArrayList<>();
        for (String name : arguments[1].split(",", -1)) {
            Task task = Task.named(name);
            Laps laps = task.laps(Integer.parseInt(arguments[2]), Integer.parseInt(arguments[3]));
            System.err.println(task.title() + ": running " + contender.title());
            if (!outcomes.isEmpty()) {
                // No task pays for what the last one left.
                System.gc();
            }
            outcomes.add(contender.run(task, laps).toLine());
        }
        Files.write(Path.of(arguments[4]), outcomes);
        // Flink's cluster takes its time to stop.
        System.exit(0);
    }

    /** Runs on the contender's cores, with the JVM's options for a steady state before {@code javaOptions}. */
    List<Outcome> runSteadily(List<String> javaOptions) throws IOException, InterruptedException {
        List<String> pinned = Processes.pinnedTo(contender.cores());
        if (pinned.isEmpty()) {
            System.out.println("There is no taskset here, so " + contender.title() + " is not kept to its cores.");
        }
        return run(
                pinned, Stream.concat(STEADY_JVM.stream(), javaOptions.stream()).toList());
    }

    /**
     * Starts the JVM and waits for it.
     *
     * @param prefix a command to start it with, or nothing
     */
    List<Outcome> run(List<String> prefix, List<String> javaOptions) throws IOException, InterruptedException {
        try (Workspace workspace = new Workspace()) {
            Path report = workspace.file("outcome");
            List<String> command = new ArrayList<>(prefix);
            command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
            command.addAll(javaOptions);
            String classPath = System.getProperty("java.class.path");
            if (contender == Contender.FLINK) {
                command.add("--add-opens=java.base/java.util=ALL-UNNAMED");
                classPath = System.getProperty("flink.classpath") + File.pathSeparator + classPath;
            }
            command.addAll(List.of("-Djava.io.tmpdir=" + report.getParent(), "-cp", classPath, Trial.class.getName()));
            command.addAll(List.of(
                    contender.name(),
                    tasks.stream().map(Task::name).collect(Collectors.joining(",")),
                    Integer.toString(laps),
                    Integer.toString(lapEvents),
                    report.toString()));
            Processes.complete(contender.title(), new ProcessBuilder(command).inheritIO());
            return Files.readAllLines(report).stream().map(Outcome::parse).toList();
        }
    }
}
