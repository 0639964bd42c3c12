package pumphouse.benchmarks;

import com.fasterxml.jackson.core.JsonFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import pumphouse.benchmarks.job.Answer;
import pumphouse.benchmarks.job.Job;
import pumphouse.benchmarks.job.Laps;
import pumphouse.benchmarks.job.Places;

/** Times {@code ./pumphouse run} on the traffic job, from launch to exit, with files for its input and its output. */
final class CommandRun {
    private static final int EVENTS_PER_WRITE = Places.COUNT;

    private CommandRun() {}

    /** The first {@code minutes} of traffic. */
    static Laps events(int minutes) {
        return Job.TRAFFIC.laps(minutes, EVENTS_PER_WRITE);
    }

    /** One untimed run comes first, which builds the program if need be and brings the files into the system's cache. */
    static Measurement measure(String title, int minutes, int rounds, List<String> javaOptions)
            throws IOException, InterruptedException {
        System.err.println("running " + title);
        try (Workspace workspace = new Workspace()) {
            Path application = Files.writeString(workspace.file("traffic.sql"), Job.TRAFFIC.pumphouseSql());
            Files.write(workspace.file("places.csv"), Places.csv());
            Path input = workspace.file("events.jsonl");
            Laps events = events(minutes);
            Files.copy(events.open(), input);
            Path output = workspace.file("answer.jsonl");
            Path messages = workspace.file("messages");
            String launcher =
                    Path.of(System.getProperty("pumphouse.root"), "pumphouse").toString();
            ProcessBuilder command = new ProcessBuilder(
                            launcher,
                            "run",
                            application.toString(),
                            "--input",
                            input.toString(),
                            "--output",
                            Job.RESULT,
                            "--format",
                            "jsonl")
                    .redirectOutput(output.toFile())
                    .redirectError(messages.toFile());
            command.environment().put("JAVA_OPTS", String.join(" ", javaOptions));
            List<Long> nanos = new ArrayList<>();
            for (int round = 0; round <= rounds; round++) {
                long start = System.nanoTime();
                try {
                    Processes.complete(title, command);
                } catch (BenchmarkFailure e) {
                    System.err.print(Files.readString(messages));
                    throw e;
                }
                nanos.add(System.nanoTime() - start);
            }
            return new Measurement(title, events.totalEvents(), nanos.subList(1, nanos.size()), answerIn(output));
        }
    }

    static Answer answerIn(Path output) throws IOException {
        Answer.Builder answer = new Answer.Builder();
        answer.addRows(new JsonFactory().createParser(output.toFile()));
        return answer.build();
    }
}
