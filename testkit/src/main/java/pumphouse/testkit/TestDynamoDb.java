package pumphouse.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** A new table in {@link NodeServer#dynalite}. */
public record TestDynamoDb(NodeServer server, String table) {
    /** Each part of the key is a name and a type, as in {@code id:N}. */
    public static TestDynamoDb withKey(String... key) {
        TestDynamoDb created = new TestDynamoDb(NodeServer.dynalite(), "table-" + UUID.randomUUID());
        ObjectNode request = JsonNodeFactory.instance
                .objectNode()
                .put("TableName", created.table)
                .put("BillingMode", "PAY_PER_REQUEST");
        for (int index = 0; index < key.length; index++) {
            String[] part = key[index].split(":", -1);
            request.withArrayProperty("AttributeDefinitions")
                    .addObject()
                    .put("AttributeName", part[0])
                    .put("AttributeType", part[1]);
            request.withArrayProperty("KeySchema")
                    .addObject()
                    .put("AttributeName", part[0])
                    .put("KeyType", index == 0 ? "HASH" : "RANGE");
        }
        created.server.call("CreateTable", request.toString());
        Eventually.passes(created::items);
        return created;
    }

    /** In DynamoDB's JSON, and in no order. */
    public List<JsonNode> items() {
        List<JsonNode> items = new ArrayList<>();
        ObjectNode request = JsonNodeFactory.instance.objectNode().put("TableName", table);
        while (true) {
            JsonNode page = server.call("Scan", request.toString());
            page.path("Items").forEach(items::add);
            if (!page.has("LastEvaluatedKey")) {
                return items;
            }
            request.set("ExclusiveStartKey", page.get("LastEvaluatedKey"));
        }
    }
}
