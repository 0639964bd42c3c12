package pumphouse.testkit;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** An HTTP server on loopback that answers as a test says, keeps the requests, and can go away and come back. */
public final class WebServer implements AutoCloseable {
    static {
        // Otherwise every answer on a kept connection waits 40 ms between its headers and its body.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile Handler handler;
    private @Nullable HttpServer server;
    private final int port = Ports.free();

    /** The names of {@code headers} match in any case. */
    public record Request(String method, URI target, Headers headers, String body) {
        /** Empty if it is absent. */
        public String header(String name) {
            return String.join(", ", headers.getOrDefault(name, List.of()));
        }
    }

    /** An answer, whose body is sent in chunks as it is read. */
    public record Reply(int status, Map<String, String> headers, InputStream body) {
        public static Reply of(int status, String body) {
            return of(status, body.getBytes(StandardCharsets.UTF_8));
        }

        public static Reply of(int status, byte[] body) {
            return new Reply(status, Map.of(), new ByteArrayInputStream(body));
        }

        public Reply with(String header, String value) {
            Map<String, String> more = new HashMap<>(headers);
            more.put(header, value);
            return new Reply(status, more, body);
        }
    }

    /** Called on the server's threads. */
    @FunctionalInterface
    public interface Handler {
        Reply answer(Request request) throws IOException;
    }

    public WebServer(Handler handler) {
        this.handler = handler;
        start();
    }

    public void answerWith(Handler changed) {
        handler = changed;
    }

    /** {@code path} starts with a slash. */
    public String url(String path) {
        return "http://127.0.0.1:" + port + path;
    }

    public List<Request> requests() {
        return List.copyOf(requests);
    }

    /** Listens again, on the same port. */
    public void start() {
        try {
            HttpServer started = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
            started.createContext("/", this::serve);
            started.setExecutor(threads);
            started.start();

            server = started;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Closes the port and every connection. */
    public void stop() {
        if (server != null) {
            server.stop(0);
            server = null;
        }
    }

    @Override
    public void close() {
        stop();
        threads.shutdownNow();
    }

    private void serve(HttpExchange exchange) throws IOException {
        Request request = new Request(
                exchange.getRequestMethod(),
                exchange.getRequestURI(),
                exchange.getRequestHeaders(),
                new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
        requests.add(request);
        Reply reply = handler.answer(request);
        reply.headers.forEach(exchange.getResponseHeaders()::set);
        boolean bodiless = reply.status == 204 || reply.status == 304;
        exchange.sendResponseHeaders(reply.status, bodiless ? -1 : 0);
        exchange.getResponseBody().flush();
        if (!bodiless) {
            reply.body.transferTo(exchange.getResponseBody());
        }
        exchange.close();
    }
}
