package pumphouse.api.rest;

import static pumphouse.api.aws.Role.ADMIN;
import static pumphouse.api.aws.Role.READ;
import static pumphouse.api.aws.Role.WRITE;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.Closeable;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import pumphouse.log.StreamLog;
import pumphouse.runtime.server.ApplicationControl;
import pumphouse.store.query.Queries;

/** Every REST route of one server. They are described in {@code openapi.json}, beside this class. */
public final class RestApi implements Closeable {
    private static final long SWEEP_MILLIS = 1_000;

    private final StreamLog log;
    private final Metrics metrics;
    private final List<Route> routes;
    private final Runnable stopSweeping;

    /** Sweeps expired idempotency keys, a slice a second, until it is closed. */
    public RestApi(Vertx vertx, StreamLog log, ApplicationControl applications, Queries queries, Path dataFolder) {
        this.log = log;
        metrics = new Metrics(log, applications, dataFolder);
        IdempotencyKeys keys = new IdempotencyKeys(log);
        Ingest ingest = new Ingest(log, keys);
        StreamRoutes streams = new StreamRoutes(log, applications);
        ApplicationRoutes apps = new ApplicationRoutes(log, applications);
        ErrorRoutes errors = new ErrorRoutes(log, applications);
        QueryRoutes query = new QueryRoutes(vertx, queries);
        TableRoutes tables = new TableRoutes(vertx, queries.store());
        routes = List.of(
                new Route("GET", "/health", null, this::health),
                new Route("GET", "/metrics", READ, metrics::scrape),
                new Route("GET", "/api/openapi.json", null, RestApi::describe),
                new Route("GET", "/api/streams", READ, streams::list),
                new Route("GET", "/api/streams/{name}", READ, streams::describe),
                new Route("PUT", "/api/streams/{name}", ADMIN, streams::create),
                new Route("DELETE", "/api/streams/{name}", ADMIN, streams::delete),
                new Route("PUT", "/api/streams/{name}/records", WRITE, ingest::put),
                new Route("POST", "/api/streams/{name}/records", WRITE, ingest::put),
                new Route("GET", "/api/streams/{name}/source", WRITE, streams::source),
                new Route("GET", "/api/streams/{name}/tail", READ, streams::tail),
                new Route("GET", "/api/applications", READ, apps::list),
                new Route("GET", "/api/applications/{name}", READ, apps::status),
                new Route("PUT", "/api/applications/{name}", ADMIN, apps::deploy),
                new Route("DELETE", "/api/applications/{name}", ADMIN, apps::drop),
                new Route("POST", "/api/applications/{name}/start", ADMIN, apps::start),
                new Route("POST", "/api/applications/{name}/stop", ADMIN, apps::stop),
                new Route("POST", "/api/applications/{name}/seek", ADMIN, apps::seek),
                new Route("GET", "/api/applications/{name}/errors", READ, errors::list),
                new Route("POST", "/api/applications/{name}/errors/replay", ADMIN, errors::replay),
                new Route("POST", "/api/sql", READ, query::sql),
                new Route("GET", "/api/tables", READ, tables::list),
                new Route("GET", "/api/tables/{name}/rows/{key}", READ, tables::row),
                new Route("GET", "/api/tables/{name}/extent", READ, query::extent),
                new Route("GET", "/api/tables/{name}/history", READ, query::history),
                new Route("GET", "/api/tables/{name}/snapshot", READ, query::snapshot),
                new Route("POST", "/api/backup", ADMIN, new Backup(applications, dataFolder)::send));
        // A sweep that fails leaves its keys for the slice's next turn.
        long sweeps = vertx.setPeriodic(
                SWEEP_MILLIS,
                timer -> vertx.executeBlocking(Executors.callable(
                        () -> keys.sweep(Math.floorMod(log.now() / SWEEP_MILLIS, IdempotencyKeys.SLICES)))));
        stopSweeping = () -> vertx.cancelTimer(sweeps);
    }

    public List<Route> routes() {
        return routes;
    }

    @Override
    public void close() {
        stopSweeping.run();
        metrics.close();
    }

    private Future<Void> health(Call call) {
        return call.answerWith(200, () -> {
            if (!log.isHealthy()) {
                // This makes the log try to recover, which a server that gets no traffic otherwise never would.
                log.settle().join();
            }
            if (!log.hasRoom()) {
                throw new RestException(503, "DISK_FULL", null, "The disk of the data folder is nearly full");
            }
            return Json.object().put("status", "ok");
        });
    }

    private static Future<Void> describe(Call call) {
        return call.answerWith(200, () -> {
            try (InputStream description = RestApi.class.getResourceAsStream("openapi.json")) {
                return Json.MAPPER.readTree(description);
            }
        });
    }
}
