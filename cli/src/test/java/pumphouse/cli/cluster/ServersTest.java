package pumphouse.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import pumphouse.api.server.Server;
import pumphouse.runtime.cluster.ClusterApplications;
import pumphouse.testkit.Eventually;

/** What one server is told, another knows. */
class ServersTest extends WithCluster {
    private static final String KINESIS = "Kinesis_20131202.";
    private static final String COUNTING = """
            CREATE SOURCE visits (page VARCHAR, ms INTEGER);
            CREATE TABLE hits (page VARCHAR PRIMARY KEY, n BIGINT);
            CREATE PUMP counting AS INSERT INTO hits SELECT STREAM page, COUNT(*) OVER (PARTITION BY page ROWS %s PRECEDING) FROM visits;
            CREATE ALERT slow ON visits PARTITION BY page WHEN ms > 100 MESSAGE page || ' is slow';
            """;

    private static final String BRIEF = "{\"retention_seconds\": 1}";

    private Server running;
    private Client one;
    private Client other;

    @BeforeEach
    void serveTwice() {
        running = serve(Map.of());
        one = new Client(running.address());
        other = new Client(serve(Map.of()).address());
    }

    @Test
    void kinesisFirehoseAndRestShareTheStreams() throws IOException {
        Client.succeeded(one.aws(KINESIS + "CreateStream", Map.of("StreamName", "orders", "ShardCount", 2)));
        Eventually.passes(() -> other.get("/api/streams/orders"));
        JsonNode put = Client.succeeded(other.aws(
                KINESIS + "PutRecord", Map.of("StreamName", "orders", "PartitionKey", "a", "Data", bytes("one"))));
        Map<String, Object> start = Map.of(
                "StreamName",
                "orders",
                "ShardId",
                put.get("ShardId"),
                "ShardIteratorType",
                "AT_SEQUENCE_NUMBER",
                "StartingSequenceNumber",
                put.get("SequenceNumber"));
        JsonNode iterator =
                Client.succeeded(one.aws(KINESIS + "GetShardIterator", start)).get("ShardIterator");
        JsonNode read = Client.succeeded(other.aws(KINESIS + "GetRecords", Map.of("ShardIterator", iterator)));
        assertThat(read.at("/Records/0/SequenceNumber")).isEqualTo(put.get("SequenceNumber"));
        assertThat(read.at("/Records/0/Data").binaryValue()).isEqualTo(bytes("one"));

        JsonNode first = one.call("POST", "/api/streams/orders/records", "{\"n\":2}", "Idempotency-Key", "k");
        assertThat(other.call("POST", "/api/streams/orders/records", "{\"n\":2}", "Idempotency-Key", "k"))
                .isEqualTo(first);
        Eventually.passes(() -> assertThat(one.tail("orders")).containsExactlyInAnyOrder("one", "{\"n\":2}"));

        Client.succeeded(one.aws("Firehose_20150804.CreateDeliveryStream", Map.of("DeliveryStreamName", "hose")));
        Eventually.passes(() -> other.get("/api/streams/hose"));
        Client.succeeded(other.aws(
                "Firehose_20150804.PutRecord",
                Map.of("DeliveryStreamName", "hose", "Record", Map.of("Data", bytes("three")))));
        assertThat(one.tail("hose")).containsExactly("three");

        refused(
                one.aws(
                        KINESIS + "UpdateShardCount",
                        Map.of("StreamName", "orders", "TargetShardCount", 4, "ScalingType", "UNIFORM_SCALING")),
                400,
                "is a Kafka topic, whose shards cannot be split or merged");
        refused(one.send("POST", "/api/backup", ""), 501, "holds no data");
    }

    @Test
    void anApplicationIsDeployedWatchedChangedAndDroppedFromEither() throws IOException {
        Client.succeeded(deploy(one, COUNTING.formatted("UNBOUNDED")));
        Eventually.passes(() -> other.put(
                "visits",
                List.of("{\"page\":\"a\",\"ms\":1}", "{\"page\":\"a\",\"ms\":500}", "{\"ms\":\"x\"}"),
                "Idempotency-Key",
                "first"));
        Eventually.passes(() -> {
            JsonNode status = other.get("/api/applications/site");
            assertThat(status.get("state").asText()).as(status.toString()).isEqualTo("RUNNING");
            assertThat(status.at("/sources/0/errors").asInt()).isEqualTo(1);
            assertThat(other.get("/api/tables/hits/rows/a").get("n").asInt()).isEqualTo(2);
            assertThat(other.get("/api/alerts").findValuesAsText("message")).containsExactly("a is slow");
            assertThat(other.get("/api/applications/site/errors?newest=true").get("errors"))
                    .hasSize(1);
        });
        assertThat(other.get("/api/applications/site/graph").get("nodes").findValuesAsText("name"))
                .contains("COUNTING", "SLOW");
        assertThat(other.get("/api/streams/visits/recent").get("rows")).hasSize(3);
        refused(other.send("POST", "/api/applications/site/errors/replay", ""), 501, "cannot replay");
        refused(other.send("DELETE", "/api/streams/visits", ""), 409, "used by the application site");
        refused(deploy(other, COUNTING.formatted("5")), 409, "open windows of COUNTING would be lost");

        one.call("PUT", "/api/streams/visits", BRIEF);
        trimUntilEmpty("visits");
        assertThat(other.call("POST", "/api/applications/site/stop", "")
                        .get("state")
                        .asText())
                .isEqualTo("STOPPED");
        assertThat(cluster.liveJobs()).isEmpty();
        one.put("visits", List.of("{\"page\":\"a\",\"ms\":2}"));
        one.call("PUT", "/api/streams/unread", BRIEF);
        one.put("unread", List.of("{}"));
        trimUntilEmpty("unread");
        assertThat(one.tail("visits")).containsExactly("{\"page\":\"a\",\"ms\":2}");

        JsonNode report = Client.succeeded(deploy(
                other,
                COUNTING.formatted("UNBOUNDED")
                        + "CREATE MATERIALIZED VIEW waits AS SELECT page, SUM(ms) AS ms FROM visits GROUP BY page;"));
        assertThat(report.get("kept").toString()).contains("COUNTING");
        assertThat(report.get("warnings").toString()).contains("only records from now on reach waits");
        one.call("POST", "/api/applications/site/start", "");
        Eventually.passes(() -> assertThat(one.sql("SELECT n, ms FROM hits JOIN waits USING (page)"))
                .containsExactly("3|2"));
        Eventually.passes(
                () -> assertThat(one.get("/api/alerts").get("firing").asInt()).isZero());

        refused(one.send("DELETE", "/api/applications/site", ""), 409, "Stored rows would be lost");
        other.call("DELETE", "/api/applications/site?discard=true", "");
        assertThat(cluster.liveJobs()).isEmpty();
        Eventually.passes(() ->
                assertThat(one.get("/api/tables").findValuesAsText("name")).doesNotContain("hits", "waits"));
    }

    private void trimUntilEmpty(String stream) {
        Eventually.passes(() -> {
            ((ClusterApplications) running.control()).trim();
            assertThat(one.tail(stream)).isEmpty();
        });
    }

    private static HttpResponse<String> deploy(Client server, String sql) throws IOException {
        return server.send("PUT", "/api/applications/site", sql, "Content-Type", "application/sql");
    }

    private static void refused(HttpResponse<String> answer, int status, String why) {
        assertThat(answer.body()).contains(why);
        assertThat(answer.statusCode()).isEqualTo(status);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
