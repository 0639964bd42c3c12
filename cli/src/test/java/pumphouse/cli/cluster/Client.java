package pumphouse.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** JSON over HTTP, to a server or to Flink. */
record Client(URI address) {
    static final ObjectMapper JSON = new ObjectMapper();

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** {@code headers} are names and values in turn. */
    HttpResponse<String> send(String method, String path, String body, String... headers) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(address.resolve(path))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .header("Content-Type", "application/json");
        for (int index = 0; index < headers.length; index += 2) {
            request.setHeader(headers[index], headers[index + 1]);
        }
        try {
            return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
    }

    /** The answer, which must be a success. */
    JsonNode call(String method, String path, String body, String... headers) throws IOException {
        return succeeded(send(method, path, body, headers));
    }

    JsonNode get(String path) throws IOException {
        return call("GET", path, "");
    }

    HttpResponse<String> aws(String target, Map<String, Object> request) throws IOException {
        return send(
                "POST",
                "/",
                JSON.writeValueAsString(request),
                "Content-Type",
                "application/x-amz-json-1.1",
                "X-Amz-Target",
                target);
    }

    void put(String stream, List<String> lines, String... headers) throws IOException {
        call("POST", "/api/streams/" + stream + "/records", String.join("\n", lines), headers);
    }

    /** Each row as its values between bars. */
    List<String> sql(String query) throws IOException {
        return call("POST", "/api/sql", JSON.writeValueAsString(Map.of("sql", query)))
                .get("rows")
                .valueStream()
                .map(row -> row.valueStream().map(JsonNode::asText).collect(Collectors.joining("|")))
                .toList();
    }

    /** All that a stream holds. */
    List<String> tail(String stream) throws IOException {
        String events =
                send("GET", "/api/streams/" + stream + "/tail?follow=false", "").body();
        assertThat(events).endsWith("event: end\ndata: caught up\n\n");
        List<String> data = events.lines()
                .filter(line -> line.startsWith("data: "))
                .map(line -> line.substring(6))
                .toList();
        return data.subList(0, data.size() - 1);
    }

    static JsonNode succeeded(HttpResponse<String> answer) throws IOException {
        assertThat(answer.statusCode()).as(answer.body()).isBetween(200, 299);
        return JSON.readTree(answer.body());
    }
}
