package pumphouse.cli.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pumphouse.cli.process.ServerProcess;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.TestDynamoDb;
import pumphouse.testkit.TestKinesis;
import pumphouse.testkit.TestLambda;
import pumphouse.testkit.TestS3;

/** Every connector to AWS in one real server, which is killed in mid-flow, and then loses all that it talks to. */
class AwsConnectorsTest {
    /** Even, as is {@link #EACH_ROUND}: even numbers and their keys come by Kinesis, and odd ones by the server's own stream. */
    private static final int KEYS = 26;

    private static final int EACH_ROUND = 40;
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static final String SQL = """
            CREATE SOURCE remote (k INTEGER, n INTEGER) WITH (connector = 'kinesis', stream = '%1$s', every = '200 ms', %2$s);
            CREATE SOURCE direct (k INTEGER, n INTEGER) WITH (stream = 'direct', preprocess = 'the-function', %3$s);
            CREATE STREAM merged (k INTEGER, n INTEGER);
            CREATE PUMP of_remote AS INSERT INTO merged SELECT STREAM k, n FROM remote;
            CREATE PUMP of_direct AS INSERT INTO merged SELECT STREAM k, n FROM direct;
            CREATE SINK to_file FROM merged WITH (connector = 'file', path = 'out/files', buffer_interval = '20 ms');
            CREATE SINK to_s3 FROM merged WITH (connector = 's3', bucket = '%4$s', prefix = 'rows/', buffer_interval = '20 ms', %5$s);
            CREATE SINK to_table FROM merged WITH (connector = 'dynamodb', table = '%6$s', %7$s);
            CREATE SINK to_kinesis FROM merged WITH (connector = 'kinesis', stream = '%8$s', %2$s);
            CREATE SINK to_lambda FROM merged WITH (connector = 'lambda', function = 'the-function', %9$s);
            CREATE SINK to_firehose FROM merged WITH (stream = 'relayed');
            """;

    private final TestS3 s3 = TestS3.shared();
    private final Path bucket = s3.newBucket();
    private final TestKinesis input = TestKinesis.withShards(1);
    private final TestKinesis output = TestKinesis.withShards(2);
    private final TestDynamoDb table = TestDynamoDb.withKey("k:N");
    private final Map<String, String> rowsById = new ConcurrentHashMap<>();

    private final TestLambda preprocessor = TestLambda.forEachRecord((record, answer) -> answer.put("result", "Ok")
            .put("data", rowOf(Integer.parseInt(TestLambda.textOf(record))).getBytes(StandardCharsets.UTF_8)));

    private final TestLambda receiver = TestLambda.forEachRecord((record, answer) -> {
        rowsById.put(record.path("recordId").asText(), TestLambda.textOf(record));
        answer.put("result", "Ok");
    });

    @TempDir
    Path folder;

    private ServerProcess server;
    private URI address;
    private int sent;

    @AfterEach
    void stop() {
        server.close();
        preprocessor.close();
        receiver.close();
    }

    @Test
    void nothingIsLostAndWhatIsExactlyOnceRepeatsNothing() throws Exception {
        Files.writeString(
                folder.resolve("app.sql"),
                SQL.formatted(
                        input.stream(),
                        at(input.server().address()),
                        at(preprocessor.address()),
                        bucket.getFileName(),
                        at(s3.address()),
                        table.table(),
                        at(table.server().address()),
                        output.stream(),
                        at(receiver.address())));
        Files.writeString(
                folder.resolve("server.yaml"),
                "firehose: {endpoint: '%s', region: eu-west-1, access_key_id: %s, secret_access_key: %s}"
                        .formatted(s3.address(), TestS3.KEY_ID, TestS3.SECRET));
        start();
        firehose("CreateDeliveryStream", """
                {"DeliveryStreamName": "relayed", "ExtendedS3DestinationConfiguration": {
                  "BucketARN": "arn:aws:s3:::%s", "RoleARN": "arn:aws:iam::000000000000:role/any", "Prefix": "firehose/",
                  "BufferingHints": {"IntervalInSeconds": 0}}}
                """.formatted(bucket.getFileName()));

        killInMidFlow();
        input.split(0);
        killInMidFlow();
        assertAllDelivered();

        takeTheOtherSidesAwayAndBack();
        assertAllDelivered();
        assertThat(server.errors()).doesNotContain(TestS3.SECRET);
    }

    /** Records keep coming until every connector has moved some since the start, and the last are still on their way. */
    private void killInMidFlow() throws IOException {
        Map<String, JsonNode> before = connectors();
        Eventually.passes(() -> {
            putRemote();
            putDirect();
            assertThat(connectors())
                    .allSatisfy((name, connector) -> assertThat(
                                    connector.path("rows").asLong())
                            .as(connector.toString())
                            .isGreaterThan(before.get(name).path("rows").asLong()));
        });
        server.kill();
        start();
    }

