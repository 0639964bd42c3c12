package pumphouse.api.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A test that calls the server as the console does. */
abstract class WithConsole extends WithServer {
    static ObjectNode draft(String sql) {
        return JSON.createObjectNode().put("sql", sql);
    }

    /** The values of one column of a page of rows. */
    static List<String> column(JsonNode page, String name) {
        return page.get("rows")
                .valueStream()
                .map(row -> row.get("values").get(name).asText())
                .toList();
    }

    /** Each item's fields, with blanks between. */
    static List<String> lines(JsonNode items, String... fields) {
        return items.valueStream()
                .map(item -> Stream.of(fields)
                        .map(field -> item.at("/" + field).asText())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    static ObjectNode withFile(ObjectNode target, String name, String content) {
        return target.put("file", name).put("content_base64", content.getBytes(StandardCharsets.UTF_8));
    }

    JsonNode get(String path) {
        return send("GET " + path).has(200).json();
    }

    JsonNode deploy(ObjectNode request) {
        return send("PUT /api/applications/app", request.toString()).has(200).json();
    }

    /** Returns once every application has taken them. */
    void put(String stream, String records) {
        send("POST /api/streams/" + stream + "/records", records).has(200);
        server.applications()
                .statuses()
                .forEach(status -> server.applications().caughtUp(status.name()).join());
    }

    static String numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(n -> "{\"n\":" + n + "}").collect(Collectors.joining("\n"));
    }
}
