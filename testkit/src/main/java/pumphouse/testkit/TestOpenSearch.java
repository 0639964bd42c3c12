package pumphouse.testkit;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** An OpenSearch server of one node, with no security and no scripting. It speaks Elasticsearch's REST API. */
public final class TestOpenSearch {
    private static @Nullable TestOpenSearch shared;

    private final ServerFolder folder = new ServerFolder("opensearch", true);
    private final int port = Ports.free();
    private final HttpClient client = HttpClient.newHttpClient();
    private final AtomicInteger indexes = new AtomicInteger();
    private final Path home;
    private @Nullable Process process;

    private TestOpenSearch() {
        Path archive = folder.copy(Path.of(ServerFolder.fetched("opensearch")));
        folder.run(ServerFolder.ofJdk("jar"), "--extract", "--file", archive.toString());
        home = folder.resolve(archive.getFileName().toString().replace(".zip", ""));
        folder.write(home.resolve("config/opensearch.yml").toString(), """
                network.host: 127.0.0.1
                http.port: %d
                transport.port: %d
                discovery.type: single-node
                cluster.routing.allocation.disk.threshold_enabled: false
                http.max_content_length: 1mb
                """.formatted(port, Ports.free()));
    }

    /** The server of this JVM, running. It takes requests of up to 1 MB. */
    public static synchronized TestOpenSearch shared() {
        if (shared == null) {
            shared = new TestOpenSearch();
        }
        shared.start();
        return shared;
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    /** A name that no index has yet. */
    public String newIndexName() {
        return "index-" + indexes.incrementAndGet();
    }

    /** Starts it on the same port with the same data, unless it is running. */
    public synchronized void start() {
        if (process == null) {
            process = folder.start(
                    () -> call("GET", "/_cluster/health?wait_for_status=yellow", ""),
                    ServerFolder.ofJdk("java"),
                    "-Xmx384m",
                    "-XX:+UseSerialGC",
                    "-XX:TieredStopAtLevel=1",
                    "-Dlog4j2.disable.jmx=true",
                    "-Dopensearch.path.home=" + home,
                    "-Dopensearch.path.conf=" + home.resolve("config"),
                    "-Dopensearch.distribution.type=zip",
                    "-cp",
                    home + "/lib/*",
                    "org.opensearch.bootstrap.OpenSearch");
        }
    }

    /** Ends it as a crash would. */
    public synchronized void stop() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
            process = null;
        }
    }

    /** The body of the answer to a request, which must succeed. */
    public String call(String method, String path, String json) throws IOException, InterruptedException {
        HttpResponse<String> answer = client.send(
                HttpRequest.newBuilder(URI.create(url() + path))
                        .header("Content-Type", "application/json")
                        .method(method, HttpRequest.BodyPublishers.ofString(json))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        if (answer.statusCode() >= 300) {
            throw new IOException(answer.statusCode() + " " + answer.body());
        }
        return answer.body();
    }
}