    private void takeTheOtherSidesAwayAndBack() throws IOException {
        Path files = folder.resolve("out/files");
        Files.move(files, files.resolveSibling("earlier"));
        Files.writeString(files, "not a folder");
        putRemote();
        List.<Runnable>of(input.server()::stop, table.server()::stop, receiver::stop, s3::stop)
                .forEach(Runnable::run);
        putDirect();
        awaitProblems("REMOTE", "TO_FILE", "TO_S3", "TO_TABLE", "TO_KINESIS", "TO_LAMBDA");
        Eventually.passes(() -> assertThat(firehose("DescribeDeliveryStream", "{\"DeliveryStreamName\": \"relayed\"}"))
                .contains("FailureDescription")
                .doesNotContain(TestS3.SECRET));

        List.<Runnable>of(input.server()::start, table.server()::start, receiver::start, preprocessor::stop)
                .forEach(Runnable::run);
        Files.delete(files);

        putRemote();
        putDirect();
        awaitProblems("DIRECT");
        preprocessor.start();
        s3.start();
    }

    private void awaitProblems(String... names) {
        Eventually.passes(() -> {
            Map<String, JsonNode> connectors = connectors();
            assertThat(names)
                    .allMatch(name -> connectors.get(name).path("problem").isTextual());
            assertThat(connectors.toString()).doesNotContain(TestS3.SECRET, TestS3.KEY_ID);
        });
    }

    private void assertAllDelivered() throws IOException {
        Eventually.passes(() -> assertThat(connectors())
                .allSatisfy(
                        (name, connector) -> assertThat(connector.path("rows").asInt())
                                .as(connector.toString())
                                .isEqualTo(name.startsWith("TO_") ? sent : sent / 2)));
        List<String> rows = IntStream.range(0, sent)
                .mapToObj(AwsConnectorsTest::rowOf)
                .sorted()
                .toList();

        assertThat(rowsBelow(folder.resolve("out"))).isEqualTo(rows);
        assertThat(rowsBelow(bucket.resolve("rows"))).isEqualTo(rows);
        Eventually.passes(
                () -> assertThat(rowsBelow(bucket.resolve("firehose"))).isEqualTo(rows));
        assertThat(rowsById.values().stream().sorted())
                .as("a repeat has its first id")
                .isEqualTo(rows);
        assertThat(output.records().stream()
                        .map(TestKinesis.Entry::data)
                        .distinct()
                        .sorted())
                .isEqualTo(rows);
        assertThat(table.items().stream().map(item -> item.at("/n/N").asInt()).sorted())
                .isEqualTo(IntStream.range(sent - KEYS, sent).boxed().toList());
    }

    private void start() throws IOException {
        server = new ServerProcess(
                folder.resolve("data"),
                folder.resolve("app.sql").toString(),
                "--config",
                folder.resolve("server.yaml").toString());
        address = server.awaitAddress();
    }

    /** The even numbers of a round, which {@link #putDirect} then ends. */
    private void putRemote() {
        input.put(IntStream.iterate(sent, n -> n < sent + EACH_ROUND, n -> n + 2)
                .mapToObj(n -> new TestKinesis.Entry("k" + n % KEYS, rowOf(n)))
                .toList());
    }

    private void putDirect() {
        String records = IntStream.iterate(sent + 1, n -> n < sent + EACH_ROUND, n -> n + 2)
                .mapToObj(n -> "{\"data\":\"" + n + "\",\"partition-key\":\"k\"}")
                .collect(Collectors.joining(",", "{\"records\":[", "]}"));
        send(HttpRequest.newBuilder(address.resolve("/api/streams/direct/records"))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(records)));
        sent += EACH_ROUND;
    }

    private Map<String, JsonNode> connectors() throws IOException {
        Map<String, JsonNode> byName = new TreeMap<>();
        JSON.readTree(send(HttpRequest.newBuilder(address.resolve("/api/applications/app"))))
                .path("connectors")
                .forEach(connector -> byName.put(connector.path("name").asText(), connector));
        assertThat(byName).hasSize(7);
        return byName;
    }

    private String firehose(String action, String body) {
        return send(HttpRequest.newBuilder(address.resolve("/"))
                .header("Content-Type", "application/x-amz-json-1.1")
                .header("X-Amz-Target", "Firehose_20150804." + action)
                .POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    private static String send(HttpRequest.Builder request) {
        HttpResponse<String> response = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body();
    }

    /** All that the files hold, hidden ones too, cut after each closing brace. */
    private static List<String> rowsBelow(Path root) throws IOException {
        List<String> rows = new ArrayList<>();
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                rows.addAll(List.of(Files.readString(file).replace("\n", "").split("(?<=})", 0)));
            }
        }
        return rows.stream().sorted().toList();
    }

    private static String rowOf(int n) {
        return "{\"k\":" + n % KEYS + ",\"n\":" + n + "}";
    }

    private static String at(URI endpoint) {
        return "endpoint = '%s', region = 'eu-west-1', access_key_id = '%s', secret_access_key = '%s'"
                .formatted(endpoint, TestS3.KEY_ID, TestS3.SECRET);
    }
}
