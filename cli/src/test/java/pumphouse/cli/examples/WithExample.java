package pumphouse.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import pumphouse.api.rest.Deployments;
import pumphouse.api.server.Server;
import pumphouse.api.server.Settings;
import pumphouse.connectors.aws.StandIns;
import pumphouse.runtime.application.Application;
import pumphouse.runtime.server.Allowances;
import pumphouse.testkit.Eventually;

/** A server on loopback, for one example whose paths lead into the test's own folder. */
abstract class WithExample {
    static final Path ROOT = Path.of(System.getProperty("pumphouse.root"));
    static final ObjectMapper JSON = new ObjectMapper();

    private static final HttpClient HTTP = HttpClient.newHttpClient();

    @TempDir
    Path folder;

    Server server;

    @AfterEach
    void stopServer() {
        Optional.ofNullable(server).ifPresent(Server::close);
    }

    void serve(Map<String, String> environment) {
        serve(environment, StandIns.NONE, InstantSource.system());
    }

    void serve(Map<String, String> environment, StandIns standIns, InstantSource clock) {
        server = Server.start(
                Settings.of(folder.resolve("data"), 0)
                        .withAllowances(new Allowances(List.of(), Set.of(), environment, standIns)),
                clock);
    }

    /** Deploys a folder or a file of the examples. */
    void deploy(String name, String example) throws IOException {
        deploy(name, example, folder);
    }

    void deploy(String name, String example, Path home) throws IOException {
        Application read = Application.readAll(ROOT.resolve("examples").resolve(example), Map.of())
                .get(0);
        new Deployments(server.log(), server.applications())
                .deploy(name, new Application(name, home, read.texts(), List.of(), read.streams(), read.dashboard()));
    }

    /** Waits until the sinks have what the application has emitted so far, without their lingering. */
    void awaitSinks(String name) {
        Eventually.passes(() -> server.applications().delivered(name).get(1, TimeUnit.MINUTES));
    }

    JsonNode get(String path) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(server.address().resolve(path)));
    }

    /** Each row as its values between bars. */
    List<String> sql(String query) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(server.address().resolve("/api/sql"))
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(
                                JSON.createObjectNode().put("sql", query).toString())))
                .get("rows")
                .valueStream()
                .map(row -> row.valueStream().map(JsonNode::asText).collect(Collectors.joining("|")))
                .toList();
    }

    /** The names of the errors in an application's {@code error_stream}. */
    List<String> errors(String name) throws IOException, InterruptedException {
        return get("/api/applications/" + name + "/errors?limit=1000").findValuesAsText("ERROR_NAME");
    }

    /** Asks a DuckDB of its own, as a notebook would. {@code FILES} stands for the Parquet files below a folder. */
    List<String> duckDb(String query, String below) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT concat_ws('|', *COLUMNS(*)) FROM ("
                        + query.replace("FILES", "'" + folder.resolve(below) + "/**/*.parquet'") + ")")) {
            while (result.next()) {
                rows.add(result.getString(1));
            }
        }
        return rows;
    }

    static Path data(String name) {
        Path file = ROOT.resolve("../shared/data").resolve(name);
        assumeTrue(Files.exists(file), "the public data is not at " + file);
        return file;
    }

    static String unzipped(String name) throws IOException {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(data(name)))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    static JsonNode send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> answer = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return JSON.readTree(answer.body());
    }
}
