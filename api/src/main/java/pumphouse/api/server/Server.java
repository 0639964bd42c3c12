package pumphouse.api.server;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.io.Closeable;
import java.net.URI;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import pumphouse.api.analytics.AnalyticsService;
import pumphouse.api.aws.AwsService;
import pumphouse.api.firehose.Deliveries;
import pumphouse.api.firehose.FirehoseService;
import pumphouse.api.kinesis.KinesisService;
import pumphouse.api.postgres.PostgresPort;
import pumphouse.api.rest.ConsoleApi;
import pumphouse.api.rest.Deployments;
import pumphouse.api.rest.RestApi;
import pumphouse.log.Log;
import pumphouse.log.LogException;
import pumphouse.log.StreamLog;
import pumphouse.runtime.cluster.ClusterSettings;
import pumphouse.runtime.server.ApplicationControl;
import pumphouse.runtime.server.Applications;
import pumphouse.runtime.server.Drafts;
import pumphouse.runtime.warehouse.Warehouse;
import pumphouse.store.query.Queries;

/** A running server: a log, its applications, and the port in front of them. */
public final class Server implements Closeable {
    /** How to close what has been opened, the latest first. */
    private final Deque<Runnable> closers;

    private final StreamLog log;
    private final ApplicationControl applications;
    private final URI address;
    private final URI postgresAddress;

    private Server(Settings settings, InstantSource clock, Consumer<Deployments> prepare, Deque<Runnable> closers) {
        this.closers = closers;
        Listener listener = new Listener(settings);
        ClusterSettings cluster = settings.cluster();
        Core core = cluster == null
                ? Core.ofOneMachine(settings, clock, prepare, closers)
                : Core.ofCluster(settings, cluster, clock, prepare, closers);
        log = core.log();
        applications = core.applications();
        Queries queries = new Queries(core.store());
        closers.push(queries::close);
        Deliveries deliveries =
                new Deliveries(log, settings.allowances().standIns().firehose());
        closers.push(deliveries::close);
        Vertx vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(Listener.EVENT_LOOPS)
                // Loading classes on a busy machine takes longer than the default, which would warn at each start.
                .setMaxEventLoopExecuteTime(TimeUnit.SECONDS.toNanos(30))
                .setMaxWorkerExecuteTime(Long.MAX_VALUE)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
        closers.push(() -> vertx.close().await());
        // Vert.x ends its workers first, so whatever gives them work must have ended before.
        closers.push(() -> List.copyOf(vertx.deploymentIDs())
                .forEach(loops -> vertx.undeploy(loops).await()));
        RestApi rest = new RestApi(vertx, log, applications, queries, settings.data());
        closers.push(rest::close);
        ConsoleApi console =
                new ConsoleApi(vertx, new Drafts(log, applications, settings.allowances()), settings.tiles());
        closers.push(console::close);
        Dispatcher dispatcher = new Dispatcher(
                vertx,
                new Gate(settings, listener.isLoopback()),
                new Bodies(settings.mostBufferedBytes(), settings.idleTimeout()),
                awsServices(settings, deliveries),
                Stream.of(rest.routes(), console.routes(), console.files())
                        .flatMap(List::stream)
                        .toList(),
                clock);
        int port = listener.listen(vertx, dispatcher);
        String host = settings.host().contains(":") && !settings.host().startsWith("[")
                ? "[" + settings.host() + "]"
                : settings.host();
        address = URI.create((settings.tls() == null ? "http://" : "https://") + host + ":" + port);
        PostgresPort postgres = listener.listenForPostgres(vertx, queries, new Warehouse(log, applications));
        closers.push(postgres::close);
        postgresAddress = URI.create(
                "postgresql://" + PostgresPort.NAME + "@" + host + ":" + postgres.port() + "/" + PostgresPort.NAME);
    }

    /** On a free port of loopback, with no keys. */
    public static Server start(Path data, InstantSource clock) {
        return start(Settings.of(data, 0), clock);
    }

    /**
     * Returns once the port is open.
     *
     * @throws StartException if the settings are unsafe, or the port cannot be opened
     * @throws LogException if the data folder cannot be used
     */
    public static Server start(Settings settings, InstantSource clock) {
        return start(settings, clock, deployments -> {});
    }

    /** As above, with {@code prepare} called before the port opens. */
    public static Server start(Settings settings, InstantSource clock, Consumer<Deployments> prepare) {
        Deque<Runnable> closers = new ArrayDeque<>();
        try {
            return new Server(settings, clock, prepare, closers);
        } catch (RuntimeException failure) {
            closers.forEach(Runnable::run);
            throw failure;
        }
    }

    /** As in {@code http://127.0.0.1:4567}. */
    public URI address() {
        return address;
    }

    /** As in {@code postgresql://pumphouse@127.0.0.1:5439/pumphouse}. */
    public URI postgresAddress() {
        return postgresAddress;
    }

    /** That of a server on one machine. */
    public Log log() {
        return (Log) log;
    }

    /** Those of a server on one machine. */
    public Applications applications() {
        return (Applications) applications;
    }

    public Deployments deployments() {
        return new Deployments(log, applications);
    }

    public ApplicationControl control() {
        return applications;
    }

    /** Closes the port, snapshots the applications, and unlocks the folder. */
    @Override
    public synchronized void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }

    private List<AwsService> awsServices(Settings settings, Deliveries deliveries) {
        List<AwsService> services = new ArrayList<>();
        services.add(new KinesisService(log, applications));
        services.add(new FirehoseService(log, applications, deliveries));
        services.addAll(AnalyticsService.bothVersions(log, applications, settings.allowances()));
        return services;
    }
}
