package pumphouse.testkit;

import static org.junit.jupiter.api.Assumptions.abort;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * An emulator of DynamoDB or of Kinesis, which npm installs on first use. A test is skipped where there is no Node. Its data
 * is in memory, so being stopped only closes its port and its connections.
 */
public final class NodeServer {
    /** It ends when its input does, so that it cannot outlive the tests. */
    private static final String SCRIPT = """
            const [name, port] = process.argv.slice(1);
            const quick = {createTableMs: 0, updateTableMs: 0, deleteTableMs: 0};
            const server = require(name)({...quick, createStreamMs: 0, updateStreamMs: 0, deleteStreamMs: 0, shardLimit: 999});
            const {listen, close} = require('http').Server.prototype;
            require('readline').createInterface({input: process.stdin}).on('close', process.exit).on('line', order => {
              if (order === 'start') {
                listen.call(server, Number(port), '127.0.0.1', () => console.log(order));
              } else {
                close.call(server, () => console.log(order));
                server.closeAllConnections();
              }
            });
            """;

    private static final Map<String, NodeServer> SHARED = new HashMap<>();
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final int port = Ports.free();
    private final String targetPrefix;
    private final String contentType;
    private final Process node;
    private boolean running;

    private NodeServer(String name, String version, String targetPrefix, String contentType) {
        this.targetPrefix = targetPrefix;
        this.contentType = contentType;
        Path folder = Path.of(System.getProperty("pumphouse.root"), "testkit", "target", name);
        try {
            if (!Files.exists(Files.createDirectories(folder).resolve("package-lock.json"))) {
                Process npm = launch(
                        folder, "npm", "install", "--prefix=.", "--ignore-scripts", "--no-audit", name + "@" + version);
                String output = new String(npm.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
                if (npm.onExit().join().exitValue() != 0) {
                    throw new IOException("npm failed: " + output);
                }
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        node = launch(folder, "node", "--no-warnings", "--eval", SCRIPT, name, Integer.toString(port));
    }

    /** The DynamoDB of this JVM, running. */
    public static NodeServer dynalite() {
        return shared("dynalite", "4.0.0", "DynamoDB_20120810", "application/x-amz-json-1.0");
    }

    /** The Kinesis of this JVM, running. */
    public static NodeServer kinesalite() {
        return shared("kinesalite", "3.3.3", "Kinesis_20131202", "application/x-amz-json-1.1");
    }

    private static synchronized NodeServer shared(String name, String version, String prefix, String contentType) {
        NodeServer server = SHARED.computeIfAbsent(name, absent -> new NodeServer(name, version, prefix, contentType));
        server.start();
        return server;
    }

    public URI address() {
        return URI.create("http://127.0.0.1:" + port);
    }

    public void start() {
        setRunning(true);
    }

    public void stop() {
        setRunning(false);
    }

    /** Calls an action such as {@code CreateTable}, and fails unless it succeeds. */
    public JsonNode call(String action, String json) {
        HttpResponse<String> response = send(action, json);
        try {
            if (response.statusCode() != 200) {
                throw new IOException(action + " failed: " + response.body());
            }
            return JSON.readTree(response.body());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Both emulators want the parts of a signature, and check none of them. */
    public HttpResponse<String> send(String action, String json) {
        return HTTP.sendAsync(
                        HttpRequest.newBuilder(address())
                                .header("Content-Type", contentType)
                                .header("X-Amz-Target", targetPrefix + "." + action)
                                .header("X-Amz-Date", "20240101T000000Z")
                                .header("Authorization", "AWS4-HMAC-SHA256 Credential=a, SignedHeaders=b, Signature=c")
                                .POST(HttpRequest.BodyPublishers.ofString(json))
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
    }

    private synchronized void setRunning(boolean wanted) {
        if (running == wanted) {
            return;
        }
        String order = wanted ? "start" : "stop";
        try {
            Writer orders = node.outputWriter(StandardCharsets.UTF_8);
            orders.write(order + "\n");
            orders.flush();
            String answer = node.inputReader(StandardCharsets.UTF_8).readLine();
            if (!order.equals(answer)) {
                throw new IOException("The emulator did not " + order + ": " + answer);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        running = wanted;
    }

    private static Process launch(Path folder, String... command) {
        try {
            return new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException missing) {
            return abort("Node and npm are needed: " + missing.getMessage());
        }
    }
}
