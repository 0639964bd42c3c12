package pumphouse.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import pumphouse.connectors.aws.StandIns;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.TestDynamoDb;
import pumphouse.testkit.TestS3;
import pumphouse.testkit.TestSlack;
import pumphouse.testkit.WebServer;

class TrafficTest extends WithExample {
    private static final String TOTALS =
            "SELECT count(*), sum(speed), count(*) FILTER (WHERE speed < 40) FROM situation";

    @Test
    void fromPolledXmlToTheLookupTheArchiveAndSlack() throws Exception {
        String document = unzipped("traffic/verkeersdata-2017-04-27T1439.xml.gz");
        String later = document.replaceFirst("(<tijd_publicatie>2017-04-27T14:)39", "$142");
        Files.copy(data("derived/meetpunten.tsv"), folder.resolve("places.tsv"));
        try (WebServer authority = new WebServer(request -> WebServer.Reply.of(200, document));
                TestSlack slack = new TestSlack(InstantSource.system())) {
            serve(Map.of("FEED_URL", authority.url("/verkeersdata"), "FEED_EVERY", "300 ms", "SLACK_URL", slack.url()));
            deploy("traffic", "traffic");

            Eventually.passes(() -> assertThat(sql(TOTALS)).containsExactly("3710|327313|258"));
            JsonNode point = get("/api/tables/situation/rows/30");
            assertThat(point.get("place").asText() + " " + point.get("speed")).isEqualTo("Temsebrug 64");
            assertThat(point.get("latitude").asDouble()).isBetween(51.1, 51.2);
            Eventually.passes(() -> assertThat(authority.requests()).hasSizeGreaterThan(2));
            assertThat(slack.lines()).isEmpty();

            authority.answerWith(request -> WebServer.Reply.of(200, later));
            Eventually.passes(
                    () -> assertThat(slack.lines()).hasSize(258).allMatch(line -> line.startsWith("Jam at ")));
            assertThat(slack.messages()).hasSizeLessThan(6);
            assertThat(slack.faults()).isEmpty();
            awaitSinks("traffic");
        }

        assertThat(duckDb("SELECT md5(data) FROM FILES ORDER BY position", "archive"))
                .containsExactly(md5(document), md5(later));
        assertThat(errors("traffic")).isEmpty();
    }

    @Test
    void fromFirehoseThroughItsLambdaToKinesisDynamoDbS3AndSlack() throws Exception {
        List<String> events =
                unzipped("derived/traffic-events.jsonl.gz").lines().toList();
        assumeTrue(
                Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .anyMatch(bin -> Files.isExecutable(Path.of(bin, "python3"))),
                "python3 is not installed");
        Files.copy(data("derived/meetpunten.tsv"), folder.resolve("places.tsv"));
        Path home = Files.createDirectory(folder.resolve("aws"));
        Files.copy(ROOT.resolve("examples/traffic/aws/trim_events.py"), home.resolve("trim_events.py"));
        TestDynamoDb dynamoDb = TestDynamoDb.withKey("id:N");
        Path bucket = TestS3.shared().newBucket();
        AtomicLong skipped = new AtomicLong();
        InstantSource clock = () -> Instant.now().plusSeconds(skipped.get());
        try (TestSlack slack = new TestSlack(clock)) {
            serve(
                    Map.of(
                            "DYNAMODB_TABLE",
                            dynamoDb.table(),
                            "DYNAMODB_URL",
                            dynamoDb.server().address().toString(),
                            "AWS_REGION",
                            "eu-west-1",
                            "AWS_ACCESS_KEY_ID",
                            "dummy-key",
                            "AWS_SECRET_ACCESS_KEY",
                            "dummy-secret",
                            "SLACK_URL",
                            slack.url()),
                    new StandIns(
                            Map.of("trim-events", "python:" + home.resolve("trim_events.handler")),
                            new StandIns.Buckets(
                                    null,
                                    Map.of(
                                            "endpoint",
                                            TestS3.shared().address().toString(),
                                            "region",
                                            "eu-west-1",
                                            "access_key_id",
                                            TestS3.KEY_ID,
                                            "secret_access_key",
                                            TestS3.SECRET))),
                    clock);
            firehose("CreateDeliveryStream", (ObjectNode) JSON.readTree("""
                    {"ExtendedS3DestinationConfiguration": {"BucketARN": "arn:aws:s3:::%s",
                      "RoleARN": "arn:aws:iam::123456789012:role/any", "BufferingHints": {"IntervalInSeconds": 60}}}
                    """.formatted(bucket.getFileName())));
            deploy("traffic", "traffic/aws/template.yaml", home);
            deploy("downstream", "traffic/aws/downstream.sql");

            for (int from = 0; from < events.size(); from += 500) {
                ObjectNode batch = JSON.createObjectNode();
                events.stream()
                        .skip(from)
                        .limit(500)
                        .forEach(event -> batch.withArrayProperty("Records")
                                .addObject()
                                .put("Data", (event + "\n").getBytes(StandardCharsets.UTF_8)));
                firehose("PutRecordBatch", batch);
            }

            Eventually.passes(
                    () -> assertThat(sql(TOTALS.replace("situation", "points"))).containsExactly("3710|327313|258"));
            JsonNode point = get("/api/tables/points/rows/30");
            assertThat(point.get("place").asText() + " " + point.get("speed")).isEqualTo("Temsebrug 64");
            skipped.set(180);
            Eventually.passes(
                    () -> assertThat(slack.lines()).hasSize(258).allMatch(line -> line.startsWith("Jam at ")));
            awaitSinks("downstream");
        }

        List<JsonNode> items = dynamoDb.items();
        assertThat(items).hasSize(3710);
        assertThat(items.stream().mapToInt(item -> item.at("/speed/N").asInt()).sum())
                .isEqualTo(327_313);
        Eventually.passes(() -> assertThat(linesBelow(bucket)).isEqualTo(events));
        assertThat(errors("traffic")).isEmpty();
    }

    private void firehose(String action, ObjectNode request) throws IOException, InterruptedException {
        send(HttpRequest.newBuilder(server.address())
                .header("Content-Type", "application/x-amz-json-1.1")
                .header("X-Amz-Target", "Firehose_20150804." + action)
                .POST(HttpRequest.BodyPublishers.ofString(
                        request.put("DeliveryStreamName", "traffic-events").toString())));
    }

    private static List<String> linesBelow(Path bucket) throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> objects = Files.walk(bucket)) {
            for (Path object : objects.filter(Files::isRegularFile).sorted().toList()) {
                lines.addAll(Files.readAllLines(object));
            }
        }
        return lines;
    }

    private static String md5(String text) throws NoSuchAlgorithmException {
        return HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(text.getBytes(StandardCharsets.UTF_8)));
    }
}
