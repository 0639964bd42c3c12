package pumphouse.api.server;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Deployable;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import pumphouse.api.aws.Role;
import pumphouse.api.postgres.PostgresPort;
import pumphouse.runtime.warehouse.Warehouse;
import pumphouse.store.query.Queries;

/** Opens the ports: one for HTTP/1.1 and HTTP/2, and one for PostgreSQL's protocol, both in the clear or over TLS. */
final class Listener {
    /** Half the cores are left to the log and the applications. */
    static final int EVENT_LOOPS = Math.max(1, Math.min(8, Runtime.getRuntime().availableProcessors() / 2));

    private static final int HTTP2_WINDOW_BYTES = 1 << 20;

    private final InetAddress address;
    private final Settings settings;
    private final HttpServerOptions options = new HttpServerOptions();

    /** Checks all that can be checked without listening. */
    Listener(Settings settings) {
        this.settings = settings;
        address = resolve(settings.host());
        if (!isLoopback() && settings.keys().isEmpty()) {
            throw new StartException("Other machines could reach " + settings.host()
                    + ", so the server needs keys to listen there. Give them in a configuration file, with --config.");
        }
        options.setHttp2ConnectionWindowSize(4 * HTTP2_WINDOW_BYTES)
                .setIdleTimeout(
                        (int) Math.min(Integer.MAX_VALUE, settings.idleTimeout().toMillis()))
                .setIdleTimeoutUnit(TimeUnit.MILLISECONDS)
                .getInitialSettings()
                .setInitialWindowSize(HTTP2_WINDOW_BYTES);
        Settings.Tls tls = settings.tls();
        if (tls != null) {
            options.setSsl(true)
                    .setUseAlpn(true)
                    .setSslEngineOptions(new PrefaceSniffingTls())
                    .setKeyCertOptions(new PemKeyCertOptions()
                            .setCertValue(read(tls.certificate()))
                            .setKeyValue(read(tls.key())));
        }
    }

    boolean isLoopback() {
        return address.isLoopbackAddress();
    }

    /** Returns the port, once it is open. */
    int listen(Vertx vertx, Handler<HttpServerRequest> handler) {
        SocketAddress socket = settings.port() == 0
                ? SocketAddress.sharedRandomPort(1, address.getHostAddress())
                : SocketAddress.inetSocketAddress(settings.port(), address.getHostAddress());
        AtomicInteger port = new AtomicInteger();
        Deployable loop = context -> vertx.createHttpServer(options)
                .requestHandler(handler)
                .exceptionHandler(clientsFault -> {})
                .listen(socket)
                .onSuccess(server -> port.set(server.actualPort()));
        try {
            vertx.deployVerticle(() -> loop, new DeploymentOptions().setInstances(EVENT_LOOPS))
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        } catch (CompletionException failure) {
            Throwable cause = requireNonNull(failure.getCause());
            String place =
                    "Cannot listen on %s:%d: %s.".formatted(settings.host(), settings.port(), cause.getMessage());
            throw new StartException(
                    cause instanceof BindException
                            ? place + " Stop what uses the port, or choose another with --port."
                            : place
                                    + (options.isSsl()
                                            ? " Check that the TLS certificate and key are PEM files."
                                            : ""));
        }
        return port.get();
    }

    /** Call it after {@link #listen}, which finds any fault in the TLS files. */
    PostgresPort listenForPostgres(Vertx vertx, Queries queries, Warehouse warehouse) {
        int port = Objects.requireNonNullElse(settings.pgPort(), settings.port() == 0 ? 0 : Settings.DEFAULT_PG_PORT);
        Map<String, Role> roles = settings.keys().stream().collect(Collectors.toMap(Key::secret, Key::role));
        PostgresPort.Rules rules =
                new PostgresPort.Rules(roles, options.isSsl() ? tlsContext(vertx) : null, settings.idleTimeout());
        try {
            return new PostgresPort(new InetSocketAddress(address, port), rules, queries, warehouse);
        } catch (IOException failure) {
            throw new StartException(
                    "Cannot listen on %s:%d: %s. Stop what uses the port, or choose another with --pg-port."
                            .formatted(settings.host(), port, failure.getMessage()));
        }
    }

    private SSLContext tlsContext(Vertx vertx) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(options.getKeyCertOptions().getKeyManagerFactory(vertx).getKeyManagers(), null, null);
            return context;
        } catch (Exception unusable) {
            throw new StartException("The TLS certificate and key cannot be used: " + unusable.getMessage() + ".");
        }
    }

    private static InetAddress resolve(String host) {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException unknown) {
            throw new StartException("There is no host called " + host + ". Give one of this machine's addresses.");
        }
    }

    private static Buffer read(Path file) {
        try {
            return Buffer.buffer(Files.readAllBytes(file));
        } catch (IOException unreadable) {
            throw new StartException("The TLS file " + file + " cannot be read.");
        }
    }
}
