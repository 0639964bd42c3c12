package pumphouse.runtime.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import pumphouse.runtime.server.ApplicationException;

/** A JobManager, through its REST API and the child process that submits. Every method blocks. */
final class Flink {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration ANSWER = Duration.ofSeconds(20);

    /** For a savepoint, and for a submit, whose first use may download Flink. */
    private static final Duration LONG_TASK = Duration.ofMinutes(15);

    /** Flink repeats an answer about checkpoints for three seconds, by default. */
    private static final Duration CACHED = Duration.ofSeconds(5);

    private final ClusterSettings settings;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(ANSWER)
            .build();

    /** Flink's many states of a job, as far as they matter here. */
    enum State {
        /** The JobManager has never heard of it, or has forgotten. */
        UNKNOWN,
        /** It has not ended, and is not running: it starts, restarts or stops. */
        CHANGING,
        RUNNING,
        ENDED
    }

    Flink(ClusterSettings settings) {
        this.settings = settings;
    }

    static ApplicationException failure(String message) {
        return new ApplicationException(ApplicationException.Reason.UNAVAILABLE, message);
    }

    State state(String job) {
        return switch (get("jobs/" + job + "/status").path("status").asText()) {
            case "" -> State.UNKNOWN;
            case "RUNNING" -> State.RUNNING;
            case "FINISHED", "CANCELED", "FAILED" -> State.ENDED;
            default -> State.CHANGING;
        };
    }

    /** The innermost cause of the job's last failure, if that came at or after {@code since}. */
    Optional<String> lastFailure(String job, long since) {
        JsonNode last = get("jobs/" + job + "/exceptions?maxExceptions=1").at("/exceptionHistory/entries/0");
        return last.isMissingNode() || last.path("timestamp").asLong() < since
                ? Optional.empty()
                : Optional.of(rootOf(last.path("stacktrace").asText()));
    }

    /** The file is its owner's alone, since Kafka's properties may hold passwords. */
    void submit(JobDescription job) {
        try {
            Path description = Files.createTempFile("pumphouse-job", ".json");
            Path output = Files.createTempFile("pumphouse-job", ".log");
            try {
                run(Files.write(description, job.toBytes()), output);
            } finally {
                Files.delete(description);
                Files.delete(output);
            }
        } catch (IOException | InterruptedException failure) {
            throw failure("The job could not be submitted", failure);
        }
    }

    /** Returns once the job has ended, with the path of its savepoint; or empty if it could take none, and goes on. */
    Optional<String> stop(String job, String folder) {
        String request = call(
                        "POST",
                        "jobs/" + job + "/stop",
                        JSON.createObjectNode()
                                .put("targetDirectory", folder)
                                .put("drain", false)
                                .toString())
                .path("request-id")
                .asText();
        JsonNode outcome = await(
                "take a savepoint",
                () -> Optional.of(get("jobs/" + job + "/savepoints/" + request))
                        .filter(answer -> !answer.at("/status/id").asText().equals("IN_PROGRESS")));
        Optional<String> savepoint =
                Optional.ofNullable(outcome.at("/operation/location").textValue());
        savepoint.ifPresent(taken -> awaitEnd(job));
        return savepoint;
    }

    /** Returns once the job has ended. Its last checkpoint is kept. */
    void cancel(String job) {
        if (state(job) != State.ENDED) {
            call("PATCH", "jobs/" + job + "?mode=cancel", "{}");
            awaitEnd(job);
        }
    }

    /** The last checkpoint or savepoint of a job that has ended. Going on from an older one would repeat output. */
    Optional<String> lastCheckpoint(String job) {
        await(
                "settle",
                () -> Optional.of(known(job, get("jobs/" + job)))
                        .filter(details -> details.path("end-time").asLong() > 0
                                && details.path("now").asLong()
                                                - details.path("end-time").asLong()
                                        > CACHED.toMillis()));
        JsonNode latest = get("jobs/" + job + "/checkpoints").path("latest");
        return Stream.of(latest.path("completed"), latest.path("savepoint"))
                .filter(checkpoint -> checkpoint.hasNonNull("external_path"))
                .max(Comparator.comparingLong(
                        checkpoint -> checkpoint.path("id").asLong()))
                .map(checkpoint -> checkpoint.path("external_path").asText());
    }

    private void run(Path description, Path output) throws IOException, InterruptedException {
        Process child = new ProcessBuilder(settings.runner().toString(), "submit", description.toString())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            if (!child.waitFor(LONG_TASK.toMillis(), TimeUnit.MILLISECONDS)) {
                throw failure("Flink did not take the job in time");
            }
        } finally {
            child.destroyForcibly();
        }
        if (child.exitValue() != 0) {
            List<String> lines = Files.readAllLines(output);
            throw failure("Flink did not take the job: " + (lines.isEmpty() ? "" : lines.get(lines.size() - 1)));
        }
    }

    private void awaitEnd(String job) {
        await(
                "end the job",
                () -> Optional.of(state(job)).filter(state -> state == State.ENDED || state == State.UNKNOWN));
    }

    private static JsonNode known(String job, JsonNode answer) {
        if (answer.isMissingNode()) {
            throw failure("Flink has forgotten the job " + job);
        }
        return answer;
    }

    private static <T> T await(String what, Supplier<Optional<T>> outcome) {
        return Patience.untilPresent(LONG_TASK, outcome)
                .orElseThrow(() -> failure("Flink did not " + what + " in time"));
    }

    private JsonNode get(String path) {
        return call("GET", path, "");
    }

    /** What is not found is a missing node. */
    private JsonNode call(String method, String path, String body) {
        HttpRequest request = HttpRequest.newBuilder(settings.flink().resolve("/" + path))
                .timeout(ANSWER)
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        try {
            HttpResponse<byte[]> response = http.send(request, HttpResponse.BodyHandlers.ofByteArray());
            JsonNode answer = JSON.readTree(response.body());
            // For the status of a job that it does not know, Flink answers 500.
            if (answer.has("errors")
                    && (response.statusCode() == 404
                            || answer.get("errors").toString().contains("FlinkJobNotFoundException"))) {
                return MissingNode.getInstance();
            }
            if (response.statusCode() >= 300) {
                throw failure("Flink answered " + response.statusCode() + ": "
                        + rootOf(answer.path("errors")
                                .path(answer.path("errors").size() - 1)
                                .asText()));
            }
            return answer;
        } catch (IOException | InterruptedException failure) {
            throw failure("Flink does not answer at " + settings.flink(), failure);
        }
    }

    private static ApplicationException failure(String message, Exception cause) {
        if (cause instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
        return failure(message + ": "
                + Objects.requireNonNullElse(
                        cause.getMessage(), cause.getClass().getSimpleName()));
    }

    private static String rootOf(String stackTrace) {
        String cause = "Caused by: ";
        return stackTrace
                .lines()
                .filter(line -> line.startsWith(cause))
                .reduce((outer, inner) -> inner)
                .map(line -> line.substring(cause.length()))
                .orElseGet(() -> stackTrace.lines().findFirst().orElse(""));
    }
}
