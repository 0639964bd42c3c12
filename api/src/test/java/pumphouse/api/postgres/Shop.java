package pumphouse.api.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import pumphouse.api.aws.Role;
import pumphouse.api.server.Key;
import pumphouse.api.server.Server;
import pumphouse.api.server.Settings;
import pumphouse.store.Dialect;
import pumphouse.store.TestStores;

/** A server on loopback, with keys, whose tables have been filled through its HTTP port; and ways to be its client. */
final class Shop implements AutoCloseable {
    static final String READER = "the-secret-of-the-reader";
    static final String WRITER = "the-secret-of-the-writer";
    static final String ADMIN = "the-secret-of-the-admin";
    static final List<Key> KEYS = List.of(
            new Key("reader", READER, Role.READ),
            new Key("writer", WRITER, Role.WRITE),
            new Key("admin", ADMIN, Role.ADMIN));

    private static final String APPLICATION = """
            CREATE SOURCE sales (
              shop VARCHAR, id INTEGER, price DECIMAL(9,2), weight DOUBLE, paid BOOLEAN, sold TIMESTAMP);
            CREATE TABLE orders (
              id INTEGER, shop VARCHAR, price DECIMAL(9,2) NOT NULL, weight DOUBLE, paid BOOLEAN, sold TIMESTAMP,
              PRIMARY KEY (shop, id));
            CREATE PUMP keep AS INSERT INTO orders SELECT STREAM id, shop, price, weight, paid, sold FROM sales;
            CREATE MATERIALIZED VIEW takings AS SELECT shop, COUNT(*) AS sales, SUM(price) AS total FROM sales GROUP BY shop;
            """;
    private static final String SALES = """
            {"shop": "Gent", "id": 1, "price": 12.50, "weight": 0.25, "paid": true, "sold": "2024-03-01 09:30:00.125"}
            {"shop": "Gent", "id": 2, "price": 7.25, "weight": 3, "paid": false, "sold": "2024-03-01 11:00:00"}
            {"shop": "Liège", "id": 1, "price": 100}
            """;

    final Server server;

    /** What a program printed, on both of its streams. */
    record Outcome(int status, String output) {}

    Shop(Path folder, Dialect dialect) {
        Settings settings = Settings.of(folder.resolve(dialect.name()), 0).withKeys(KEYS);
        server = Server.start(settings.withStore(TestStores.settingsFor(dialect)), InstantSource.system());
        deploy("shop", APPLICATION);
        send("PUT", "/api/streams/sales/records", "application/json", SALES);
        server.applications().tablesCurrent("shop").join();
    }

    void deploy(String name, String sql) {
        send("PUT", "/api/applications/" + name, "application/sql", sql);
        server.applications().tablesCurrent(name).join();
    }

    void send(String method, String path, String type, String body) {
        HttpResponse<String> response = HttpClient.newHttpClient()
                .sendAsync(
                        HttpRequest.newBuilder(server.address().resolve(path))
                                .headers("Content-Type", type, "Authorization", "Bearer " + ADMIN)
                                .method(method, HttpRequest.BodyPublishers.ofString(body))
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    }

    Connection connect(String options) throws SQLException {
        return connect(server.postgresAddress().getPort(), READER, options);
    }

    static Connection connect(int port, String password, String options) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + port + "/pumphouse?" + options, "pumphouse", password);
    }

    /** Runs a program that finds the server by libpq's variables. The test is skipped unless {@code probe} succeeds. */
    Outcome run(List<String> probe, String... command) {
        assumeTrue(run(probe).status() == 0, () -> "This client is not installed: " + probe);
        return run(List.of(command));
    }

    private Outcome run(List<String> command) {
        URI address = server.postgresAddress();
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
        builder.environment()
                .putAll(Map.of(
                        "PGHOST",
                        address.getHost(),
                        "PGPORT",
                        Integer.toString(address.getPort()),
                        "PGUSER",
                        "pumphouse",
                        "PGDATABASE",
                        "pumphouse",
                        "PGPASSWORD",
                        READER,
                        "LC_ALL",
                        "C.UTF-8",
                        "NODE_PATH",
                        System.getProperty("pumphouse.root") + "/.ci/node_modules"));
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return new Outcome(process.onExit().join().exitValue(), output);
        } catch (IOException absent) {
            return new Outcome(-1, absent.toString());
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
