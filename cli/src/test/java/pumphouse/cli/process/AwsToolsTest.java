package pumphouse.cli.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The AWS CLI and boto3, as they are installed, against the real process. They see none of the user's AWS settings. */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class AwsToolsTest {
    private static final Path ROOT = Path.of(System.getProperty("pumphouse.root"));
    private static final Path RESOURCES = ROOT.resolve("cli/src/test/resources/aws");
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int RECORDS_PER_REQUEST = 500;
    private static final int POINTS = 3_710;
    private static final int MOST_POLLS = 30;

    @TempDir
    Path folder;

    private final List<String> aws = new ArrayList<>(List.of("aws", "--output", "json"));

    private record Outcome(int status, String output) {}

    @Test
    void theCliAloneRunsAnApplicationOnRealTraffic() throws IOException, InterruptedException {
        List<String> events = trafficEvents();
        Outcome version = run(List.of("aws", "--version"));
        assumeTrue(version.status == 0, "the AWS CLI is not installed");
        if (version.output.startsWith("aws-cli/2")) {
            aws.addAll(List.of("--cli-binary-format", "raw-in-base64-out"));
        }
        try (ServerProcess server = new ServerProcess(folder.resolve("data"))) {
            aws.addAll(List.of("--endpoint-url", server.awaitAddress().toString()));
            aws("kinesis create-stream --stream-name events --shard-count 2");
            aws("kinesis create-stream --stream-name speeds --shard-count 1");
            aws("kinesisanalytics create-application --cli-input-json", "file://" + RESOURCES.resolve("traffic.json"));
            aws("kinesisanalytics start-application --application-name traffic --input-configurations"
                    + " Id=1.1,InputStartingPositionConfiguration={InputStartingPosition=NOW}");
            for (int first = 0; first < events.size(); first += RECORDS_PER_REQUEST) {
                put(events.subList(first, Math.min(events.size(), first + RECORDS_PER_REQUEST)));
            }

            List<JsonNode> speeds = readSpeeds();

            assertThat(speeds).hasSize(POINTS);
            assertThat(speeds.stream().mapToInt(row -> row.get("SPEED").asInt()).sum())
                    .isEqualTo(327_313);
            JsonNode detail = aws("kinesisanalyticsv2 describe-application --application-name traffic")
                    .get("ApplicationDetail");
            assertThat(detail.get("ApplicationStatus").asText()).isEqualTo("RUNNING");
            aws(
                    "kinesisanalytics delete-application --application-name traffic --create-timestamp",
                    detail.get("CreateTimestamp").asText());
        }
    }

    @Test
    void boto3UsesKinesisAndFirehose() throws IOException, InterruptedException {
        String python = pythonWithBoto3();
        try (ServerProcess server = new ServerProcess(folder.resolve("data"))) {
            Outcome outcome = run(List.of(
                    python,
                    RESOURCES.resolve("clients.py").toString(),
                    server.awaitAddress().toString()));

            assertThat(outcome.output.lines())
                    .containsExactly(
                            "failed 0",
                            "oldest [b'one', b'\\x00\\xff', b'three']",
                            "after the first [b'\\x00\\xff', b'three']",
                            "from the time of the last b'three'",
                            "missing ResourceNotFoundException",
                            "delivery ACTIVE failed 0",
                            "counted [b'{\"SEEN\":1}', b'{\"SEEN\":2}', b'{\"SEEN\":3}']");
            assertThat(outcome.status).isZero();
        }
    }

    private void put(List<String> events) throws IOException, InterruptedException {
        Path request = folder.resolve("records.json");
        JSON.writeValue(
                request.toFile(),
                events.stream()
                        .map(event -> Map.of("Data", event, "PartitionKey", "key" + event.hashCode()))
                        .toList());
        JsonNode answer = aws("kinesis put-records --stream-name events --records", "file://" + request);
        assertThat(answer.get("FailedRecordCount").asInt()).isZero();
    }

    /** Reads on until there are enough, and then once more, in case there are too many. */
    private List<JsonNode> readSpeeds() throws IOException, InterruptedException {
        String iterator = aws("kinesis get-shard-iterator --stream-name speeds --shard-id shardId-000000000000"
                        + " --shard-iterator-type TRIM_HORIZON")
                .get("ShardIterator")
                .asText();
        List<JsonNode> speeds = new ArrayList<>();
        boolean enough = false;
        for (int poll = 0; poll < MOST_POLLS && !enough; poll++) {
            enough = speeds.size() >= POINTS;
            JsonNode page = aws("kinesis get-records --shard-iterator=" + iterator);
            for (JsonNode record : page.get("Records")) {
                speeds.add(JSON.readTree(record.get("Data").binaryValue()));
            }
            iterator = page.get("NextShardIterator").asText();
        }
        return speeds;
    }

    private JsonNode aws(String words, String... whole) throws IOException, InterruptedException {
        Outcome outcome = run(Stream.of(aws, List.of(words.split(" ", -1)), List.of(whole))
                .flatMap(List::stream)
                .toList());
        assertThat(outcome.status).as(outcome.output).isZero();
        return JSON.readTree(outcome.output);
    }

    /** Debian's package serves the system's Python, which need not be the first on the path. */
    private String pythonWithBoto3() throws IOException, InterruptedException {
        for (String python : List.of("python3", "/usr/bin/python3")) {
            if (run(List.of(python, "-c", "import boto3")).status == 0) {
                return python;
            }
        }
        return abort("boto3 is not installed");
    }

    private Outcome run(List<String> words) throws IOException, InterruptedException {
        String empty = Files.writeString(folder.resolve("empty"), "").toString();
        Path errors = folder.resolve("tool-errors.txt");
        ProcessBuilder command = new ProcessBuilder(words).redirectError(errors.toFile());
        command.environment().keySet().removeIf(name -> name.matches("(?i)AWS_.*|.*_PROXY"));
        command.environment()
                .putAll(Map.of(
                        "AWS_CONFIG_FILE", empty,
                        "AWS_SHARED_CREDENTIALS_FILE", empty,
                        "BOTO_CONFIG", empty,
                        "AWS_ACCESS_KEY_ID", "test",
                        "AWS_SECRET_ACCESS_KEY", "test",
                        "AWS_DEFAULT_REGION", "us-east-1",
                        "AWS_EC2_METADATA_DISABLED", "true"));
        Process process;
        try {
            process = command.start();
        } catch (IOException notInstalled) {
            return new Outcome(-1, "");
        }
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        int status = process.waitFor();
        return new Outcome(status, status == 0 ? output : output + Files.readString(errors));
    }

    private static List<String> trafficEvents() throws IOException {
        Path file = ROOT.resolve("../shared/data/derived/traffic-events.jsonl.gz");
        assumeTrue(Files.exists(file), "the public data is not at " + file);
        try (InputStream events = new GZIPInputStream(Files.newInputStream(file))) {
            return new String(events.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .toList();
        }
    }
}
