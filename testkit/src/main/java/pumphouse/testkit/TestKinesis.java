package pumphouse.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** A new stream in {@link NodeServer#kinesalite}. */
public record TestKinesis(NodeServer server, String stream) {
    /** A record, with its data as text. */
    public record Entry(String key, String data) {}

    public static TestKinesis withShards(int count) {
        TestKinesis created = new TestKinesis(NodeServer.kinesalite(), "stream-" + UUID.randomUUID());
        created.change("CreateStream", created.request().put("ShardCount", count));
        return created;
    }

    /** Up to 500 of them. */
    public void put(List<Entry> records) {
        ObjectNode request = request();
        records.forEach(record -> request.withArrayProperty("Records")
                .addObject()
                .put("PartitionKey", record.key())
                .put("Data", record.data().getBytes(StandardCharsets.UTF_8)));
        assertEquals(
                0,
                server.call("PutRecords", request.toString())
                        .path("FailedRecordCount")
                        .asInt());
    }

    /** In the middle of its range. */
    public void split(int shard) {
        JsonNode range = shards().path(shard).path("HashKeyRange");
        BigInteger middle = new BigInteger(range.path("StartingHashKey").asText())
                .add(new BigInteger(range.path("EndingHashKey").asText()))
                .shiftRight(1);
        change("SplitShard", request().put("ShardToSplit", idOf(shard)).put("NewStartingHashKey", middle.toString()));
    }

    public void merge(int shard, int next) {
        change("MergeShards", request().put("ShardToMerge", idOf(shard)).put("AdjacentShardToMerge", idOf(next)));
    }

    /** All of them, shard by shard. */
    public List<Entry> records() {
        List<Entry> records = new ArrayList<>();
        for (int shard = 0, count = shards().size(); shard < count; shard++) {
            ObjectNode from = request().put("ShardId", idOf(shard)).put("ShardIteratorType", "TRIM_HORIZON");
            JsonNode iterator = server.call("GetShardIterator", from.toString()).path("ShardIterator");
            while (iterator.isTextual()) {
                JsonNode page = server.call("GetRecords", "{\"ShardIterator\":" + iterator + "}");
                page.path("Records")
                        .forEach(record -> records.add(new Entry(
                                record.path("PartitionKey").asText(),
                                new String(
                                        Base64.getDecoder()
                                                .decode(record.path("Data").asText()),
                                        StandardCharsets.UTF_8))));
                iterator = page.path(page.path("Records").isEmpty() ? "" : "NextShardIterator");
            }
        }
        return records;
    }

    private JsonNode shards() {
        return server.call("ListShards", request().toString()).path("Shards");
    }

    private void change(String action, ObjectNode request) {
        server.call(action, request.toString());
        Eventually.passes(() -> assertEquals(
                "ACTIVE",
                server.call("DescribeStreamSummary", request().toString())
                        .findPath("StreamStatus")
                        .asText()));
    }

    private ObjectNode request() {
        return JsonNodeFactory.instance.objectNode().put("StreamName", stream);
    }

    private static String idOf(int shard) {
        return String.format(Locale.ROOT, "shardId-%012d", shard);
    }
}
