package pumphouse.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import pumphouse.benchmarks.job.Job;
import pumphouse.benchmarks.job.Laps;
import pumphouse.benchmarks.job.Outcome;

/** One contender doing one job, in a JVM of its own. */
public record Trial(Contender contender, Job job, int laps, int lapEvents) {
    /** The same for every contender. A fixed heap, touched in advance, keeps its growth out of the laps. */
    static final List<String> STEADY_JVM = List.of(
            "-XX:+UseParallelGC",
            "-Xms4g",
            "-Xmx4g",
            "-XX:+AlwaysPreTouch",
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:+UseTransparentHugePages");

    /** The other JVM's entry point. */
    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        Job job = Job.valueOf(arguments[1]);
        Laps laps = job.laps(Integer.parseInt(arguments[2]), Integer.parseInt(arguments[3]));
        Outcome outcome = Contender.valueOf(arguments[0]).run(job, laps);
        Files.writeString(Path.of(arguments[4]), outcome.toLine());
        // Flink's cluster takes its time to stop.
        System.exit(0);
    }

    /**
     * Starts the JVM and waits for it.
     *
     * @param prefix a command to start it with, or nothing
     */
    Outcome run(List<String> prefix, List<String> javaOptions) throws IOException, InterruptedException {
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
                    job.name(),
                    Integer.toString(laps),
                    Integer.toString(lapEvents),
                    report.toString()));
            Processes.complete(contender.title(), new ProcessBuilder(command).inheritIO());
            return Outcome.parse(Files.readString(report));
        }
    }
}
