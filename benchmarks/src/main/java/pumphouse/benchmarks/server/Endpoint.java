package pumphouse.benchmarks.server;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import pumphouse.benchmarks.BenchmarkFailure;

/**
 * A client of the AWS protocols and REST on a local port. It signs nothing and takes requests ready encoded, so that it leaves the
 * cores to the server. Any thread may use it, and connections are kept.
 */
record Endpoint(int port) {
    static final ObjectMapper JSON = new ObjectMapper();

    private static final String KINESIS = "Kinesis_20131202.";
    private static final String ANALYTICS = "KinesisAnalytics_20150814.";
    private static final int TIMEOUT_MILLIS = 60_000;

    /** kinesalite wants a signature to be there, and does not check it. */
    private static final String AUTHORIZATION =
            "AWS4-HMAC-SHA256 Credential=benchmark/20240101/us-east-1/kinesis/aws4_request,"
                    + " SignedHeaders=host, Signature=0";

    JsonNode kinesis(String action, Map<String, ?> request) {
        return call(KINESIS + action, request);
    }

    void createStream(String name, int shards) {
        kinesis("CreateStream", Map.of("StreamName", name, "ShardCount", shards));
    }

    /** Creates and starts an application, whose SQL is the resource of that name. */
    void deploy(String name) throws IOException {
        try (InputStream sql = requireNonNull(Endpoint.class.getResourceAsStream("/sql/server/" + name + ".sql"))) {
            String code = new String(sql.readAllBytes(), StandardCharsets.UTF_8);
            call(ANALYTICS + "CreateApplication", Map.of("ApplicationName", name, "ApplicationCode", code));
        }
        call(ANALYTICS + "StartApplication", Map.of("ApplicationName", name, "InputConfigurations", List.of()));
    }

    /** Returns once every record of the request has been acknowledged. */
    void putRecords(byte[] request) {
        String answer = new String(post(KINESIS + "PutRecords", request), StandardCharsets.ISO_8859_1);
        if (!answer.contains("\"FailedRecordCount\":0")) {
            throw new BenchmarkFailure("Some records were refused: " + answer);
        }
    }

    /** Puts JSON lines by the REST API. */
    void putLines(String stream, byte[] lines) {
        String path = "/api/streams/" + stream + "/records";
        exchange(path, path, Map.of("Content-Type", "application/x-ndjson"), lines);
    }

    byte[] get(String path) {
        return exchange(path, path, Map.of(), new byte[0]);
    }

    /** The first value that a query gives. */
    long number(String sql) throws IOException {
        byte[] request = JSON.writeValueAsBytes(Map.of("sql", sql));
        byte[] answer = exchange(sql, "/api/sql", Map.of("Content-Type", "application/json"), request);
        return JSON.readTree(answer).at("/rows/0/0").asLong();
    }

    HttpURLConnection open(String path) throws IOException {
        HttpURLConnection connection = (HttpURLConnection)
                URI.create("http://" + Service.HOST + ":" + port + path).toURL().openConnection(Proxy.NO_PROXY);
        connection.setReadTimeout(TIMEOUT_MILLIS);
        return connection;
    }

    private JsonNode call(String target, Map<String, ?> request) {
        try {
            return JSON.readTree(post(target, JSON.writeValueAsBytes(request)));
        } catch (IOException notJson) {
            throw new BenchmarkFailure(target + " did not answer in JSON: " + notJson);
        }
    }

    private byte[] post(String target, byte[] body) {
        return exchange(
                target,
                "/",
                Map.of(
                        "Content-Type",
                        "application/x-amz-json-1.1",
                        "X-Amz-Target",
                        target,
                        "X-Amz-Date",
                        "20240101T000000Z",
                        "Authorization",
                        AUTHORIZATION),
                body);
    }

    /** With an empty body it is a GET. */
    private byte[] exchange(String title, String path, Map<String, String> headers, byte[] body) {
        try {
            HttpURLConnection connection = open(path);
            headers.forEach(connection::setRequestProperty);
            if (body.length > 0) {
                connection.setDoOutput(true);
                connection.getOutputStream().write(body);
            }
            boolean succeeded = connection.getResponseCode() == HttpURLConnection.HTTP_OK;
            try (InputStream answer = succeeded ? connection.getInputStream() : connection.getErrorStream()) {
                byte[] bytes = answer == null ? new byte[0] : answer.readAllBytes();
                if (!succeeded) {
                    throw new BenchmarkFailure(title + " was refused: " + new String(bytes, StandardCharsets.UTF_8));
                }
                return bytes;
            }
        } catch (IOException failure) {
            throw new BenchmarkFailure(title + " failed: " + failure);
        }
    }
}
