package pumphouse.api.rest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.time.Duration;
import java.util.List;
import pumphouse.definitions.DeclaredStream;

/** The member {@code streams} of a deploy's request, which an import's answer has too. */
public final class DeclaredStreams {
    private DeclaredStreams() {}

    public static ArrayNode toJson(List<DeclaredStream> streams) {
        ArrayNode json = Json.object().arrayNode();
        for (DeclaredStream stream : streams) {
            Duration retention = stream.retention();
            json.addObject()
                    .put("name", stream.name())
                    .put("shards", stream.shards())
                    .put("retention_seconds", retention == null ? null : retention.toSeconds())
                    .put("firehose", stream.firehose());
        }
        return json;
    }
}
